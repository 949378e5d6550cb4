//! A workbook's text: the shared strings, and the runs that any string is made of.

use std::borrow::Cow;

use super::super::{Problem, limits};
use super::xml::{self, Step};

/// The shared strings, end to end.
pub struct Strings {
    text: String,
    /// String `n` lies between bounds `n` and `n + 1`.
    bounds: Vec<usize>,
}

impl Strings {
    pub fn read(xml: &str) -> Result<Strings, Problem> {
        let (mut text, mut bounds) = (String::new(), vec![0]);
        let mut runs = Runs::default();
        xml::walk(xml, |step| {
            match step {
                Step::Close("si") if bounds.len() > limits::CELLS => {
                    return Err(limits::too_many_cells());
                }
                Step::Close("si") => {
                    text.push_str(&unescape(&runs.text));
                    bounds.push(text.len());
                    runs.text.clear();
                }
                _ => runs.follow(&step),
            }
            Ok(())
        })?;
        Ok(Strings { text, bounds })
    }

    pub fn get(&self, index: usize) -> Option<&str> {
        let &[start, end] = self.bounds.get(index..)?.first_chunk()?;
        self.text.get(start..end)
    }
}

/// Gathers the text of a string's runs, without the reading aids that Japanese text carries.
#[derive(Default)]
pub struct Runs {
    pub text: String,
    in_text: bool,
    in_reading_aid: bool,
}

impl Runs {
    pub fn follow(&mut self, step: &Step) {
        match step {
            Step::Open("t", _) => self.in_text = true,
            Step::Close("t") => self.in_text = false,
            Step::Open("rPh", _) => self.in_reading_aid = true,
            Step::Close("rPh") => self.in_reading_aid = false,
            Step::Text(text) if self.in_text && !self.in_reading_aid => self.text.push_str(text),
            _ => {}
        }
    }
}

/// Undoes the `_x000D_` form, in which a workbook writes characters that XML cannot hold.
pub fn unescape(text: &str) -> Cow<'_, str> {
    if !text.contains("_x") {
        return Cow::Borrowed(text);
    }
    let escaped = |rest: &str| {
        let digits = rest.get(..7)?.strip_prefix("_x")?.strip_suffix('_')?;
        let is_hex = digits.bytes().all(|digit| digit.is_ascii_hexdigit());
        u16::from_str_radix(digits, 16).ok().filter(|_| is_hex)
    };
    // Units, because an emoji is escaped as the two halves of its UTF-16.
    let mut units = Vec::new();
    let mut rest = text;
    while let Some(c) = rest.chars().next() {
        if let Some(unit) = escaped(rest) {
            units.push(unit);
            rest = &rest[7..];
        } else {
            units.extend_from_slice(c.encode_utf16(&mut [0; 2]));
            rest = &rest[c.len_utf8()..];
        }
    }
    Cow::Owned(String::from_utf16_lossy(&units))
}
