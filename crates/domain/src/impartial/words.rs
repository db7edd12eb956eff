//! The vocabulary that every impartial game shares, over the `misere` module.

use gainsay_language::{Entry, Eval, Reads, Sort, Trap, Value};
use gainsay_math::exact::Number;
use gainsay_math::misere::{Class, TameSum, spelling};
use smallvec::SmallVec;

use super::Take;
use crate::Method;

/// A world that knows the classes of its positions.
pub trait Classified: Sized {
    /// The parameter that stands for a position, as a list of one.
    const POSITION: &'static [(&'static str, Sort)];
    const POSITION_AND_TERM: &'static [(&'static str, Sort)];

    fn class(&mut self, position: &Value) -> Eval<&Class>;

    fn nim_value(&mut self, position: &Value) -> Eval<u32> {
        Ok(self.class(position)?.nim_value)
    }
}

/// A world of an impartial game whose position is a sequence of numbers, or `Value::Subject`.
pub trait Impartial: Classified {
    const PARTS: &'static [(&'static str, Sort)];
    const SUMMANDS: &'static [(&'static str, Sort)] =
        &[("x", Sort::Summands(&Self::POSITION[0].1))];
    const POSITIONS: Sort;
    /// What can go wrong when `is_p` takes a number for a Nim heap.
    const NUMBER_TRAP: Option<Trap> = None;

    fn take(&self) -> &Take;

    fn normal(&mut self, position: &Value) -> Eval<Value>;

    fn options(&mut self, position: &Value) -> Eval<Value>;

    /// `Method::Single` has every sum searched that one class does not settle.
    fn method(&self) -> Method;

    /// The outcome of a misère sum, if something that has been computed gives it without a search.
    fn known_outcome(&mut self, positions: &[&Value], nimbers: &[u64]) -> Eval<Option<bool>> {
        let mut sum = TameSum::of_nimbers(nimbers);
        for position in positions {
            // Whatever is wrong with a position, the search will say so.
            let Some(part) = self.class(position).ok().and_then(TameSum::of) else {
                return Ok(None);
            };
            sum = sum.plus(part);
        }
        Ok(Some(sum.is_p()))
    }

    /// Whether the misère sum of positions and nimbers is a P-position, by search.
    fn search(&mut self, positions: &[&Value], nimbers: &[u64]) -> Eval<bool>;
}

pub fn entries<W: Impartial>() -> impl Iterator<Item = Entry<W>> {
    use Reads::Arguments;
    let of = W::POSITION;
    let mut outcome = Entry::new(
        ("is_p", W::PARTS, Sort::Truth),
        Arguments,
        "Whether the misère sum is a P-position. A number n is a Nim heap under any rules, unlike [n].",
        is_p,
    );
    outcome.word.trap = W::NUMBER_TRAP;
    let of_the_rules: [Entry<W>; 3] = [
        Entry::new(
            ("take", &[], Sort::Numbers("numbers")),
            Reads::Settings,
            "The amounts that the rule `take` allows.",
            |world, _| {
                let amounts = world.take().listed().map(Value::integers);
                Ok(amounts.ok_or("no `take` is set, so there is no list of amounts")?)
            },
        ),
        Entry::new(("normal", of, of[0].1), Arguments, "Its normal form.", |world, a| {
            world.normal(&a[0])
        }),
        Entry::<W>::new(
            ("options", of, W::POSITIONS),
            Arguments,
            "The distinct positions one move away, in normal form and order.",
            |world, a| world.options(&a[0]),
        )
        .with_trap(Trap::ListsOnly {
            form: "normal",
            reason: "`options` lists normal forms only, so it may miss this",
        }),
    ];
    let of_sums = [
        outcome,
        Entry::<W>::new(
            ("outcome", W::SUMMANDS, Sort::Text),
            Arguments,
            "Who wins the sum in normal play: \"N\", the next player, or \"P\", the previous.",
            |world, parts| Summands::of(parts).is_normal_p(world).map(outcome_letter),
        )
        .with_trap(OUTCOME_SPELLING),
        Entry::<W>::new(
            ("misere_outcome", W::SUMMANDS, Sort::Text),
            Arguments,
            "The same in misère play.",
            |world, parts| Summands::of(parts).is_misere_p(world).map(outcome_letter),
        )
        .with_trap(OUTCOME_SPELLING),
    ];
    of_the_rules.into_iter().chain(class_entries()).chain(of_sums)
}

