//! Turns a grid into a table. Every row is checked before any is built, so a refusal is cheap.

use super::grid::{Filled, Grid, Kind, Line};
use super::number::Decimals;
use super::problem::{self, letters, quoted};
use super::{Cell, Column, Options, Problem, Row, Table};
use super::{count, dialect, header, limits, totals, words};

/// `separator` is what the text was split at, and None for a workbook.
pub fn build(
    mut grid: Grid,
    separator: Option<u8>,
    options: &Options,
) -> Result<Table, Vec<Problem>> {
    let mut problems = std::mem::take(&mut grid.problems);
    let lines = grid.lines();
    let (titles, rest) = lines.split_at(header::find(&lines, options));
    // A row that could not be read may have been the header.
    let top = rest.first().map_or(usize::MAX, |header| header.number);
    if problems.iter().any(|problem| problem.line < Some(top)) {
        return Err(problem::in_order(problems));
    }
    let Some((&header, mut rows)) = rest.split_first() else {
        return Err(Problem::new("the list is empty").hint(SHAPE).into());
    };
    if rows.len() > limits::PIECES {
        return Err(limits::too_many_rows().into());
    }
    let mut columns = header::columns(header, rows)?;
    if rows.len() * columns.len() > limits::CELLS {
        return Err(limits::too_many_cells().into());
    }
    header::expect_names(header, rows, options)?;
    if rows.is_empty() && problems.is_empty() {
        let message = format!("the list has no cards below its header in row {top}");
        problems.push(Problem::new(message).hint(SHAPE).at(top, 1));
    }
    problems.extend(header::duplicates(&columns, top));
    problems.extend(broken_formulas(header));
    let copies = count::find(&columns, options.count_column, top)
        .unwrap_or_else(|problem| {
            problems.push(problem);
            None
        })
        .map(|index| columns.remove(index));

    let decimals = Decimals::of(rows, separator);
    let mut skipped_rows: Vec<usize> = titles.iter().map(|title| title.number).collect();
    if totals::is_last(rows, copies.as_ref().map(|column| column.number), decimals) {
        skipped_rows.extend(rows.split_off_last().map(|totals| totals.number));
    }

    let mut counts = Vec::with_capacity(rows.len());
    let earlier = problems.len();
    for &row in rows {
        if problems.len() - earlier > limits::PROBLEMS {
            break;
        }
        problems.extend(broken_formulas(row));
        // In a row that is too long, the copies may have slid into another column.
        let count = expect_within(header, row, separator).and_then(|()| copies_of(row, &copies));
        match count {
            Ok(count) => counts.push(count),
            Err(problem) => problems.push(problem),
        }
    }
    if !problems.is_empty() {
        return Err(problem::in_order(problems));
    }

    let rows = rows.iter().zip(counts).map(|(&row, count)| Row {
        line: row.number,
        count,
        cells: cells(row, &columns, decimals),
    });
    Ok(Table {
        rows: rows.collect(),
        columns,
        count_column: copies.map(|column| column.label),
        sheet: None,
        other_sheets: Vec::new(),
        skipped_rows,
        doubtful_header: (header::usual_names(header, options) == 0).then_some(top),
    })
}

const SHAPE: &str = "A list has a row that names its columns, and then a row for each card.";

fn copies_of(row: Line, column: &Option<Column>) -> Result<u64, Problem> {
    let Some(column) = column else { return Ok(1) };
    match row.cell(column.number) {
        Some(cell) if !is_broken(cell) => count::read(cell, row.number, column),
        _ => Ok(1),
    }
}

fn cells(row: Line, columns: &[Column], decimals: Decimals) -> Vec<Cell> {
    let cell = |column: &Column| match row.cell(column.number) {
        Some(cell) => Cell { text: words::tidy(&cell.text), number: decimals.value(cell) },
        None => Cell::default(),
    };
    columns.iter().map(cell).collect()
}

fn expect_within(header: Line, row: Line, separator: Option<u8>) -> Result<(), Problem> {
    let last = header.last_column();
    let Some(extra) = row.cells.iter().find(|cell| cell.column > last) else {
        return Ok(());
    };
    let column = letters(extra.column);
    let message = format!(
        "row {} is longer than the header in row {}: {} is in column {column}, which has no name",
        row.number,
        header.number,
        quoted(&extra.text),
    );
    let hint = match separator.map(dialect::name) {
        Some(separator) => format!(
            "If a cell has a {separator} in it, put the whole cell in double quotes. Otherwise \
             give column {column} a name, or empty it."
        ),
        None => format!("Give column {column} a name, or empty it."),
    };
    Err(Problem::new(message).hint(hint).at(row.number, extra.column))
}

fn is_broken(cell: &Filled) -> bool {
    matches!(cell.kind, Kind::Error | Kind::Uncalculated)
}

fn broken_formulas(row: Line<'_>) -> impl Iterator<Item = Problem> {
    let broken = row.cells.iter().filter(|cell| is_broken(cell));
    broken.take(limits::PROBLEMS + 1).map(move |cell| {
        let place = format!("row {0}, cell {1}{0}", row.number, letters(cell.column));
        let problem = if cell.kind == Kind::Error {
            Problem::new(format!("{place}, shows the error {}", quoted(&cell.text)))
                .hint("Mend the formula, or type the value in its place.")
        } else {
            Problem::new(format!("{place}, has a formula with no stored value")).hint(
                "Open the workbook in a spreadsheet program and save it, to store the values.",
            )
        };
        problem.at(row.number, cell.column)
    })
}
