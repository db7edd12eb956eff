//! Cuts text into records and cells. The `csv` crate would take an unclosed quote as one long cell, and a quote
//! after a space as plain text; both would be silent misreads here.

use crate::input::text::excerpt;

/// The records of a text, each with the number of the line on which it starts.
pub struct Records<'a> {
    rest: &'a str,
    line: usize,
    /// None for a table of one column, where commas need no quotes.
    delimiter: Option<char>,
}

impl<'a> Records<'a> {
    pub fn new(text: &'a str, first_line: usize, delimiter: Option<char>) -> Self {
        Records { rest: text, line: first_line, delimiter }
    }

    fn record(&mut self) -> Result<Vec<String>, String> {
        let mut cells = Vec::new();
        loop {
            cells.push(self.cell()?);
            let mut rest = self.rest.chars();
            let ending = rest.next();
            self.rest = rest.as_str();
            if ending.is_none_or(|c| c == '\n') {
                self.line += 1;
                return Ok(cells);
            }
        }
    }

    fn cell(&mut self) -> Result<String, String> {
        let unpadded = self.rest.trim_start_matches(|c: char| c.is_whitespace() && !self.ends_cell(c));
        let Some(inside) = unpadded.strip_prefix('"') else { return Ok(self.unquoted().to_string()) };
        let (line, opening) = (self.line, || excerpt(unpadded.split('\n').next().unwrap_or_default()));

        self.rest = inside;
        let mut cell = String::new();
        loop {
            let Some((piece, after)) = self.rest.split_once('"') else {
                return Err(format!("line {line}: the quote in `{}` is never closed; add the closing `\"`", opening()));
            };
            cell += piece;
            self.rest = after.strip_prefix('"').unwrap_or(after);
            if !after.starts_with('"') {
                break;
            }
            cell.push('"');
        }
        self.line += cell.matches('\n').count();
        match self.unquoted().trim() {
            "" => Ok(cell),
            _ if self.line > line => {
                Err(format!("line {line}: the quote in `{}` is never closed; add the closing `\"`", opening()))
            }
            stray => Err(format!(
                "line {line}: `{}` follows a closing quote; put the whole cell in quotes, and double those inside it",
                excerpt(stray)
            )),
        }
    }

    fn unquoted(&mut self) -> &'a str {
        let (cell, rest) = self.rest.split_at(self.rest.find(|c| self.ends_cell(c)).unwrap_or(self.rest.len()));
        self.rest = rest;
        // Beside a single column, a spreadsheet may still write empty cells.
        if self.delimiter.is_none() { cell.trim_end_matches([',', ';', '\t', ' ']) } else { cell }
    }

    fn ends_cell(&self, c: char) -> bool {
        c == '\n' || Some(c) == self.delimiter
    }
}

impl Iterator for Records<'_> {
    type Item = Result<(usize, Vec<String>), String>;

    fn next(&mut self) -> Option<Self::Item> {
        let line = self.line;
        (!self.rest.is_empty()).then(|| self.record().map(|cells| (line, cells)))
    }
}
