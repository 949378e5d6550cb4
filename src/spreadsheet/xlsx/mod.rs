//! Reads one sheet of an Excel workbook, with each cell as the sheet shows it.
//!
//! Only the parts that the sheet needs are unpacked, and their XML is read as a stream, so the
//! cost follows the filled cells and not the sheet's extent.

mod formats;
mod package;
mod sheet;
mod strings;
#[cfg(test)]
mod tests;
mod workbook;
mod xml;

use super::problem::{listed, quoted};
use super::{Options, Problem, Table, table};
use formats::Formats;
use package::Package;
use strings::Strings;
use workbook::Workbook;

pub fn read(bytes: &[u8], options: &Options) -> Result<Table, Vec<Problem>> {
    let mut package = Package::open(bytes)?;
    let workbook = Workbook::read(&mut package)?;
    let chosen = workbook.sheet(options.sheet)?;
    let others: Vec<&str> = (workbook.sheets.iter())
        .filter(|sheet| sheet.is_visible && sheet.name != chosen.name)
        .map(|sheet| &*sheet.name)
        .collect();

    let strings = Strings::read(&package.optional(workbook.strings.as_deref())?)?;
    let styles = package.optional(workbook.styles.as_deref())?;
    let mut formats = Formats::read(&styles, workbook.counts_from_1904)?;
    let grid = sheet::read(&package.part(&chosen.path)?, &strings, &mut formats)?;

    let table = match grid.height() {
        0 => Err(Problem::new(format!("the sheet {} is empty", quoted(&chosen.name))).into()),
        _ => table::build(grid, None, options),
    };
    match table {
        Ok(table) => Ok(Table {
            sheet: Some(chosen.name.clone()),
            other_sheets: others.into_iter().map(String::from).collect(),
            ..table
        }),
        Err(mut problems) => {
            // The first sheet may be a page of notes, and not the list at all.
            if let (Some(first), None, [_, ..]) = (problems.first_mut(), options.sheet, &*others) {
                let which = format!(
                    "This is the sheet {}. If the cards are on another, name it: {}.",
                    quoted(&chosen.name),
                    listed(&others)
                );
                let hints: Vec<String> = first.hint.take().into_iter().chain([which]).collect();
                first.hint = Some(hints.join(" "));
            }
            Err(problems)
        }
    }
}

fn damaged(cause: &str) -> Problem {
    Problem::new(format!("the workbook is damaged: {cause}"))
        .hint("Open it in a spreadsheet program and save it again, or download it again.")
}
