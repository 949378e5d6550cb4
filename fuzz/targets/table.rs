//! Any bytes give problems, or a table that keeps its guarantees.

#![no_main]

use std::collections::HashSet;

use deckle_fuzz::spreadsheet::{Format, Options, read};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for format in [Format::Csv, Format::Tsv] {
        match read(bytes, format, &Options::default()) {
            Err(problems) => assert!(!problems.is_empty()),
            Ok(table) => {
                let names: HashSet<&str> =
                    table.columns.iter().map(|column| &*column.name).collect();
                assert!(
                    names.len() == table.columns.len()
                        && !names.contains("")
                        && !names.contains("count")
                );
                assert!(!table.rows.is_empty());
                assert!(table.rows.iter().all(|row| row.cells.len() == names.len()));
            }
        }
    }
});
