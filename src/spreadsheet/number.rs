//! Decides which cells are plain numbers, and what they compare as.
//!
//! `1,234` is read by how the rest of the file writes its decimals, and is text where nothing
//! tells. A cell's text is never changed.

use super::grid::{Filled, Kind, Line};

/// From here on, an `f64` cannot tell neighbouring integers apart.
const EXACT: f64 = (1u64 << 53) as f64;

/// How a file writes decimals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decimals {
    Point,
    Comma,
    /// Nothing shows it, and a point is the usual way.
    LikelyPoint,
    /// Nothing shows it, but semicolons between the cells suggest a comma.
    Unknown,
}

impl Decimals {
    /// Judges by the cells that can be read in one way only.
    pub fn of(rows: &[Line], separator: Option<u8>) -> Decimals {
        let (mut points, mut commas) = (0usize, 0usize);
        let cells = rows.iter().flat_map(|row| row.cells);
        for cell in cells.filter(|cell| cell.kind == Kind::Typed && has_mark(&cell.text)) {
            match (parse(&cell.text, '.'), parse(&cell.text, ',')) {
                (Some(_), None) => points += 1,
                (None, Some(_)) => commas += 1,
                // Beside `1,2,3`, the cell `1,2` is a list too.
                (None, None) if cell.text.matches(',').count() > 1 => points += 1,
                _ => {}
            }
        }
        match (points, commas, separator == Some(b';')) {
            (0, 0, true) => Decimals::Unknown,
            (0, 0, false) => Decimals::LikelyPoint,
            (_, 1.., true) => Decimals::Comma,
            _ if commas > points => Decimals::Comma,
            _ => Decimals::Point,
        }
    }

    /// What the cell compares as.
    pub fn value(self, cell: &Filled) -> Option<f64> {
        let text = &*cell.text;
        match cell.kind {
            _ if text.starts_with(|c: char| c.is_ascii_alphabetic()) => None,
            // The shown figure, so that a rule sees what the card prints.
            Kind::Number(_) => parse(text, '.'),
            Kind::Typed if self == Decimals::Point || !has_mark(text) => parse(text, '.'),
            Kind::Typed => match (parse(text, '.'), parse(text, ','), self) {
                (point, comma, Decimals::Comma) => comma.or(point),
                (point, _, Decimals::LikelyPoint) if !text.contains(',') => point,
                (point, comma, _) => point.filter(|_| point == comma),
            },
            Kind::Date | Kind::Error | Kind::Uncalculated => None,
        }
    }
}

/// Whether the text is a numeral with a point or a comma in it.
fn has_mark(text: &str) -> bool {
    text.len() > 2 && is_numeral(text) && text.contains(['.', ','])
}

fn is_space(c: char) -> bool {
    matches!(c, '\u{a0}' | '\u{202f}')
}

/// Whether the text is made only of what numbers are made of.
pub fn is_numeral(text: &str) -> bool {
    let digits = text.strip_prefix(['-', '−']).unwrap_or(text);
    let is_part = |c: char| c.is_ascii_digit() || c == '.' || c == ',' || is_space(c);
    text.len() <= 40
        && digits.starts_with(|c: char| c.is_ascii_digit())
        && digits.chars().all(is_part)
}

/// Reads a number whose decimal mark is `mark`, and whose thousands may be grouped by the other.
pub fn parse(text: &str, mark: char) -> Option<f64> {
    // Most numbers on cards are small and whole.
    if let [b'1'..=b'9', ..] | [b'0'] = text.as_bytes()
        && let Ok(small) = text.parse::<u32>()
    {
        return Some(small.into());
    }
    if text.starts_with(|c| matches!(c, '０'..='９')) && text.len() <= 60 {
        // Full-width digits, as a Chinese or Japanese keyboard types them.
        let narrow = |c| match c {
            '，'..='９' => char::from((u32::from(c) - 0xFEE0) as u8),
            _ => c,
        };
        return parse(&text.chars().map(narrow).collect::<String>(), mark);
    }
    if !is_numeral(text) {
        return None;
    }
    let digits = text.trim_start_matches(['-', '−']);
    let (whole, fraction) = digits.split_once(mark).unwrap_or((digits, "0"));
    let mut groups = whole.split(|c: char| !c.is_ascii_digit());
    let first = groups.next()?;
    let is_grouped = first.len() < whole.len();
    let is_plain = (whole == "0" || !whole.starts_with('0'))
        && (!is_grouped || first.len() <= 3 && groups.all(|group| group.len() == 3))
        && !fraction.is_empty()
        && fraction.bytes().all(|byte| byte.is_ascii_digit());
    if !is_plain {
        return None;
    }
    let size: f64 = if is_grouped || digits.contains(',') {
        let whole: String = whole.chars().filter(char::is_ascii_digit).collect();
        format!("{whole}.{fraction}").parse().ok()?
    } else {
        digits.parse().ok()?
    };
    let is_negative = digits.len() < text.len() && size != 0.0;
    (size < EXACT).then_some(if is_negative { -size } else { size })
}
