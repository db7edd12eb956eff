//! Expressions as text, with no more brackets than a reader needs.

use std::fmt;

use gainsay_language::{Level, literal};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Phrase {
    pub text: String,
    level: Level,
}

impl Phrase {
    /// A name, a literal, a call or an item.
    pub fn tight(text: impl ToString) -> Phrase {
        Phrase { text: text.to_string(), level: Level::Atom }
    }

    /// What a user wrote. It gets brackets unless it is plainly tight.
    pub fn written(text: &str) -> Phrase {
        let mut depth = 0;
        let mut is_tight = |c: char| {
            depth += i32::from("([".contains(c)) - i32::from(")]".contains(c));
            !"#\"'".contains(c) && (depth > 0 || c.is_alphanumeric() || "_.)]".contains(c))
        };
        let text = text.trim();
        let is_tight = text.chars().all(&mut is_tight) && !text.starts_with("not");
        Phrase { text: text.into(), level: if is_tight { Level::Atom } else { Level::If } }
    }

    /// Puts it in place of each `$`.
    pub fn fill(&self, template: &str) -> Phrase {
        Phrase::tight(template.replace('$', &self.at_least(Level::Atom)))
    }

    pub fn infix(&self, operator: &str, right: &Phrase) -> Phrase {
        use Level::*;
        let (level, on_left, on_right) = match operator {
            "or" => (Or, Not, Not),
            "and" => (And, Not, Not),
            "+" | "-" => (Sum, Sum, Product),
            "*" | "/" | "//" | "%" => (Product, Product, Atom),
            _ => (Comparison, Sum, Sum),
        };
        let on_left = if level == self.level && level <= And { level } else { on_left };
        let text = format!("{} {operator} {}", self.at_least(on_left), right.at_least(on_right));
        Phrase { text, level }
    }

    pub fn negative(&self) -> Phrase {
        Phrase { text: format!("-{}", self.at_least(Level::Atom)), level: Level::Sum }
    }

    pub fn not(&self) -> Phrase {
        Phrase { text: format!("not {}", self.at_least(Level::Atom)), level: Level::Not }
    }

    /// `self if condition else otherwise`
    pub fn or_else(&self, condition: &Phrase, otherwise: &Phrase) -> Phrase {
        let [value, condition, otherwise] =
            [self, condition, otherwise].map(|part| part.at_least(Level::Or));
        Phrase { text: format!("{value} if {condition} else {otherwise}"), level: Level::If }
    }

    pub fn on_one_line(&self) -> String {
        self.text.lines().map(str::trim).collect::<Vec<_>>().join(" ")
    }

    /// Its text without spaces, by which two spellings are compared.
    pub fn squeezed(&self) -> String {
        self.text.split_whitespace().collect()
    }

    fn at_least(&self, level: Level) -> String {
        let may_end_in_comment = self.text.lines().last().is_some_and(|line| line.contains('#'));
        match (self.level >= level, may_end_in_comment) {
            (true, _) => self.text.clone(),
            (false, false) => format!("({})", self.text),
            (false, true) => format!("({}\n)", self.text),
        }
    }
}

impl fmt::Display for Phrase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// A text as a literal.
pub fn quoted(text: &str) -> Phrase {
    Phrase::tight(literal(text))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn brackets_stand_where_they_are_needed() {
        let [a, b, c] = ["a", "b", "c"].map(Phrase::tight);
        assert_eq!(a.infix("-", &b).infix("-", &c).text, "a - b - c");
        assert_eq!(a.infix("-", &b.infix("-", &c)).text, "a - (b - c)");
        assert_eq!(a.infix("+", &b).infix("%", &c).text, "(a + b) % c");
        assert_eq!(a.infix("<", &b).infix("==", &c).text, "(a < b) == c");
        assert_eq!(a.infix("or", &b).infix("or", &c).text, "a or b or c");
        assert_eq!(a.infix("and", &b).infix("or", &c).text, "(a and b) or c");
    }

    #[test]
    fn what_a_user_wrote_stays_whole() {
        let compared = |text| Phrase::written(text).infix("==", &Phrase::tight(1)).text;
        assert_eq!(compared(" f(a + b)[0] "), "f(a + b)[0] == 1");
        assert_eq!(compared("f(a) or g(b)"), "(f(a) or g(b)) == 1");
        assert_eq!(compared("not(a)"), "(not(a)) == 1");
        assert_eq!(compared("a # why"), "(a # why\n) == 1");
    }
}
