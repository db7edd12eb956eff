//! TOML values with their places in the file, and complaints that point there.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use gainsay_math::order::Order;
use gainsay_math::text::{SAVE_AS_UTF_8, is_damaged};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

/// The keys of a conjecture that stand above its first table.
pub const VALUE_KEYS: [&str; 9] = [
    "title",
    "source",
    "notes",
    "domain",
    "assume",
    "claim",
    "expect",
    "expect_smallest",
    "objects",
];

pub type Place = Range<usize>;
pub type Item<'a> = Spanned<DeValue<'a>>;

#[derive(Debug)]
pub struct Complaint {
    pub place: Option<Place>,
    pub message: String,
    pub help: Option<String>,
    /// It is about another file, and its message already shows the place there.
    pub is_rendered: bool,
}

impl Complaint {
    pub fn at(place: impl Into<Option<Place>>, message: impl Into<String>) -> Complaint {
        Complaint { place: place.into(), message: message.into(), help: None, is_rendered: false }
    }

    pub fn help(self, help: impl Into<String>) -> Complaint {
        Complaint { help: Some(help.into()), ..self }
    }
}

pub struct Document<'a> {
    pub path: String,
    pub text: &'a str,
}

impl Document<'_> {
    /// The complaint with its line of the file. The caller puts "error: " before it.
    pub fn error(&self, complaint: &Complaint) -> String {
        self.render(Level::ERROR, complaint).trim_start_matches("error: ").into()
    }

    pub fn warning(&self, complaint: &Complaint) -> String {
        self.render(Level::WARNING, complaint).trim_start_matches("warning: ").into()
    }

    /// The same as `error`, for a file that may have lost the very bytes that it is refused for.
    pub fn refusal(&self, mut complaint: Complaint) -> String {
        let start = complaint.place.as_ref().and_then(|place| self.text.get(..place.start));
        let line = start.and_then(|before| self.text.lines().nth(before.matches('\n').count()));
        if line.is_some_and(is_damaged)
            && !complaint.help.as_ref().is_some_and(|help| help.contains(SAVE_AS_UTF_8))
        {
            let note = format!("this line has bytes that are not UTF-8 text; {SAVE_AS_UTF_8}");
            complaint.help =
                Some(complaint.help.map_or(note.clone(), |help| format!("{help}\n{note}")));
        }
        self.error(&complaint)
    }

    /// A complaint about this file, for whoever is reading one that names it.
    pub fn pass_on(&self, complaint: Complaint) -> Complaint {
        Complaint { is_rendered: true, ..Complaint::at(None, self.refusal(complaint)) }
    }

    fn render(&self, level: Level, complaint: &Complaint) -> String {
        if complaint.is_rendered {
            return complaint.message.clone();
        }
        let boundary = |offset: usize| self.text.floor_char_boundary(offset);
        let mut group = match &complaint.place {
            Some(place) => {
                let marked = AnnotationKind::Primary
                    .span(boundary(place.start)..boundary(place.end.max(place.start)));
                level
                    .primary_title(&complaint.message)
                    .element(Snippet::source(self.text).path(&self.path).annotation(marked))
            }
            None => annotate_snippets::Group::with_title(
                level.primary_title(format!("{}: {}", self.path, complaint.message)),
            ),
        };
        if let Some(help) = &complaint.help {
            group = group.element(Level::HELP.message(help));
        }
        Renderer::plain().render(&[group])
    }
}

pub fn parse(text: &str) -> Result<DeTable<'_>, Complaint> {
    DeTable::parse(text).map(Spanned::into_inner).map_err(|error| {
        let start = error.span().map_or(0, |place| place.start);
        let newline = text.get(..start).and_then(|before| before.rfind('\n'));
        let line_start = newline.map_or(0, |newline| newline + 1);
        let line = text[line_start..].lines().next().unwrap_or_default();
        let help = if error.message() == "duplicate key" { Some(ONCE) } else { likely_fix(line) };
        Complaint { help: help.map(String::from), ..Complaint::at(error.span(), error.message()) }
    })
}

const ONCE: &str =
    "a key may stand only once; join claims with `and`, and put assumptions in one list";

