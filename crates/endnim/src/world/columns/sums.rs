//! Sums in columns, from the nim-values or the classes of their parts.

use gainsay_domain::impartial::words::outcome_letter;
use gainsay_language::{Cells, Column, ColumnCall, Wide};
use gainsay_math::misere::Class;

use super::{ClassColumn, classes, nim_values};
use crate::world::RowWorld;

const WILD: &str = "adds rows that are not all tame, so each sum is searched; \
                    one row beside Nim heaps, as in `is_p(r, 2, 3)`, needs no search";

pub fn letters(is_p: &Column) -> Option<Wide> {
    Wide::looked_up([false, true].map(outcome_letter).into(), is_p)
}

pub fn is_normal_p(world: &mut RowWorld, call: &mut ColumnCall) -> Option<Column> {
    let mut nim_sum = Column::NONE;
    for (place, part) in call.arguments.iter().enumerate() {
        nim_sum = nim_sum.xor(&part.nimbers().or_else(|| nim_values(world, call, place))?)?;
    }
    Some(nim_sum.equal(&Column::NONE))
}

pub fn is_misere_p(world: &mut RowWorld, call: &mut ColumnCall) -> Option<Column> {
    let mut rows = Vec::new();
    let mut nimbers = Vec::new();
    for (place, part) in call.arguments.iter().enumerate() {
        match part.nimbers().or_else(|| part.numbers()?.whole()) {
            Some(size) => nimbers.push(size),
            None => rows.push(classes(world, call, place)?),
        }
    }
    for size in &nimbers {
        call.give_up(&size.less(&Column::NONE), "is given a negative number");
    }
    let is_tame =
        rows.iter().fold(Column::ALL, |all, row| all.and(&row.numbers(|class| class.tame.into())));
    let if_tame = tame_sum_is_p(&rows, &nimbers)?;
    let wild = call.live.without(&is_tame);
    let if_wild = match &rows[..] {
        [row] if !wild.is_empty() => is_p_by_genus(row, &nimbers, &wild, call),
        _ => {
            call.give_up(&wild, WILD);
            return Some(if_tame);
        }
    };
    Some(is_tame.choose(&if_tame, &if_wild))
}

/// `TameSum`, in columns. A tame part is *firm* if its two values are equal. A sum with a firm part is a
/// P-position if its nim-sum is 0, and any other if that is 1.
fn tame_sum_is_p(rows: &[ClassColumn], nimbers: &[Column]) -> Option<Column> {
    let mut nim_sum = Column::NONE;
    let mut is_firm = Column::NONE;
    for row in rows {
        nim_sum = nim_sum.xor(&row.numbers(|class| class.nim_value))?;
        is_firm = is_firm.or(&row.numbers(|class| (class.nim_value == class.term(0)).into()));
    }
    for size in nimbers {
        nim_sum = nim_sum.xor(size)?;
        is_firm = is_firm.or(&Column::ALL.less(size));
    }
    Some(nim_sum.equal(&is_firm.not()))
}

/// Gives up the rows whose genus cannot tell.
fn is_p_by_genus(
    row: &ClassColumn,
    nimbers: &[Column],
    among: &Column,
    call: &mut ColumnCall,
) -> Column {
    const UNTOLD: u32 = 2;
    let outcome = |class: &Class, place: usize| {
        let sizes = nimbers.iter().map(|size| size.at(place) as u64);
        let sizes: smallvec::SmallVec<[u64; 4]> = sizes.collect();
        class.is_p_beside(&sizes).map_or(UNTOLD, u32::from)
    };
    let outcomes = if nimbers.iter().all(|size| matches!(size, Column::Same(_))) {
        row.numbers(|class| outcome(class, 0))
    } else {
        let mut outcomes: Cells = std::iter::repeat_n(0, call.width).collect();
        for place in among.places(call.width) {
            outcomes[place] = outcome(row.at(place), place) as i32;
        }
        Column::new(outcomes, UNTOLD as i32)
    };
    let untold = among.and(&outcomes.equal(&Column::Same(UNTOLD as i32)));
    call.give_up(&untold, "adds two heaps above 3 to a wild row, so each sum is searched");
    outcomes.equal(&Column::ALL)
}
