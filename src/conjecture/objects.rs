//! The objects that a file lists, itself or in a CSV.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::document::{Complaint, Text};
use super::file::{File, Objects};
use crate::domains::{Listed, ListedObject};
use crate::exact::Number;
use crate::input::table::{self, Table, TableRow};
use crate::input::text::excerpt;
use crate::language::{Given, suggestion};

/// The objects, if the file lists them, and the CSV that they came from.
pub fn read(file: &File, folder: &Path) -> Result<(Option<Listed>, Option<PathBuf>), Complaint> {
    if let (Some((column, _)), None | Some(Objects::Written(_))) = (file.given.first(), &file.objects) {
        let message = "[given] describes the columns of a CSV, but `objects` names none";
        return Err(Complaint::at(column.place.clone(), message));
    }
    match &file.objects {
        None => Ok((None, None)),
        Some(Objects::Written(written)) => {
            let read = |text: &Text| {
                let object = file.domain.read(&text.value).map_err(|cause| Complaint::at(text.place.clone(), cause))?;
                Ok(ListedObject { object, cells: Vec::new() })
            };
            Ok((Some(Listed::new(Vec::new(), written.iter().map(read).try_collect::<_, _, Complaint>()?)), None))
        }
        Some(Objects::Path(written)) => {
            let path = folder.join(&written.value);
            let complain = |cause: String| Complaint::at(written.place.clone(), format!("{}: {cause}", path.display()));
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
            let numbers =
                file.given.iter().filter(|(_, is_number)| *is_number).map(|(name, _)| name.value.clone()).collect_vec();
            let table = table::read(&bytes, &numbers).map_err(complain)?;
            for (name, _) in &file.given {
                if !table.columns.iter().any(|column| column.to_lowercase() == name.value.to_lowercase()) {
                    let help = suggestion(&name.value, table.columns.iter().map(String::as_str));
                    let message = format!("{} has no column `{}`", path.display(), name.value);
                    return Err(Complaint { help, ..Complaint::at(name.place.clone(), message) });
                }
            }
            Ok((Some(from_table(file, table).map_err(complain)?), Some(path)))
        }
    }
}

/// The objects from the header and rows that `Listed::table` gave.
pub fn from_stored(file: &File, stored: &[Vec<String>]) -> Result<Listed, Complaint> {
    let rows = stored.iter().zip(1..).skip(1).map(|(cells, line)| TableRow { line, cells: cells.clone() }).collect();
    let table = Table { columns: stored.first().cloned().unwrap_or_default(), rows };
    from_table(file, table).map_err(|cause| Complaint::at(None, format!("the listed objects: {cause}")))
}

fn from_table(file: &File, table: Table) -> Result<Listed, String> {
    let is_number = |name: &str| file.given.iter().any(|(declared, is_number)| *is_number && declared.value == name);
    let columns =
        table.columns.iter().skip(1).map(|name| Given { is_number: is_number(name), name: name.clone() }).collect_vec();
    let read = |TableRow { line, mut cells }| {
        if cells.len() != columns.len() + 1 {
            return Err(format!("line {line} has the wrong number of cells"));
        }
        let text = cells.remove(0);
        let object = file.domain.read(&text).map_err(|cause| format!("line {line}, `{}`: {cause}", excerpt(&text)))?;
        for (column, cell) in columns.iter().zip(&cells).filter(|(column, _)| column.is_number) {
            cell.parse::<Number>().map_err(|cause| format!("line {line}, column `{}`: {cause}", column.name))?;
        }
        Ok(ListedObject { object, cells })
    };
    let objects = table.rows.into_iter().map(read).try_collect()?;
    Ok(Listed::new(columns, objects))
}