/// What someone who does not know TOML probably meant by a line that it refuses.
fn likely_fix(line: &str) -> Option<&'static str> {
    let (key, value) = line.split_once('=').unwrap_or((line, ""));
    let is_odd_space = |c: char| !c.is_ascii() && c.is_whitespace() || c == '\u{200b}';
    let unquoted = line.split(['"', '\'']).step_by(2).any(|outside| outside.contains(is_odd_space));
    let (key, value) = (key.trim(), value.trim());
    Some(match () {
        () if key.starts_with("```") => "remove the lines of backticks around the file",
        () if unquoted => "this line has a non-breaking or invisible space; type its spaces again",
        () if value.starts_with(['“', '”', '„', '‘', '’'])
            || value.ends_with(['”', '’'])
            || key.contains(['“', '”']) =>
        {
            "write straight quotes, \" or ', not curly ones"
        }
        () if key.split_once(':').is_some_and(|(name, _)| !name.contains([' ', '"'])) => {
            "write `key = value`"
        }
        () if key.contains('(') && !key.contains(['"', '\'']) => {
            "a define with parameters goes in quotes: \"name(a, b)\" = \"...\""
        }
        () if key == "take" => "write the amounts as a list, such as take = [2, 3]",
        () if value.starts_with(|c: char| c.is_ascii_digit())
            && !value.contains(char::is_alphabetic) =>
        {
            "write a bound as plain digits, such as 1000, and an expression in quotes"
        }
        () if !value.is_empty() && !value.starts_with(['"', '\'', '[']) => {
            "put text and expressions in quotes"
        }
        () if value.matches('"').count() > 2
            && !value.contains("\"\"\"")
            && !value.starts_with('[') =>
        {
            "to put \"text\" in an expression, put the whole expression in 'single quotes'"
        }
        () if value.matches('"').count() == 1 => {
            "close the quote; an expression of several lines goes in \"\"\"triple quotes\"\"\""
        }
        () => return None,
    })
}

/// A TOML string or key, which remembers how it was written.
#[derive(Clone)]
pub struct Text {
    pub value: String,
    pub place: Place,
    written: String,
}

impl Text {
    pub fn new(value: &str, place: Place, file: &str) -> Text {
        Text { value: value.into(), written: file[place.clone()].into(), place }
    }

    pub fn of(item: &Item, what: &str, file: &str) -> Result<Text, Complaint> {
        let value =
            item.get_ref().as_str().ok_or_else(|| wrong_type(item, what, "text in quotes"))?;
        Ok(Text::new(value, item.span(), file))
    }

    /// An object, which may go without quotes if it is written as a TOML list, or as a number in
    /// a game whose objects are numbers.
    pub fn of_object(item: &Item, least_object: &str, file: &str) -> Result<Text, Complaint> {
        let takes_numbers = || least_object.parse::<i64>().is_ok();
        match item.get_ref().is_array() || item.get_ref().is_integer() && takes_numbers() {
            true => Ok(Text::new(&file[item.span()], item.span(), file)),
            false => Text::of(item, "an object", file),
        }
    }

    /// Where a stretch of the value stands in the file, past quotes and escapes.
    pub fn locate(&self, stretch: Range<usize>) -> Place {
        let written = self.written.as_str();
        let quotes = ["\"\"\"\n", "'''\n", "\"\"\"", "'''", "\"", "'", ""]
            .into_iter()
            .find(|quotes| written.starts_with(quotes));
        let find = |offset: usize| {
            let mut at = quotes.map_or(0, str::len);
            let mut characters = self.value.get(..offset).unwrap_or(&self.value).chars();
            loop {
                let escape = written
                    .get(at..)
                    .and_then(|rest| rest.strip_prefix('\\'))
                    .filter(|_| written.starts_with('"'));
                if let Some(joined) = escape.filter(|rest| rest.starts_with(char::is_whitespace)) {
                    at = written.len() - joined.trim_start().len();
                    continue;
                }
                let Some(character) = characters.next() else {
                    return self.place.start + at.min(written.len());
                };
                at += match escape.and_then(|rest| rest.chars().next()) {
                    Some('x') => 4,
                    Some('u') => 6,
                    Some('U') => 10,
                    Some(_) => 2,
                    None => character.len_utf8(),
                };
            }
        };
        find(stretch.start)..find(stretch.end)
    }
}

pub fn wrong_type(item: &Item, what: &str, wanted: &str) -> Complaint {
    let found = item.get_ref().type_str();
    Complaint::at(item.span(), format!("{what} must be {wanted}, but this is a TOML {found}"))
}

/// The entries of a table, in the order of the file.
pub fn entries<'a, 'f>(table: &'a DeTable<'f>, file: &str) -> Vec<(Text, &'a Item<'f>)> {
    let entries =
        table.iter().map(|(key, item)| (Text::new(key.get_ref(), key.span(), file), item));
    entries.ordered_by_key(|(key, _)| key.place.start).collect()
}

pub fn table<'a, 'f>(
    item: &'a Item<'f>,
    name: &str,
    file: &str,
) -> Result<Vec<(Text, &'a Item<'f>)>, Complaint> {
    let table = item.get_ref().as_table().ok_or_else(|| {
        wrong_type(item, &format!("`{name}`"), &format!("a table, headed [{name}]"))
    })?;
    Ok(entries(table, file))
}

pub fn integer(item: &Item, what: &str) -> Result<i128, Complaint> {
    let wrong = || wrong_type(item, what, "a whole number without quotes");
    let integer = item.get_ref().as_integer().ok_or_else(wrong)?;
    i128::from_str_radix(integer.as_str(), integer.radix())
        .map_err(|_| Complaint::at(item.span(), format!("{what} is far past the limit")))
}

/// One value, or each value of a list.
pub fn one_or_many<'a, 'f>(item: &'a Item<'f>) -> Vec<&'a Item<'f>> {
    item.get_ref().as_array().map_or(vec![item], |items| items.iter().collect())
}
