//! The words, for a whole batch of rows at once.
//!
//! A row that a claim derives is packed and turned to its normal form. The solver then gives a
//! column of nim-values or classes, and a word of a class is worked out once for each that occurs.
//! So no word here depends on which way round a row is.

mod answers;
mod moves;
mod sums;

use std::rc::Rc;

use gainsay_domain::impartial::Take;
use gainsay_domain::impartial::words::{Classified, Impartial};
use gainsay_domain::worker::SlowPart;
use gainsay_language::{Cells, Column, ColumnCall, Obstacle, Packed, Value, Wide};
use gainsay_math::misere::{Class, ClassId, Classes};

use self::answers::{Answers, Asked};
use super::RowWorld;
use crate::packed::normal;
use crate::solver::PackedSolver;

/// A row by itself costs as much as a hundred in a batch, so rarer obstacles hardly count.
const ROWS_PER_SLOW_ROW: usize = 100;

/// Enough for both parts of every split of a row.
const MOST_REMEMBERED: usize = 64;

type Form = fn(&mut RowWorld, &mut ColumnCall) -> Option<Wide>;

/// The form for columns of each word that takes a row.
pub fn form(word: &str) -> Option<Form> {
    Some(match word {
        "normal" => |world, call| packed(world, call, 0).map(Wide::Packed),
        "options" => options,
        "nim_value" => |world, call| nim_values(world, call, 0).map(Wide::integers),
        "misere_value" => {
            |world, call| of_class(world, call, |class| Value::integer(class.term(0)))
        }
        "genus" => |world, call| of_class(world, call, |class| Value::text(class.genus())),
        "genus_term" => genus_term,
        "tame" => |world, call| of_class(world, call, |class| Value::truth(class.tame)),
        "phi" => |world, call| of_class(world, call, |class| Value::text(class.phi())),
        "is_p" => |world, call| sums::is_misere_p(world, call).map(Wide::mask),
        "outcome" => |world, call| sums::letters(&sums::is_normal_p(world, call)?),
        "misere_outcome" => |world, call| sums::letters(&sums::is_misere_p(world, call)?),
        "pattern" => |world, call| of_class(world, call, |class| Value::text(class.pattern())),
        _ => return None,
    })
}

/// A class for each row of a batch.
#[derive(Clone)]
pub struct ClassColumn {
    classes: Rc<[Class]>,
    places: Column,
}

impl ClassColumn {
    /// Keeps only the classes that occur.
    pub fn new(ids: &Column, all: &Classes, width: usize) -> ClassColumn {
        let mut place_of = vec![None; ids.bound() as usize + 1];
        let mut classes = Vec::new();
        let mut places = Cells::to_fill(width);
        for (place, &id) in places.iter_mut().zip(ids.cells(width).iter()) {
            *place = *place_of[id as usize].get_or_insert_with(|| {
                classes.push(all[id as ClassId].clone());
                classes.len() as i32 - 1
            });
        }
        let last = classes.len() as i32 - 1;
        let places = if last == 0 { Column::Same(0) } else { Column::new(places, last) };
        ClassColumn { classes: classes.into(), places }
    }

    pub fn same(class: &Class) -> ClassColumn {
        ClassColumn { classes: [class.clone()].into(), places: Column::Same(0) }
    }

    pub fn at(&self, place: usize) -> &Class {
        &self.classes[self.places.at(place) as usize]
    }

    fn numbers(&self, number: impl Fn(&Class) -> u32) -> Column {
        let table: Vec<_> = self.classes.iter().map(|class| number(class) as i32).collect();
        self.places.through(&table)
    }
}

/// What a world keeps for its batches.
pub struct Columns {
    solver: PackedSolver,
    /// The classes of the batch's own rows. Without them, those rows are solved like any others.
    subject: Option<ClassColumn>,
    /// Arguments in normal form, each with the mask of the rows that did not fit.
    packings: Vec<(Wide, Packed, Column)>,
    classified: Vec<(Asked, ClassColumn)>,
    /// The sizes of the batch's own rows, if they differ.
    pub sizes: Option<Column>,
    nim_values: Answers,
    classes: Answers,
    /// The options of each row that was asked for them. If one is solved, so are the rest.
    siblings: Vec<Vec<Asked>>,
    rows: usize,
    /// One for each expression and cause.
    obstacles: Vec<Obstacle>,
}

impl Columns {
    pub fn new(take: &Take) -> Columns {
        Columns {
            solver: PackedSolver::new(take),
            subject: None,
            packings: Vec::new(),
            classified: Vec::new(),
            sizes: None,
            nim_values: Answers::default(),
            classes: Answers::default(),
            siblings: Vec::new(),
            rows: 0,
            obstacles: Vec::new(),
        }
    }

    pub fn start_batch(&mut self, width: usize, classes: Option<ClassColumn>) {
        self.subject = classes;
        self.sizes = None;
        self.rows += width;
        self.nim_values.forget_columns();
        self.classes.forget_columns();
        self.siblings.clear();
        self.packings.clear();
        self.classified.clear();
    }

    pub fn note(&mut self, obstacles: &[Obstacle]) {
        for &Obstacle { span, cause, objects } in obstacles {
            match self.obstacles.iter_mut().find(|old| old.span == span && old.cause == cause) {
                Some(old) => old.objects += objects,
                None => self.obstacles.push(Obstacle { span, cause, objects }),
            }
        }
    }

