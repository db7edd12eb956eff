//! Positions as the results spell them and as people type them.

use itertools::Itertools;

use super::definition::Definition;
pub use super::key::key;

use gainsay_domain::input::object::numbers;
use gainsay_language::{Brackets, Type, Value};
use gainsay_math::graph::Graph;
use gainsay_math::text::{SAVE_AS_UTF_8, excerpt, is_damaged};

const QUOTES: [char; 2] = ['"', '\''];
const PUNCTUATION: [char; 5] = [',', '[', ']', '(', ')'];

/// As values are spelled. A text has quotes only if it would otherwise not read back.
pub fn spell(position: &Value) -> String {
    spell_among(position, &[])
}

fn spell_among(value: &Value, punctuation: &[char]) -> String {
    match value {
        Value::Text(text) => {
            let is_odd = |c: char| c.is_control() || punctuation.contains(&c);
            let needs_quotes = text.is_empty()
                || text.trim().len() < text.len()
                || text.starts_with(QUOTES)
                || text.contains(is_odd);
            if needs_quotes { serde_json::json!(text).to_string() } else { text.to_string() }
        }
        Value::Graph(graph) => spell_among(&Value::text(graph.to_string()), punctuation),
        Value::Sequence(items) => {
            format!("[{}]", items.iter().map(|item| spell_among(item, &PUNCTUATION)).format(","))
        }
        _ => value.spelled(Brackets::Square),
    }
}

pub fn read(definition: &Definition, text: &str) -> Result<Value, String> {
    let is_bare = definition.position_type == Type::Text && !text.trim().starts_with(QUOTES);
    if definition.keeps_spaces && is_bare && !is_damaged(text) {
        return Ok(Value::text(text.trim_matches(char::is_control)));
    }
    read_as(&definition.position_type, text)
}

fn read_as(type_: &Type, text: &str) -> Result<Value, String> {
    let text = text.trim();
    if is_damaged(text) {
        return Err(format!("it has bytes that are not UTF-8 text; {SAVE_AS_UTF_8}"));
    }
    if *type_ == Type::Text && !text.starts_with(QUOTES) {
        return Ok(Value::text(text));
    }
    if *type_ == Type::Graph && !text.starts_with(QUOTES) {
        return Ok(Graph::read(text)?.into());
    }
    let mut reader = Reader(text);
    let read = reader.value(type_).and_then(|value| match reader.0.trim() {
        "" => Ok(value),
        rest => Err(format!("`{}` is left over", excerpt(rest))),
    });
    read.or_else(|cause| match type_ {
        Type::Sequence(item)
            if **item == Type::Number
                && let Ok(row) = numbers(text) =>
        {
            Ok(Value::integers(&row))
        }
        _ => Err(format!("{cause}; a position is {type_}")),
    })
}

/// What is still to be read.
struct Reader<'a>(&'a str);

impl<'a> Reader<'a> {
    fn value(&mut self, type_: &Type) -> Result<Value, String> {
        self.0 = self.0.trim_start();
        match type_ {
            Type::Truth => match self.word()?.to_lowercase().parse::<bool>() {
                Ok(truth) => Ok(Value::truth(truth)),
                Err(_) => Err("a boolean is true or false".into()),
            },
            Type::Text if self.0.starts_with(QUOTES) => self.quoted().map(Value::text),
            Type::Text => self.word().map(Value::text),
            Type::Graph => {
                let text = self.value(&Type::Text)?;
                Ok(Graph::read(text.as_text().unwrap_or_default())?.into())
            }
            Type::Sequence(item) => self.items(std::iter::repeat(&**item)).map(Value::sequence),
            Type::Mixed(types) => match self.items(types.iter())? {
                items if items.len() == types.len() => Ok(Value::sequence(items)),
                _ => Err("it has too few items".into()),
            },
            _ => number(self.word()?),
        }
    }

