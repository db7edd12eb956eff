//! Evaluates the entries of `[recurrence]`, and remembers their values for the object in hand.
//!
//! A chain of calls may be far longer than the stack allows. So past some depth a call is not made
//! but only noted, and every call in progress is given up. The noted calls are then made again,
//! the deepest first, and each finds what it was waiting for remembered.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use gainsay_math::limits::{self, grouped};
use gainsay_math::text::excerpt;
use gainsay_math::work;
use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use crate::extent::Extent;
use crate::program::Recurrence;
use crate::{Brackets, Eval, Evaluator, Fault, NoValue, Node, Reason, Value};

/// How deep the bodies of the calls in progress may nest, all together.
const NESTING: usize = 600;
const MOST_CALLS_NAMED: usize = 6;

struct Call {
    recurrence: usize,
    arguments: Box<[Value]>,
}

#[derive(Default)]
pub struct Recurrences {
    all: Vec<Arc<Recurrence>>,
    /// The stamp of the object that `calls` are about.
    stamp: u64,
    /// A call has no result while it is on the chain.
    calls: IndexMap<Call, Option<Result<Value, Arc<Reason>>>, FxBuildHasher>,
    /// The places in `calls` of those that have begun, each made by the one before it.
    chain: Vec<usize>,
    items: usize,
    nesting: usize,
    is_giving_up: bool,
    /// A long chain fails in one way from end to end, and so stores the reason once.
    last_reason: Option<Arc<Reason>>,
}

impl Evaluator {
    pub(super) fn recur(&mut self, recurrence: usize, arguments: &[Node]) -> Eval<Value> {
        let call = Call { recurrence, arguments: self.known_all(arguments)?.into_iter().collect() };
        let state = &mut *self.recurrences;
        if state.is_giving_up {
            return Err(given_up());
        }
        if state.stamp != self.stamp {
            state.stamp = self.stamp;
            state.calls.clear();
            state.items = 0;
        }
        if let Some(place) = state.calls.get_index_of(&call) {
            return state.result(place);
        }
        let is_outermost = state.chain.is_empty();
        let place = state.begin(call)?;
        if is_outermost {
            while !self.recurrences.chain.is_empty() {
                self.recurrences.is_giving_up = false;
                self.make_last_call();
            }
        } else if state.nesting + state.all[recurrence].depth > NESTING {
            state.is_giving_up = true;
        } else {
            self.make_last_call();
        }
        if self.recurrences.is_giving_up { Err(given_up()) } else { self.recurrences.result(place) }
    }

    /// The call leaves the chain with its result, unless it is given up.
    fn make_last_call(&mut self) {
        let state = &mut *self.recurrences;
        let Some((call, _)) = state.chain.last().and_then(|&last| state.calls.get_index(last))
        else {
            return;
        };
        let recurrence = state.all[call.recurrence].clone();
        // An earlier call of the same entry may be using these slots.
        let slots = &mut self.slots[recurrence.slots.clone()];
        let mut saved = slots.to_vec();
        slots[..call.arguments.len()].clone_from_slice(&call.arguments);
        state.nesting += recurrence.depth;
        let result = self.value(&recurrence.body);
        self.slots[recurrence.slots.clone()].swap_with_slice(&mut saved);
        self.recurrences.nesting -= recurrence.depth;
        if !self.recurrences.is_giving_up {
            self.recurrences.finish(result);
        }
    }
}

/// No result is kept of a call that is given up, so nobody reads this.
fn given_up() -> NoValue {
    NoValue::passing(String::new())
}

impl Recurrences {
    pub fn new(all: &[Arc<Recurrence>]) -> Recurrences {
        Recurrences { all: all.to_vec(), ..Recurrences::default() }
    }

    fn begin(&mut self, call: Call) -> Eval<usize> {
        work::spend(100)?;
        self.items += Extent::of(&call.arguments);
        if self.calls.len() >= limits::REMEMBERED || self.items > limits::ITEMS {
            let message = format!(
                "at {}, the recurrence is past the limit of {} values, or of {} items in them and \
                 their arguments; does it ever end?",
                self.spelled(&call),
                grouped(limits::REMEMBERED),
                grouped(limits::ITEMS),
            );
            return Err(Fault::limit(message).into());
        }
        let (place, _) = self.calls.insert_full(call, None);
        self.chain.push(place);
        Ok(place)
    }

    fn finish(&mut self, result: Eval<Value>) {
        let result = result.and_then(|value| {
            self.items += Extent::of(std::slice::from_ref(&value));
            crate::extent::within_item_limit(self.items).map(|()| value)
        });
        let result = result.map_err(|NoValue(reason)| {
            self.last_reason.take_if(|last| **last != *reason);
            self.last_reason.get_or_insert_with(|| reason.into()).clone()
        });
        if let Some(place) = self.chain.pop() {
            self.calls[place] = Some(result);
        }
    }

    fn result(&self, place: usize) -> Eval<Value> {
        match &self.calls[place] {
            Some(Ok(value)) => Ok(value.clone()),
            Some(Err(reason)) => Err(NoValue(Box::new(Reason::clone(reason)))),
            None => Err(self.circle_through(place).into()),
        }
    }

    fn circle_through(&self, place: usize) -> String {
        let name = |&place: &usize| Some(self.spelled(self.calls.get_index(place)?.0));
        // Calls join the chain in the order of their places.
        let circle = &self.chain[self.chain.partition_point(|&earlier| earlier < place)..];
        let mut names = circle.iter().take(MOST_CALLS_NAMED).filter_map(name).collect_vec();
        if circle.len() > MOST_CALLS_NAMED {
            names.push(format!("{} more", grouped(circle.len() - MOST_CALLS_NAMED)));
        }
        format!("{0} needs its own value: {1} → {0}", names[0], names.join(" → "))
    }

    fn spelled(&self, call: &Call) -> String {
        let name = &self.all[call.recurrence].name;
        let spell = |argument: &Value| excerpt(&argument.spelled(Brackets::Square)).to_string();
        match &*call.arguments {
            [] => name.clone(),
            arguments => format!("{name}({})", arguments.iter().map(spell).join(", ")),
        }
    }
}

impl PartialEq for Call {
    fn eq(&self, other: &Call) -> bool {
        self.recurrence == other.recurrence
            && self.arguments.iter().zip(&other.arguments).all(|(one, other)| one.equals(other))
    }
}

impl Eq for Call {}

impl Hash for Call {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.recurrence.hash(state);
        self.arguments.iter().for_each(|argument| argument.hash_into(state));
    }
}
