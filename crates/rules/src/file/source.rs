//! A `[game]` table, parsed.

use std::ops::Range;

use gainsay_domain::Rules;
use gainsay_domain::input::document::{self, Complaint, Item, Text};
use gainsay_language::{Input, literal, suggestion};
use gainsay_math::text::{SAVE_AS_UTF_8, excerpt, is_damaged};
use itertools::{Itertools, chain};

use super::parameter::Parameter;
use super::picture::KINDS;
use super::{MAX_SIZE, MIN_SIZE};

const KEYS: [&str; 14] = [
    "positions",
    "size",
    "moves",
    "left",
    "right",
    "splits",
    "loops",
    "chance",
    "normal",
    "letters",
    "picture",
    "define",
    "recurrence",
    "rules",
];
/// A define or a parameter of such a name would hide what the game is made of.
const RESERVED: [&str; 6] =
    ["position", "positions", "size", "impartial", MIN_SIZE.name, MAX_SIZE.name];

/// A table whose keys are known and whose values have the right shapes.
pub struct Source {
    pub positions: Text,
    pub size: Text,
    /// `moves`, or else `left` and `right`, each after its key.
    pub moves: Vec<(&'static str, Text)>,
    pub splits: bool,
    pub has_loops: bool,
    pub has_chance: bool,
    pub normal: Option<Text>,
    pub picture: Option<Text>,
    /// Those of `[game.rules]`, and `impartial` if the game is partizan.
    pub parameters: Vec<Parameter>,
    pub letters: Option<String>,
    /// The entries of `[game.define]` and `[game.recurrence]`, in the order of the file.
    pub defines: Vec<(Text, Text)>,
    /// The places of the latter in `defines_under`.
    pub recursive: Range<usize>,
    /// The names that the file defines outside `[game]`, each with its table.
    pub outside: Vec<(String, &'static str)>,
}

impl Source {
    pub fn parse(text: &str) -> Result<Source, Complaint> {
        let root = document::parse(text)?;
        let (header, game) = root.get_key_value("game").ok_or_else(|| {
            Complaint::at(None, "it has no [game] table")
                .help("`gainsay new game FILE` writes one to start from")
        })?;
        let entries = document::table(game, "game", text)?;
        if let Some((key, _)) = entries.iter().find(|(key, _)| !KEYS.contains(&&*key.value)) {
            return Err(unknown_key(key));
        }
        let item =
            |name: &str| entries.iter().find(|(key, _)| key.value == name).map(|(_, item)| *item);
        let string = |name: &str| item(name).map(|item| undamaged(item, name, text)).transpose();
        let lack = |what: &str, example: &str| {
            Complaint::at(header.span(), format!("the game has no {what}"))
                .help(format!("add a line such as {example}"))
        };
        let table = |name: &str| -> Result<Vec<_>, Complaint> {
            let entries = |item| document::table(item, &format!("game.{name}"), text);
            item(name).map_or(Ok(Vec::new()), entries)?.into_iter().map(unreserved).collect()
        };

        let positions =
            string("positions")?.ok_or_else(|| lack("`positions`", "positions = \"[size]\""))?;
        let size = string("size")?.ok_or_else(|| lack("`size`", "size = \"len(position)\""))?;
        let moves = match (string("moves")?, string("left")?, string("right")?) {
            (Some(moves), None, None) => vec![("moves", moves)],
            (None, Some(left), Some(right)) => vec![("left", left), ("right", right)],
            (Some(moves), ..) => {
                let message = "a game has `moves`, or `left` and `right`, but not both";
                return Err(Complaint::at(moves.place, message));
            }
            (None, Some(_), None) => return Err(lack("`right`", "right = \"[]\"")),
            (None, None, Some(_)) => return Err(lack("`left`", "left = \"[]\"")),
            (None, None, None) => {
                return Err(lack("`moves`, nor `left` and `right`", "moves = \"range(position)\""));
            }
        };
        let flag = |name: &str| {
            let Some(item) = item(name) else { return Ok(false) };
            let wanted = "true or false, without quotes";
            let wrong = || document::wrong_type(item, &format!("`{name}`"), wanted);
            item.get_ref().as_bool().ok_or_else(wrong)
        };
        let (splits, has_loops, has_chance) = (flag("splits")?, flag("loops")?, flag("chance")?);
        let special = item("chance").filter(|_| has_chance).map(|item| ("chance", item));
        if let Some((name, item)) =
            special.or(item("loops").filter(|_| has_loops).map(|it| ("loops", it)))
            && (splits || moves.len() > 1)
        {
            let (cause, help) = match splits {
                true => ("cannot have `splits`", "make a position the list of all its parts"),
                false => (
                    "needs `moves`",
                    "in place of `left` and `right`, let a position say whose turn it is",
                ),
            };
            let message = format!("a game with {name} = true {cause}");
            return Err(Complaint::at(item.span(), message).help(help));
        }
        let mut parameters: Vec<Parameter> = table("rules")?
            .into_iter()
            .map(|(key, item)| Parameter::read(key, item))
            .try_collect()?;
        if moves.len() > 1 {
            parameters.push(Parameter::impartial(header.span()));
        }
        let define = |(key, item): (Text, &Item)| {
            let body = undamaged(item, &key.value, text)?;
            Ok((key, body))
        };
        let expressions =
            |name| -> Result<Vec<_>, Complaint> { table(name)?.into_iter().map(define).collect() };
        let (mut defines, recurrences) = (expressions("define")?, expressions("recurrence")?);
        let start = |entries: &[(Text, Text)]| entries.first().map(|(key, _)| key.place.start);
        let first = if start(&recurrences) < start(&defines) { 0 } else { defines.len() };
        let recursive = parameters.len() + first..parameters.len() + first + recurrences.len();
        defines.splice(first..first, recurrences);
        let names_under = |table: &'static str| {
            let entries = root.get(table).and_then(|item| item.get_ref().as_table());
            let keys = entries.into_iter().flat_map(|entries| entries.keys());
            keys.map(move |key| (name_in(key.get_ref()).to_string(), table))
        };
        let outside = ["define", "recurrence"].into_iter().flat_map(names_under).collect();
        let letters = string("letters")?.map(|letters| letters.value);
        let picture = string("picture")?;
        if let Some(Text { value, place, .. }) = &picture
            && !KINDS.contains(&value.as_str())
        {
            let help = suggestion(value, KINDS)
                .unwrap_or(format!("the pictures are {}", KINDS.join(", ")));
            let message = format!("unknown picture `{}`", excerpt(value));
            return Err(Complaint::at(place.clone(), message).help(help));
        }
        Ok(Source {
            positions,
            size,
            moves,
            splits,
            has_loops,
            has_chance,
            normal: string("normal")?,
            picture,
            parameters,
            letters,
            defines,
            recursive,
            outside,
        })
    }

    /// Its expressions, in the order in which they are compiled.
    pub fn expressions(&self) -> impl Iterator<Item = &Text> {
        chain!([&self.positions, &self.size], self.moves.iter().map(|(_, text)| text), &self.normal)
    }

    /// The signatures and bodies of its defines. Each parameter is one, and they come first.
    pub fn defines_under(&self, rules: &Rules) -> impl Iterator<Item = (String, Input)> {
        let parameter =
            |each: &Parameter| (each.rule.name.to_string(), Input::Tree(each.value(rules)));
        let define = |(key, body): &(Text, Text)| (key.value.clone(), Input::from(&body.value));
        chain(self.parameters.iter().map(parameter), self.defines.iter().map(define))
    }

    /// All that decides the game, without comments or layout.
    pub fn essence(&self) -> String {
        let printed = |(signature, body): (String, Input)| (signature, body.to_string());
        let mut defines = self.defines_under(&Rules::new()).map(printed).collect_vec();
        for (signature, _) in &mut defines[self.recursive.clone()] {
            signature.insert_str(0, "recurrence ");
        }
        defines
            .extend(self.letters.iter().map(|letters| ("game.letters".into(), literal(letters))));
        defines.extend(self.normal.iter().map(|text| ("game.normal".into(), text.value.clone())));
        let keys = [("game.loops", self.has_loops), ("game.chance", self.has_chance)];
        defines.extend(keys.iter().filter(|key| key.1).map(|key| (key.0.into(), "true".into())));
        serde_json::json!([
            self.positions.value,
            self.size.value,
            self.moves.iter().map(|(_, text)| &text.value).collect_vec(),
            self.splits,
            defines,
        ])
        .to_string()
    }
}

fn unknown_key(key: &Text) -> Complaint {
    let name = key.value.as_str();
    let help = match name {
        _ if document::VALUE_KEYS.contains(&name) => {
            format!("move `{name}` above the first [table] of the file")
        }
        _ if [MIN_SIZE.name, MAX_SIZE.name].contains(&name) => {
            format!("`{name}` belongs under [bounds]")
        }
        "impartial" => "a game with `moves` is impartial; for one with `left` and `right`, \
            `impartial` belongs under [rules]"
            .into(),
        _ => suggestion(name, KEYS).unwrap_or(format!("the keys here are {}", KEYS.join(", "))),
    };
    Complaint::at(key.place.clone(), format!("unknown key `{}`", excerpt(name))).help(help)
}

fn name_in(signature: &str) -> &str {
    signature.split('(').next().unwrap_or_default().trim()
}

fn unreserved<T>((key, item): (Text, T)) -> Result<(Text, T), Complaint> {
    let name = name_in(&key.value);
    // TOML files a key under the last header above it.
    let help = match name {
        "splits" => "move `splits` up, to stand directly under [game]".into(),
        _ if ["assume", "claim", "expect", "expect_smallest"].contains(&name) => {
            format!("move `{name}` above the first [table] of the file")
        }
        _ if RESERVED.contains(&name) => "choose another name".into(),
        _ => return Ok((key, item)),
    };
    Err(Complaint::at(key.place.clone(), format!("`{name}` already has a meaning")).help(help))
}

fn undamaged(item: &Item, name: &str, file: &str) -> Result<Text, Complaint> {
    let text = Text::of(item, &format!("`{name}`"), file)?;
    let is_lost = |line: &str| is_damaged(line) && !line.trim_start().starts_with('#');
    match text.value.lines().any(is_lost) {
        true => {
            Err(Complaint::at(text.place, "this has bytes that are not UTF-8 text")
                .help(SAVE_AS_UTF_8))
        }
        false => Ok(text),
    }
}