    fn takes(&mut self, mark: char) -> bool {
        self.0.trim_start().strip_prefix(mark).map(|rest| self.0 = rest).is_some()
    }

    fn lack(&self, what: &str) -> String {
        match self.0.trim() {
            "" => format!("{what} is missing at the end"),
            rest => format!("{what} is needed at `{}`", excerpt(rest)),
        }
    }

    fn word(&mut self) -> Result<&'a str, String> {
        let (word, rest) = self.0.split_at(self.0.find(PUNCTUATION).unwrap_or(self.0.len()));
        if word.trim().is_empty() {
            return Err(self.lack("a single value"));
        }
        self.0 = rest;
        Ok(word.trim())
    }

    fn quoted(&mut self) -> Result<String, String> {
        let unclosed = "a quote is never closed";
        if let Some(rest) = self.0.strip_prefix('\'') {
            let (text, rest) = rest.split_once('\'').ok_or(unclosed)?;
            self.0 = rest;
            return Ok(text.into());
        }
        let mut texts = serde_json::Deserializer::from_str(self.0).into_iter::<String>();
        let text = texts.next().and_then(Result::ok).ok_or(unclosed)?;
        self.0 = &self.0[texts.byte_offset()..];
        Ok(text)
    }

    fn items<'s>(
        &mut self,
        mut types: impl Iterator<Item = &'s Type>,
    ) -> Result<Vec<Value>, String> {
        let brackets = [('[', ']'), ('(', ')')].into_iter().find(|(open, _)| self.takes(*open));
        let (_, close) = brackets.ok_or_else(|| self.lack("a `[`"))?;
        let mut items = Vec::new();
        while !self.takes(close) {
            items.push(self.value(types.next().ok_or("it has too many items")?)?);
            if !self.takes(',') && !self.0.trim_start().starts_with(close) {
                return Err(self.lack(&format!("a comma or `{close}`")));
            }
        }
        Ok(items)
    }
}

fn number(word: &str) -> Result<Value, String> {
    // `[1,000]` may be one thousand.
    if matches!(word.as_bytes(), [b'0', b'0'..=b'9', ..]) {
        return Err(format!("`{}` starts with a zero", excerpt(word)));
    }
    word.parse().map(Value::Number).map_err(|_| format!("`{}` is not a number", excerpt(word)))
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;
    use gainsay_math::exact::Number;

    use super::*;

    /// A text, and fractions near each size at which keys change their form.
    fn position(seed: u64) -> Value {
        let random = &mut Rng::with_seed(seed);
        let letters = ['a', ' ', ',', '"', '\'', ']', '\\'];
        let text: String = (0..random.usize(..3)).filter_map(|_| random.choice(letters)).collect();
        let numbers = (0..random.usize(..3)).map(|_| {
            let middle = random.choice([0, 1 << 30, -(1 << 30), 1 << 40, -(1 << 40)]).unwrap();
            let offset = Number::fraction(random.i64(-6..6), random.u64(1..6));
            Value::Number(offset.plus(&Number::Small(middle)).unwrap())
        });
        Value::sequence([Value::sequence(numbers), Value::text(text)])
    }

    #[test]
    fn keys_order_as_sorted_does() {
        let keyed: Vec<_> = (0..150).map(position).map(|it| (key(1, &it), it)).collect();
        for ((own_key, one), (other_key, other)) in itertools::iproduct!(&keyed, &keyed) {
            assert_eq!(own_key.cmp(other_key), one.order(other));
            assert_eq!(own_key.starts_with(other_key), one.equals(other));
        }
    }

    #[test]
    fn a_spelling_reads_back() {
        let type_ = Type::Mixed([Type::sequence(Type::Number), Type::Text].into());
        for position in (0..300).map(position) {
            assert!(read_as(&type_, &spell(&position)).unwrap().equals(&position));
            let text = &position.items().unwrap()[1];
            assert!(read_as(&Type::Text, &spell(text)).unwrap().equals(text));
        }
    }
}
