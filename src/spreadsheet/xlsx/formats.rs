//! Shows a stored number in its cell's format: decimals, percent, currency, padding or a date.
//!
//! A workbook does not record the region of its author. So numbers get a decimal point, months
//! their English names, and the region's own short date is written as 2031-12-24.

use std::collections::HashMap;
use std::panic::catch_unwind;

use ssfmt::{DateSystem, FormatOptions, NumberFormat};

use super::super::grid::Kind;
use super::super::{Problem, limits};
use super::xml::{self, Step};

/// Excel's own bound on the length of a format.
const LONGEST_CODE: usize = 255;
/// 31 December 9999, the last day that a sheet can show.
const LAST_DAY: f64 = 2_958_465.0;

pub struct Formats {
    /// The format id of each cell style.
    styles: Vec<u32>,
    codes: HashMap<u32, String>,
    /// The formats met so far. None is General.
    parsed: HashMap<u32, Option<NumberFormat>>,
    /// What each format gave for each value, since a column repeats a few.
    shown: HashMap<(u32, u64), (String, Kind)>,
    options: FormatOptions,
}

impl Formats {
    pub fn read(xml: &str, counts_from_1904: bool) -> Result<Formats, Problem> {
        let (mut styles, mut codes) = (Vec::new(), HashMap::new());
        let (mut in_styles, mut in_codes) = (false, false);
        xml::walk(xml, |step| {
            match step {
                Step::Open("cellXfs", _) => in_styles = true,
                Step::Close("cellXfs") => in_styles = false,
                Step::Open("numFmts", _) => in_codes = true,
                Step::Close("numFmts") => in_codes = false,
                Step::Open("xf", tag) if in_styles => {
                    let [id] = tag.get(["numFmtId"]);
                    styles.push(id.and_then(|id| id.parse().ok()).unwrap_or(0));
                }
                Step::Open("numFmt", tag) if in_codes => {
                    if let [Some(id), Some(code)] = tag.get(["numFmtId", "formatCode"])
                        && let Ok(id) = id.parse()
                        && code.chars().count() <= LONGEST_CODE
                    {
                        codes.insert(id, code.into_owned());
                    }
                }
                _ => {}
            }
            match (styles.len() > limits::STYLES, codes.len() > limits::FORMATS) {
                (true, _) => Err(limits::too_intricate("100,000 cell styles")),
                (_, true) => Err(limits::too_intricate("5,000 number formats")),
                _ => Ok(()),
            }
        })?;
        let date_system = match counts_from_1904 {
            true => DateSystem::Date1904,
            false => DateSystem::Date1900,
        };
        Ok(Formats {
            styles,
            codes,
            parsed: HashMap::new(),
            shown: HashMap::new(),
            options: FormatOptions { date_system, ..FormatOptions::default() },
        })
    }

    /// The text that a cell of this style shows for `value`.
    pub fn show(&mut self, value: f64, style: usize) -> (String, Kind) {
        let id = self.styles.get(style).copied().unwrap_or(0);
        let format = self.parsed.entry(id).or_insert_with(|| {
            let code = self.codes.get(&id).map(String::as_str).or(built_in(id))?;
            parse(code)
        });
        let Some(format) = format else {
            return (general(value), Kind::Number(value));
        };
        let shown = self.shown.entry((id, value.to_bits())).or_insert_with(|| {
            apply(format, value, &self.options)
                .unwrap_or_else(|| (general(value), Kind::Number(value)))
        });
        shown.clone()
    }

    /// How many different numbers have been put through a format.
    pub fn applied(&self) -> usize {
        self.shown.len()
    }
}

/// None for a code that means General, and for one that no sheet could hold.
fn parse(code: &str) -> Option<NumberFormat> {
    let after_colour = code.split_once(']').map_or(code, |(_, rest)| rest);
    if code == "@" || after_colour.trim().eq_ignore_ascii_case("general") {
        return None;
    }
    let format = catch_unwind(|| NumberFormat::parse(code)).ok()?.ok()?;
    // A time has three decimals at most, and many more overflow in the formatter.
    let is_too_fine = format.is_date_format() && code.contains(".0000");
    (!is_too_fine).then_some(format)
}

/// None if the format cannot show the value.
fn apply(format: &NumberFormat, value: f64, options: &FormatOptions) -> Option<(String, Kind)> {
    let (kind, fits) = match format.is_date_format() {
        true => (Kind::Date, (0.0..=LAST_DAY).contains(&value)),
        false => (Kind::Number(value), value.abs() < 1e15),
    };
    // Formats come from the file, so a fault in applying one must not end the program.
    let text = fits.then(|| catch_unwind(|| format.try_format(past_half(value), options)))?;
    Some((text.ok()?.ok()?, kind))
}

/// A sheet rounds 1.005 as the decimal that was typed, though the stored binary is just below it.
fn past_half(value: f64) -> f64 {
    match value.fract() == 0.0 {
        true => value,
        false => value * (1.0 + 2.0 * f64::EPSILON),
    }
}

/// The formats that a workbook names by id alone.
fn built_in(id: u32) -> Option<&'static str> {
    match id {
        5 | 6 | 42 => Some("\"$\"#,##0;(\"$\"#,##0)"),
        7 | 8 | 44 => Some("\"$\"#,##0.00;(\"$\"#,##0.00)"),
        14 | 27..=31 | 36 | 50..=58 => Some("yyyy-mm-dd"),
        22 => Some("yyyy-mm-dd h:mm"),
        32..=35 => Some("h:mm:ss"),
        41 => Some("#,##0;(#,##0)"),
        43 => Some("#,##0.00;(#,##0.00)"),
        47 => Some("mm:ss.0"),
        _ => ssfmt::format_code_from_id(id),
    }
}

/// The General format: whole numbers in full, and others to ten digits, which hides the noise of
/// binary arithmetic.
fn general(value: f64) -> String {
    let size = value.abs();
    if value.fract() == 0.0 && size < 1e15 {
        (value as i64).to_string()
    } else if (1e-9..1e15).contains(&size) {
        let shortest = value.to_string();
        if shortest.len() <= 11 {
            return shortest;
        }
        let decimals = 9usize.saturating_sub(size.log10().max(0.0) as usize);
        let text = format!("{value:.decimals$}");
        match decimals {
            0 => text,
            _ => text.trim_end_matches('0').trim_end_matches('.').to_owned(),
        }
    } else {
        ssfmt::format_default(value, "General").unwrap_or_else(|_| format!("{value:E}"))
    }
}
