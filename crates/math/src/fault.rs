//! The ways in which evaluation can stop short of a value.

use crate::exact::ArithmeticError;
use crate::limits::grouped;

/// A yes-or-no question about a partly known object. Only the world that asks it knows what it
/// means.
pub type Atom = u32;

/// A stretch of one of a program's expressions, in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub source: u32,
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn to(self, last: Span) -> Span {
        Span { end: last.end, ..self }
    }

    pub fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }
}

pub type Eval<T> = Result<T, NoValue>;

/// The reason is boxed to keep results small.
#[derive(Debug)]
pub struct NoValue(pub Box<Reason>);

#[derive(Clone, Debug, PartialEq)]
pub enum Reason {
    /// The answer depends on this atom. That is not `unknown`: split the family and ask again.
    Need(Atom),
    /// The same, for an expression that needs the whole object and so leads to single objects.
    NeedWhole(Atom, Option<Span>),
    Fault(Fault),
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{message}")]
pub struct Fault {
    kind: FaultKind,
    pub message: String,
    /// The innermost expression that failed.
    pub span: Option<Span>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum FaultKind {
    /// There is no such value, as after a division by zero.
    Undefined,
    /// There may be a value, but it is past a stated limit.
    Limit,
    /// There may be a value, but it needs more than is proven, such as a narrower enclosure.
    Unsettled,
    /// The cause is the machine, not the claim, so it must not be stored as a result.
    Passing,
    /// The same, where the cause is the memory that the run's tables take. Emptying them may help.
    Full,
}

impl Fault {
    pub fn limit(message: String) -> Fault {
        Fault { kind: FaultKind::Limit, message, span: None }
    }

    /// The refusal that names a limit, such as that of 64 "vertices in a graph".
    #[cold]
    pub fn past(limit: usize, what: &str) -> Fault {
        Fault::limit(format!("this is past the limit of {} {what}", grouped(limit)))
    }

    pub fn unsettled(message: String) -> Fault {
        Fault { kind: FaultKind::Unsettled, message, span: None }
    }

    pub fn passing(message: String) -> Fault {
        Fault { kind: FaultKind::Passing, message, span: None }
    }

    pub fn full(message: String) -> Fault {
        Fault { kind: FaultKind::Full, message, span: None }
    }

    pub fn is_limit(&self) -> bool {
        self.kind == FaultKind::Limit
    }

    pub fn is_unsettled(&self) -> bool {
        self.kind == FaultKind::Unsettled
    }

    pub fn is_passing(&self) -> bool {
        self.kind == FaultKind::Passing || self.is_full()
    }

    pub fn is_full(&self) -> bool {
        self.kind == FaultKind::Full
    }
}

impl From<String> for Fault {
    fn from(message: String) -> Fault {
        Fault { kind: FaultKind::Undefined, message, span: None }
    }
}

impl From<&str> for Fault {
    fn from(message: &str) -> Fault {
        message.to_string().into()
    }
}

impl From<ArithmeticError> for Fault {
    fn from(error: ArithmeticError) -> Fault {
        let kind = match error {
            ArithmeticError::TooLarge | ArithmeticError::TooLargeToTest => FaultKind::Limit,
            ArithmeticError::DivisionByZero
            | ArithmeticError::NotWhole(_)
            | ArithmeticError::Negative(_) => FaultKind::Undefined,
        };
        Fault { kind, message: error.to_string(), span: None }
    }
}

/// For the readers of objects, which share their checks with the words.
impl From<Fault> for String {
    fn from(fault: Fault) -> String {
        fault.message
    }
}

impl<E: Into<Fault>> From<E> for NoValue {
    #[cold]
    fn from(cause: E) -> NoValue {
        NoValue(Box::new(Reason::Fault(cause.into())))
    }
}

impl NoValue {
    #[cold]
    pub fn need(atom: Atom) -> NoValue {
        NoValue(Box::new(Reason::Need(atom)))
    }

    #[cold]
    pub fn need_whole(atom: Atom) -> NoValue {
        NoValue(Box::new(Reason::NeedWhole(atom, None)))
    }

    pub fn passing(message: String) -> NoValue {
        Fault::passing(message).into()
    }

    #[cold]
    pub fn at(mut self, place: Span) -> NoValue {
        if let Reason::Fault(Fault { span, .. }) | Reason::NeedWhole(_, span) = &mut *self.0 {
            span.get_or_insert(place);
        }
        self
    }

    /// A fault that only some of a family may reach becomes the question of who reaches it.
    #[cold]
    pub fn unless(self, doubt: Option<Atom>) -> NoValue {
        match (&*self.0, doubt) {
            (Reason::Fault(_), Some(atom)) => NoValue::need(atom),
            _ => self,
        }
    }

    /// For an object that is wholly known, and so cannot stop for anything but a fault.
    pub fn fault(self) -> Fault {
        match *self.0 {
            Reason::Fault(fault) => fault,
            _ => Fault::passing("the object is only partly known".into()),
        }
    }
}