/// The words that read a position's class.
pub fn class_entries<W: Classified>() -> [Entry<W>; 7] {
    use Reads::Arguments;
    let of = W::POSITION;
    [
        Entry::new(("nim_value", of, Sort::Number), Arguments, "Its Grundy value in normal play.", |world, a| {
            world.nim_value(&a[0]).map(Value::integer)
        }),
        Entry::new(("misere_value", of, Sort::Number), Arguments, "Its Grundy value in misère play.", |world, a| {
            Ok(Value::integer(world.class(&a[0])?.term(0)))
        }),
        Entry::<W>::new(
            ("genus", of, Sort::Text),
            Arguments,
            "Conway's genus through its first repeating pair, such as \"4^146\".",
            |world, a| Ok(Value::text(world.class(&a[0])?.genus())),
        ).with_trap(Trap::Spelling { respell: spelling::genus, reader: Some("read_genus") }),
        Entry::new(
            ("genus_term", W::POSITION_AND_TERM, Sort::Number),
            Arguments,
            "Term j of the genus, from 0.",
            genus_term,
        ),
        Entry::new(
            ("tame", of, Sort::Truth),
            Arguments,
            "Whether it and every follower in its own tree have two Grundy values that are equal or are 0 and 1; \
             otherwise it is wild. CGSuite reduces a game first, and so calls more positions tame, such as Kayles \
             heap 6, which equals *3. The smallest wild position is the same either way.",
            |world, a| Ok(Value::truth(world.class(&a[0])?.tame)),
        ),
        Entry::<W>::new(
            ("phi", of, Sort::Text),
            Arguments,
            "Its element of the tame quotient: \"1\", \"a\", \"b^2\", \"ab^2\", \"b\", \"ab\", \"c\", ... or \"wild\" if it is not tame.",
            |world, a| Ok(Value::text(world.class(&a[0])?.phi())),
        ).with_trap(Trap::Spelling { respell: spelling::phi, reader: None }),
        Entry::<W>::new(
            ("pattern", of, Sort::Text),
            Arguments,
            "Ten letters P or N: its outcome beside the Nim heaps none, 1, 2, 2+2, 3, 3+2, 4, 5, 6, 7.",
            |world, a| Ok(Value::text(world.class(&a[0])?.pattern())),
        ).with_trap(Trap::Spelling { respell: spelling::pattern, reader: None }),
    ]
}

fn genus_term<W: Classified>(world: &mut W, arguments: &[Value]) -> Eval<Value> {
    let term = match arguments[1].whole()? {
        ..0 => return Err("genus terms are numbered from 0".into()),
        // So far out, only the parity counts.
        i64::MAX => (1 << 62) + arguments[1].number()?.modulo(&Number::Small(2))?.clamped()?,
        term => term,
    };
    Ok(Value::integer(world.class(&arguments[0])?.term(term as u64)))
}

/// Here a bare number is a Nim heap too.
fn is_p<W: Impartial>(world: &mut W, parts: &[Value]) -> Eval<Value> {
    let mut sum = Summands::default();
    for part in parts {
        match part {
            Value::Number(size) => sum.nimbers.push(
                u64::try_from(size.clamped()?)
                    .map_err(|_| format!("a Nim heap cannot have {} counters", size.abridged()))?,
            ),
            part => sum.add(part),
        }
    }
    sum.is_misere_p(world).map(Value::truth)
}

const OUTCOME_SPELLING: Trap = Trap::Spelling {
    respell: |text| one_of(text, &["P", "N"], r#"the outcome of an impartial game is "P" or "N""#),
    reader: None,
};

/// An outcome as one of these letters, or else the complaint.
pub fn one_of(text: &str, letters: &[&str], complaint: &str) -> Result<String, String> {
    let letter = text.trim().to_uppercase();
    if letters.contains(&&*letter) { Ok(letter) } else { Err(complaint.into()) }
}

pub fn outcome_letter(is_p: bool) -> Value {
    Value::text(if is_p { "P" } else { "N" })
}

/// Positions of a game beside Nim heaps.
#[derive(Default)]
pub struct Summands<'a> {
    pub positions: SmallVec<[&'a Value; 2]>,
    pub nimbers: SmallVec<[u64; 4]>,
}

impl<'a> Summands<'a> {
    fn of(parts: &'a [Value]) -> Summands<'a> {
        let mut sum = Summands::default();
        parts.iter().for_each(|part| sum.add(part));
        sum
    }

    #[inline]
    pub fn add(&mut self, part: &'a Value) {
        match part {
            Value::Nimber(counters) => self.nimbers.push(*counters),
            position => self.positions.push(position),
        }
    }

    #[inline]
    pub fn nim_sum_of_heaps(&self) -> u64 {
        self.nimbers.iter().fold(0, |sum, nimber| sum ^ nimber)
    }

    fn is_normal_p(&self, world: &mut impl Impartial) -> Eval<bool> {
        let mut nim_sum = self.nim_sum_of_heaps();
        for position in &self.positions {
            nim_sum ^= u64::from(world.nim_value(position)?);
        }
        Ok(nim_sum == 0)
    }

    fn is_misere_p(&self, world: &mut impl Impartial) -> Eval<bool> {
        let Summands { positions, nimbers } = self;
        // A larger number may have been clamped, and is refused below.
        let is_exact = nimbers.iter().all(|&nimber| nimber < i64::MAX as u64);
        if world.method() != Method::Single
            && is_exact
            && let Some(is_p) = world.known_outcome(positions, nimbers)?
        {
            return Ok(is_p);
        }
        let from_class = match positions[..] {
            [] => world.class(&Value::sequence([]))?.is_p_beside(nimbers),
            [position] if nimbers.iter().filter(|&&nimber| nimber > 3).count() < 2 => {
                world.class(position)?.is_p_beside(nimbers)
            }
            _ => None,
        };
        from_class.map_or_else(|| world.search(positions, nimbers), Ok)
    }
}
