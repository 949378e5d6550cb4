//! The cells of a sheet that hold something, whichever format they came from.
//!
//! Blank cells and rows take no room, and the grid refuses to grow past the limits.

use std::borrow::Cow;

use super::{Problem, limits};

/// What a cell holds besides its text.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// Text alone.
    Typed,
    /// A workbook's number, which the text shows in the cell's format.
    Number(f64),
    /// A workbook's date or time.
    Date,
    /// A formula that failed. The text is its error, such as `#REF!`.
    Error,
    /// A formula that was saved without its result.
    Uncalculated,
}

/// A cell whose text is trimmed and not empty.
#[derive(Debug)]
pub struct Filled<'a> {
    /// From 1.
    pub column: usize,
    pub text: Cow<'a, str>,
    pub kind: Kind,
}

/// A row with at least one filled cell. The cells run from left to right.
#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    /// From 1, as a spreadsheet program numbers it.
    pub number: usize,
    pub cells: &'a [Filled<'a>],
}

impl<'a> Line<'a> {
    pub fn cell(self, column: usize) -> Option<&'a Filled<'a>> {
        // In a row without gaps, the place is known.
        if let Some(cell) = self.cells.get(column - 1)
            && cell.column == column
        {
            return Some(cell);
        }
        let found = self.cells.binary_search_by_key(&column, |cell| cell.column);
        found.ok().map(|index| &self.cells[index])
    }

    pub fn last_column(self) -> usize {
        self.cells.last().map_or(0, |cell| cell.column)
    }
}

#[derive(Debug, Default)]
pub struct Grid<'a> {
    cells: Vec<Filled<'a>>,
    /// Each line's number, and the index of its first cell.
    starts: Vec<(usize, usize)>,
    /// Faults that the reader could step over.
    pub problems: Vec<Problem>,
}

impl<'a> Grid<'a> {
    /// Adds a cell unless it is blank. A row's cells must come together, from left to right.
    pub fn push(
        &mut self,
        line: usize,
        column: usize,
        text: Cow<'a, str>,
        kind: Kind,
    ) -> Result<(), Problem> {
        let text = match text {
            Cow::Borrowed(text) => Cow::Borrowed(trim(text)),
            Cow::Owned(text) if trim(&text).len() == text.len() => Cow::Owned(text),
            Cow::Owned(text) => Cow::Owned(trim(&text).to_owned()),
        };
        if text.is_empty() {
            return Ok(());
        }
        if self.cells.len() == limits::CELLS {
            return Err(limits::too_many_cells());
        }
        if self.starts.last().is_none_or(|&(last, _)| last != line) {
            if self.starts.len() > limits::PIECES + limits::HEADER_ROWS {
                return Err(limits::too_many_rows());
            }
            self.starts.push((line, self.cells.len()));
        }
        self.cells.push(Filled { column, text, kind });
        Ok(())
    }

    /// Forgets what was read of the latest row, if it is `line`.
    pub fn drop_line(&mut self, line: usize) {
        if let Some((_, start)) = self.starts.pop_if(|(last, _)| *last == line) {
            self.cells.truncate(start);
        }
    }

    pub fn height(&self) -> usize {
        self.starts.len()
    }

    pub fn lines(&self) -> Vec<Line<'_>> {
        let ends = self.starts.iter().skip(1).map(|&(_, start)| start);
        (self.starts.iter().zip(ends.chain([self.cells.len()])))
            .map(|(&(number, start), end)| Line { number, cells: &self.cells[start..end] })
            .collect()
    }
}

/// Trims spaces, and the invisible marks that exports and pasted text leave at a cell's edges.
fn trim(text: &str) -> &str {
    if let [b'!'..=b'~', .., b'!'..=b'~'] | [b'!'..=b'~'] = text.as_bytes() {
        return text;
    }
    let is_mark = |c| matches!(c, '\0' | '\u{1a}' | '\u{200b}' | '\u{feff}');
    text.trim_matches(|c: char| c.is_whitespace() || is_mark(c))
}