    pub fn slow_parts(&self) -> Vec<SlowPart> {
        let is_common = |obstacle: &&Obstacle| obstacle.objects * ROWS_PER_SLOW_ROW > self.rows;
        let common = self.obstacles.iter().filter(is_common);
        common.map(|&Obstacle { span, cause, .. }| SlowPart { span, cause }).collect()
    }

    fn known_classes(&self, asked: &Asked) -> Option<&ClassColumn> {
        self.classified.iter().rfind(|(known, _)| known.covers(asked)).map(|(_, classes)| classes)
    }

    fn classes_of(&mut self, asked: &Asked) -> ClassColumn {
        if let Some(classes) = self.known_classes(asked) {
            return classes.clone();
        }
        let solver = &mut self.solver;
        let ids =
            self.classes.of(asked, &self.siblings, &mut |rows, ids| solver.classes(rows, ids));
        // The other rows get a class that occurs, so that they cost nothing.
        let width = asked.rows.words().len();
        let stand_in = asked.live.first_place().map_or(0, |place| ids.at(place));
        let ids = asked.live.choose(&ids, &Column::Same(stand_in));
        let classes = ClassColumn::new(&ids, &self.solver.classes, width);
        remember(&mut self.classified, (asked.clone(), classes.clone()));
        classes
    }

    fn nim_values_of(&mut self, asked: &Asked) -> Column {
        if let Some(classes) = self.known_classes(asked) {
            return classes.numbers(|class| class.nim_value);
        }
        let mut bytes = Vec::new();
        self.nim_values.of(asked, &self.siblings, &mut |rows, values| {
            self.solver.nim_values(rows, &mut bytes);
            values.extend(bytes.iter().map(|&value| u32::from(value)));
        })
    }
}

fn remember<T>(recent: &mut Vec<T>, item: T) {
    if recent.len() == MOST_REMEMBERED {
        recent.remove(0);
    }
    recent.push(item);
}

/// An argument in normal form. It is `None` too if no row is left live.
fn packed(world: &mut RowWorld, call: &mut ColumnCall, argument: usize) -> Option<Packed> {
    let row = match &call.arguments[argument] {
        Wide::Same(Value::Subject) => call.subject,
        row => row,
    };
    let packings = &mut world.columns.packings;
    let (rows, unfit) = match packings.iter().rfind(|(known, ..)| known.is_or_mirrors(row)) {
        Some((_, rows, unfit)) => (rows.clone(), unfit.clone()),
        None => {
            let (rows, unfit) = Packed::without_zeros(row, call.width)?;
            let rows = rows.map(normal);
            remember(packings, (row.clone(), rows.clone(), unfit.clone()));
            (rows, unfit)
        }
    };
    call.give_up(&unfit, "is given rows of more than 63 boxes, which are solved one by one");
    (!call.live.is_empty()).then_some(rows)
}

fn asked(world: &mut RowWorld, call: &mut ColumnCall, argument: usize) -> Option<Asked> {
    Some(Asked { rows: packed(world, call, argument)?, live: call.live.clone() })
}

fn classes(world: &mut RowWorld, call: &mut ColumnCall, argument: usize) -> Option<ClassColumn> {
    match (&call.arguments[argument], &world.columns.subject) {
        (Wide::Same(Value::Subject), Some(classes)) => Some(classes.clone()),
        (Wide::Same(row @ Value::Sequence(_)), _) => world.class(row).ok().map(ClassColumn::same),
        _ => asked(world, call, argument).map(|rows| world.columns.classes_of(&rows)),
    }
}

fn of_class(
    world: &mut RowWorld,
    call: &mut ColumnCall,
    word: fn(&Class) -> Value,
) -> Option<Wide> {
    let ClassColumn { classes, places } = classes(world, call, 0)?;
    Wide::looked_up(classes.iter().map(word).collect(), &places)
}

fn nim_values(world: &mut RowWorld, call: &mut ColumnCall, argument: usize) -> Option<Column> {
    Some(match (&call.arguments[argument], &world.columns.subject) {
        (Wide::Same(Value::Subject), Some(classes)) => classes.numbers(|class| class.nim_value),
        (Wide::Same(row @ Value::Sequence(_)), _) => {
            Column::same(world.nim_value(row).ok()?.into())?
        }
        _ => asked(world, call, argument).map(|rows| world.columns.nim_values_of(&rows))?,
    })
}

fn genus_term(world: &mut RowWorld, call: &mut ColumnCall) -> Option<Wide> {
    let terms = call.arguments[1].numbers()?.whole()?;
    let ClassColumn { classes, places } = classes(world, call, 0)?;
    let (values, missing) = places.partial(&terms, |place, term| {
        Some(classes.get(usize::try_from(place).ok()?)?.term(term.try_into().ok()?).into())
    });
    call.give_up(&missing, "is given a negative number");
    Some(Wide::integers(values))
}

fn options(world: &mut RowWorld, call: &mut ColumnCall) -> Option<Wide> {
    let options = moves::options(&asked(world, call, 0)?, world.take());
    let items =
        options.iter().map(|option| (Wide::Packed(option.rows.clone()), option.live.clone()));
    let items = Wide::guarded(items.collect());
    remember(&mut world.columns.siblings, options);
    Some(items)
}

#[cfg(test)]
mod tests {
    use crate::world::WORDS;

    #[test]
    fn every_word_that_takes_a_row_has_a_form_for_columns() {
        for word in WORDS.iter().map(|entry| entry.word) {
            assert_eq!(
                super::form(word.name).is_some(),
                !word.parameters.is_empty(),
                "{}",
                word.name
            );
        }
    }
}
