//! Reads the cells of one sheet into a grid. Formulas give the values that were stored with them.

use std::borrow::Cow;

use super::super::grid::{Grid, Kind};
use super::super::problem::letters;
use super::super::{Problem, limits};
use super::damaged;
use super::formats::Formats;
use super::strings::{Runs, Strings, unescape};
use super::xml::{self, Step, Tag};

pub fn read<'a>(
    xml: &str,
    strings: &'a Strings,
    formats: &mut Formats,
) -> Result<Grid<'a>, Problem> {
    let mut grid = Grid::default();
    let mut cell = Stored::default();
    let (mut line, mut column) = (0, 0);
    let (mut in_data, mut in_value) = (false, false);
    // One long shared string in many cells is small in the file, and huge as a table.
    let mut text_bytes = 0;
    let mut filled = 0;
    xml::walk(xml, |step| {
        match step {
            Step::Open("sheetData", _) => in_data = true,
            Step::Close("sheetData") => in_data = false,
            _ if !in_data => {}
            Step::Open("row", tag) => {
                let [place] = tag.get(["r"]);
                let number = place.map(|place| place.parse::<u32>().ok().map(|n| n as usize));
                (line, column) = (advance(line, number)?, 0);
            }
            Step::Open("c", tag) => {
                let place = cell.begin(tag);
                column = advance(column, place)?;
            }
            Step::Open("f", _) => cell.has_formula = true,
            Step::Open("v", _) => (in_value, cell.has_value) = (true, true),
            Step::Close("v") => in_value = false,
            Step::Text(text) if in_value => cell.value.push_str(text),
            Step::Close("c") => {
                let (text, kind) = cell.shown(strings, formats).ok_or_else(|| {
                    let cause = format!("cell {}{line} cannot be read", letters(column));
                    damaged(&cause).at(line, column)
                })?;
                text_bytes += text.len();
                if text_bytes > limits::BYTES {
                    return Err(limits::too_large("the text of the sheet is"));
                }
                filled += usize::from(!text.is_empty());
                if filled > limits::SHEET_CELLS {
                    return Err(limits::too_intricate("2,000,000 filled cells in a sheet"));
                }
                if formats.applied() > limits::FORMATTED {
                    return Err(limits::too_intricate("200,000 different formatted numbers"));
                }
                grid.push(line, column, text, kind)?;
            }
            _ => cell.runs.follow(&step),
        }
        Ok(())
    })?;
    Ok(grid)
}

/// The next row or column: the one that is stated, which must lie ahead, or else the neighbour.
fn advance(last: usize, stated: Option<Option<usize>>) -> Result<usize, Problem> {
    let next = stated.unwrap_or(Some(last + 1));
    next.filter(|&next| next > last).ok_or_else(|| damaged("its cells are out of order"))
}

/// The column of a reference such as `AB12`.
fn column_of(reference: &str) -> Option<usize> {
    let letters = reference.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_valid = letters.len() <= 3 && letters.bytes().all(|b| b.is_ascii_alphabetic());
    let place = |letter: u8| usize::from(letter.to_ascii_uppercase() - b'A') + 1;
    is_valid.then(|| letters.bytes().fold(0, |sum, letter| sum * 26 + place(letter)))
}

/// A cell as the file stores it. One is used for the whole sheet, to reuse its buffers.
#[derive(Default)]
struct Stored {
    kind: String,
    style: usize,
    value: String,
    runs: Runs,
    has_value: bool,
    has_formula: bool,
}

impl Stored {
    /// Starts on a new cell, and gives the column that it states.
    fn begin(&mut self, tag: Tag) -> Option<Option<usize>> {
        let [place, kind, style] = tag.get(["r", "t", "s"]);
        self.kind.clear();
        self.kind.push_str(kind.as_deref().unwrap_or("n"));
        self.style = style.and_then(|style| style.parse().ok()).unwrap_or(0);
        self.value.clear();
        self.runs.text.clear();
        (self.has_value, self.has_formula) = (false, false);
        place.map(|place| column_of(&place))
    }

    /// What the sheet shows. None if the stored value is not of the kind that the cell states.
    fn shown<'a>(
        &self,
        strings: &'a Strings,
        formats: &mut Formats,
    ) -> Option<(Cow<'a, str>, Kind)> {
        let value = self.value.trim();
        let typed = |text: &str| (Cow::Owned(unescape(text).into_owned()), Kind::Typed);
        Some(match &*self.kind {
            _ if !self.runs.text.is_empty() => typed(&self.runs.text),
            // A formula may well give an empty text.
            "str" | "inlineStr" if self.has_value => typed(value),
            _ if value.is_empty() && self.has_formula => ("=".into(), Kind::Uncalculated),
            _ if value.is_empty() => ("".into(), Kind::Typed),
            "s" => (strings.get(value.parse().ok()?)?.into(), Kind::Typed),
            "b" if matches!(value, "0" | "false") => ("FALSE".into(), Kind::Typed),
            "b" => ("TRUE".into(), Kind::Typed),
            "e" => (value.to_owned().into(), Kind::Error),
            "d" => {
                let moment = value.trim_end_matches('Z').trim_end_matches(".000");
                let text = moment.trim_end_matches("T00:00:00").replace('T', " ");
                (text.into(), Kind::Date)
            }
            _ => match value.parse::<f64>().ok()? {
                number if number.is_finite() => {
                    let (text, kind) = formats.show(number, self.style);
                    (text.into(), kind)
                }
                _ => ("#NUM!".into(), Kind::Error),
            },
        })
    }
}
