//! A set of intervals as the claim language sees it.

use gainsay_domain::{ObjectWorld, Settings, spell_play};
use gainsay_language::{Entry, Eval, Reads, Sort, Trap, Value, World};

use crate::set::{DiceSet, Die};
use crate::settings::{DIGITS, HORIZON};
use crate::solver::Solver;

const X: (&str, Sort) = ("x", Sort::Number);

pub static WORDS: [Entry<IntervalWorld>; 8] = [
    Entry::new(
        ("dice", &[], Sort::Lists("intervals")),
        Reads::Subject,
        "The set: its dice in order, each as its two ends.",
        |world, _| Ok(world.subject()),
    ),
    Entry::new(("largest_face", &[], Sort::Number), Reads::Object, "The set's size.", size),
    Entry::new(("size", &[], Sort::Number), Reads::Object, "The same as `largest_face`.", size),
    Entry::new(
        ("horizon", &[], Sort::Number),
        Reads::Settings,
        "The bound of that name.",
        |world, _| Ok(Value::integer(world.horizon)),
    ),
    Entry::new(
        ("piles", &[], Sort::Numbers("numbers")),
        Reads::Settings,
        "1, ..., horizon.",
        |world, _| Ok(Value::sequence((1..=world.horizon).map(Value::integer))),
    ),
    Entry::<IntervalWorld>::new(
        ("play", &[], Sort::Text),
        Reads::Settings,
        "The rule of that name: \"normal\" or \"misere\".",
        |world, _| Ok(Value::text(if world.solver.is_misere { "misere" } else { "normal" })),
    )
    .with_trap(Trap::Spelling { respell: spell_play, reader: None }),
    Entry::new(
        ("p", &[X], Sort::Real),
        Reads::Object,
        "The mover's chance to win with a pile of x, for any number x.",
        |world, a| Ok(world.solver.chance(a[0].number()?)?.value(world.digits)),
    ),
    Entry::new(
        ("p", &[("d", Sort::Numbers("interval")), X], Sort::Real),
        Reads::Object,
        "The same if the interval d is rolled first. It need not be in the set.",
        |world, a| {
            let die = Die::checked(&a[0].wholes()?)?;
            Ok(world.solver.roll(die, a[1].number()?)?.value(world.digits))
        },
    ),
];

fn size(world: &mut IntervalWorld, _: &[Value]) -> Eval<Value> {
    Ok(Value::integer(world.solver.set.largest_face()))
}

pub struct IntervalWorld {
    pub solver: Solver,
    horizon: u32,
    digits: u32,
}

impl IntervalWorld {
    pub fn new(settings: &Settings) -> IntervalWorld {
        let solver = Solver::new(DiceSet::default(), settings);
        IntervalWorld { solver, horizon: settings.value(&HORIZON), digits: settings.value(&DIGITS) }
    }
}

impl World for IntervalWorld {
    fn call(&mut self, word: usize, arguments: &[Value]) -> Eval<Value> {
        (WORDS[word].code)(self, arguments)
    }

    fn subject(&mut self) -> Value {
        Value::sequence(self.solver.set.dice().iter().map(|die| Value::integers(&[die.a, die.b])))
    }
}

impl ObjectWorld for IntervalWorld {
    fn load(&mut self, text: &str) -> Result<(), String> {
        self.solver.load(text.parse()?);
        Ok(())
    }
}
