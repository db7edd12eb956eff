//! What the targets in `fuzz/` call. Any input may be refused; none may panic or hang.

use std::path::Path;

use gainsay_domain::input::table;
use gainsay_domain::{Method, Settings};
use gainsay_engine::conjecture::{self, Example, Overrides};
use gainsay_math::exact::Number;
use gainsay_math::text;

/// The parser and the type checker, with the rendering of their mistakes.
pub fn expression(bytes: &[u8]) {
    crate::games::install();
    for domain in gainsay_domain::registry::all() {
        let object = domain.spec().least_object.clone();
        let example = Example { domain: domain.clone(), settings: Settings::default(), object };
        drop(example.compile(&String::from_utf8_lossy(bytes)));
    }
}

/// A conjecture file, up to the start of its sweep.
pub fn conjecture(bytes: &[u8]) {
    crate::games::install();
    // A path with a separator could name any file on this machine.
    let leaves_folder = |line: &str| {
        (line.contains("objects") || line.contains("domain")) && line.contains(['/', '\\'])
    };
    if let Some(text) = text::decode(bytes).ok().filter(|text| !text.lines().any(leaves_folder)) {
        let path =
            Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/conjectures/papers/fuzzed.toml"));
        drop(conjecture::from_text(path, &text, &Overrides::default(), Method::Auto));
    }
}

/// The input as one object of each domain, and as a CSV of objects.
pub fn objects(bytes: &[u8]) {
    crate::games::install();
    read_back(&String::from_utf8_lossy(bytes));
    let Ok(text) = text::decode(bytes) else { return };
    let named = Some(vec!["object".to_string(), "k".into()]);
    for (names, numbers) in
        [(None, vec![]), (None, vec!["k".to_string()]), (named, vec!["k".into()])]
    {
        let layout = table::Layout { names, typed: numbers.clone(), numbers: numbers.clone() };
        let Ok(table) = table::read(&text, &layout, &|cells| cells.concat().contains('.')) else {
            continue;
        };
        let number_place = table.columns.iter().position(|name| numbers.contains(name));
        for row in table.rows {
            assert_eq!(row.cells.len(), table.columns.len());
            read_back(&row.cells[0]);
            drop(number_place.map(|place| row.cells[place].parse::<Number>()));
        }
    }
}

fn read_back(text: &str) {
    for domain in gainsay_domain::registry::all() {
        if let Ok(object) = domain.read(text) {
            assert_eq!(domain.read(&object.text).map(|again| again.key), Ok(object.key));
        }
    }
}
