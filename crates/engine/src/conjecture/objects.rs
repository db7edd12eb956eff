//! The objects that a file lists, itself, in a CSV or in a file of graphs.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use gainsay_domain::input::document::{Complaint, Text};
use gainsay_domain::input::table::{self, Layout, ObjectTable, TableRow};
use gainsay_domain::{ColumnKind, Listed, ListedObject, Rules, registry};
use gainsay_language::{Given, Sort, suggestion};
use gainsay_math::text::{self, excerpt};
use itertools::{Itertools, chain};

use super::file::{File, Objects};

#[derive(Default)]
pub struct Source {
    /// The objects, if the file lists them.
    pub listed: Option<Listed>,
    /// The table that they came from.
    pub path: Option<PathBuf>,
    pub warning: Option<String>,
}

pub fn read(file: &File, folder: &Path, rulesets: &[Rules]) -> Result<Source, Complaint> {
    if let (Some((column, _)), None | Some(Objects::Written(_) | Objects::Each(_))) =
        (file.given.first(), &file.objects)
    {
        let message = "[given] describes the columns of a CSV, but `objects` names none";
        return Err(Complaint::at(column.place.clone(), message));
    }
    match &file.objects {
        None | Some(Objects::Each(_)) => Ok(Source::default()),
        Some(Objects::Written(written)) => {
            let read = |text: &Text| {
                let object = file.domain.read(&text.value);
                let object = object.map_err(|cause| Complaint::at(text.place.clone(), cause))?;
                Ok(ListedObject { object, cells: Vec::new(), line: 0 })
            };
            let objects = written.iter().map(read).try_collect::<_, _, Complaint>()?;
            Ok(Source { listed: Some(Listed::new(Vec::new(), objects)), ..Source::default() })
        }
        Some(Objects::Path(written, names)) => {
            read_table(file, folder.join(&written.value), written, names.clone(), rulesets)
        }
    }
}

fn read_table(
    file: &File,
    path: PathBuf,
    written: &Text,
    names: Option<Vec<String>>,
    rulesets: &[Rules],
) -> Result<Source, Complaint> {
    let complain = |cause: String| {
        Complaint::at(written.place.clone(), format!("{}: {cause}", path.display()))
    };
    let bytes = if path.is_file() {
        std::fs::read(&path)
    } else {
        path.metadata().and(Err(std::io::Error::other("it is not a file")))
    };
    let bytes = bytes.map_err(|error| {
        complain(error.to_string()).help(match file.domain.read(&written.value) {
            Ok(_) => format!("to list one object, write objects = [\"{}\"]", written.value),
            Err(_) => "the path is relative to the conjecture file".into(),
        })
    })?;
    let text = text::decode(&bytes).map_err(complain)?;
    let warning = text::damage(&text).map(|damage| format!("{}: {damage}", path.display()));
    let declared = |is_wanted: fn(Sort) -> bool| {
        let wanted = file.given.iter().filter(|(_, kind)| is_wanted(kind.sort));
        wanted.map(|(name, _)| name.value.clone()).collect()
    };
    let layout = Layout {
        names,
        typed: declared(|sort| sort != Sort::Text),
        numbers: declared(|sort| sort == Sort::Number),
    };
    // What is an object under any of the rules is never passed over, so a ruleset that it does not
    // fit refuses it. The rules are the outer loop, since each takes time to set up.
    let has_object = |cells: &[&str]| {
        let objects = cells.iter().filter_map(|cell| file.domain.read(cell).ok()).collect_vec();
        let mut pairs =
            rulesets.iter().chain([const { &Rules::new() }]).cartesian_product(&objects);
        pairs.any(|(rules, object)| file.domain.admit_object(&object.text, rules).is_ok())
    };
    let with_advice = |cause| {
        let width = || table::width_without_header(&text, &has_object);
        let width = layout.names.is_none().then(width).flatten();
        Complaint {
            help: width.map(|width| advice_on_columns(file, written, width)).or(warning.clone()),
            ..complain(cause)
        }
    };
    let table = match layout.names.is_none() && holds_graphs(&path) {
        true => table::read_graphs(&text).map_err(complain)?,
        false => table::read(&text, &layout, &has_object).map_err(with_advice)?,
    };
    for (name, _) in &file.given {
        if !table.columns.iter().any(|column| column.to_lowercase() == name.value.to_lowercase()) {
            let help = suggestion(&name.value, table.columns.iter().map(String::as_str));
            let message = format!("{} has no column `{}`", path.display(), name.value);
            return Err(Complaint { help, ..Complaint::at(name.place.clone(), message) });
        }
    }
    let listed = from_table(file, table)
        .map_err(|cause| Complaint { help: warning.clone(), ..complain(cause) })?;
    Ok(Source { listed: Some(listed), path: Some(path), warning })
}

/// nauty's other formats count, so that they are refused by name.
fn holds_graphs(path: &Path) -> bool {
    let ending = path.extension().unwrap_or_default();
    ["g6", "graph6", "s6", "d6"].iter().any(|known| ending.eq_ignore_ascii_case(known))
}

fn advice_on_columns(file: &File, path: &Text, width: usize) -> String {
    let declared = file.given.iter().map(|(name, _)| name.value.clone());
    let made_up = ('a'..='z').map(String::from).filter(|name| !declared.clone().contains(name));
    let names = chain!(["object".into()], declared.clone(), made_up).take(width).collect_vec();
    format!(
        "if it has no header, name its columns in their order: objects = {{ path = {:?}, columns = {names:?} }}\n\
         if it has one, call the column of objects `object`",
        path.value
    )
}

/// The objects from the header and rows that `Listed::table` gave.
pub fn from_stored(file: &File, stored: &[Vec<String>]) -> Result<Listed, Complaint> {
    let rows = stored.iter().cloned().zip(1..).skip(1);
    let rows = rows.map(|(cells, line)| TableRow { line, cells }).collect();
    let table = ObjectTable { columns: stored.first().cloned().unwrap_or_default(), rows };
    from_table(file, table)
        .map_err(|cause| Complaint::at(None, format!("the listed objects: {cause}")))
}

fn from_table(file: &File, table: ObjectTable) -> Result<Listed, String> {
    static SORTS: LazyLock<Vec<Sort>> =
        LazyLock::new(|| registry::column_kinds().map(|kind| kind.sort).collect());
    let column = |name: &String| {
        let declared = file.given.iter().find(|(declared, _)| declared.value == *name);
        let kind = declared.map_or(ColumnKind::TEXT, |(_, kind)| *kind);
        (Given { name: name.clone(), sort: kind.sort, choices: &SORTS }, kind)
    };
    let columns = table.columns.iter().skip(1).map(column).collect_vec();
    let read = |TableRow { line, mut cells }| {
        if cells.len() != columns.len() + 1 {
            return Err(format!("line {line} has the wrong number of cells"));
        }
        let text = cells.remove(0);
        let object = file
            .domain
            .read(&text)
            .map_err(|cause| format!("line {line}, `{}`: {cause}", excerpt(&text)))?;
        for ((column, kind), cell) in columns.iter().zip(&cells) {
            let refusal = |cause| {
                format!("line {line}, `{}` in the column `{}`: {cause}", excerpt(cell), column.name)
            };
            (kind.read)(cell).map_err(refusal)?;
        }
        Ok(ListedObject { object, cells, line })
    };
    let objects = table.rows.into_iter().map(read).try_collect()?;
    Ok(Listed::new(columns, objects))
}
