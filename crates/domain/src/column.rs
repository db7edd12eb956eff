//! The kinds of `[given]` column, and how their cells are read.

use gainsay_language::{Sort, Value};
use gainsay_math::exact::Number;

use crate::input::object;

/// What `[given]` can declare a column to be.
#[derive(Clone, Copy)]
pub struct ColumnKind {
    pub sort: Sort,
    pub read: fn(&str) -> Result<Value, String>,
}

impl ColumnKind {
    pub const TEXT: ColumnKind =
        ColumnKind { sort: Sort::Text, read: |cell| Ok(Value::text(cell)) };

    /// Those that belong to no game.
    pub const COMMON: [ColumnKind; 4] = [
        ColumnKind::TEXT,
        ColumnKind { sort: Sort::Number, read: |cell| Ok(Value::Number(cell.parse::<Number>()?)) },
        ColumnKind { sort: Sort::Truth, read: read_truth },
        ColumnKind {
            sort: Sort::Numbers("numbers"),
            read: |cell| Ok(Value::integers(&object::numbers(cell)?)),
        },
    ];
}

fn read_truth(cell: &str) -> Result<Value, String> {
    match cell.to_lowercase().as_str() {
        "true" | "t" | "yes" | "1" | "1.0" => Ok(Value::truth(true)),
        "false" | "f" | "no" | "0" | "0.0" => Ok(Value::truth(false)),
        _ => Err("a boolean is true or false, yes or no, or 1 or 0".into()),
    }
}
