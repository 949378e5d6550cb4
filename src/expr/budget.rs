//! The bound on the work of one template, for one card, one sheet or one rulebook.
//!
//! Work is counted in steps, not seconds, so the same input passes or fails on every machine.

use std::cell::Cell;

use super::{Value, entries};
use crate::diag::{Diagnostic, Result};

/// A step is one pass of a loop, one layer, or 16 bytes stored or printed.
const STEPS: usize = 1_000_000;
/// The longest text that a template may make.
pub const TEXT: usize = 2 << 20;
/// The deepest that tables, lists, layers and templates may lie inside each other.
pub const NESTING: usize = 64;

thread_local! {
    /// `None` outside any template.
    static LEFT: Cell<Option<usize>> = const { Cell::new(None) };
}

/// Runs `work` on a budget of its own, unless it is part of a larger piece of work.
pub fn bounded<T>(work: impl FnOnce() -> T) -> T {
    bounded_for_cards(0, work)
}

/// Like [`bounded`], with a little more for each of the cards that the work makes or tests.
pub fn bounded_for_cards<T>(cards: usize, work: impl FnOnce() -> T) -> T {
    let outer = LEFT.get();
    if outer.is_some() {
        return work();
    }
    LEFT.set(Some(STEPS + 100 * cards));
    let result = work();
    LEFT.set(outer);
    result
}

pub fn spend(steps: usize) -> Result<()> {
    let left = LEFT.get().map(|left| left.saturating_sub(steps));
    LEFT.set(left);
    if left == Some(0) { Err(exhausted()) } else { Ok(()) }
}

pub(super) fn is_exhausted() -> bool {
    LEFT.get() == Some(0)
}

pub(super) fn exhausted() -> Diagnostic {
    let message = format!(
        "this is past the limit on the work of one template: 1,000,000 steps, or {} MB of text",
        TEXT >> 20
    );
    Diagnostic::error("limit", message)
        .hint("Look for a loop inside a loop, or a very large range or repeat.")
}

pub fn check_size(bytes: usize) -> Result<()> {
    if bytes > TEXT { spend(usize::MAX).and(Err(exhausted())) } else { Ok(()) }
}

pub fn too_deep(what: &str) -> Diagnostic {
    Diagnostic::error("limit", format!("{what} past the limit of {NESTING} levels of nesting"))
}

/// Pays for keeping a value. Lists share their items, so each is paid for as often as it appears.
pub fn store(value: &Value) -> Result<()> {
    fn walk(value: &Value, depth: usize) -> Result<()> {
        if depth > NESTING {
            return spend(usize::MAX).and(Err(too_deep("this value is")));
        }
        let bytes = value.as_str().map_or(0, str::len);
        check_size(bytes * 2)?;
        spend(1 + bytes / 16)?;
        let items = value.as_array().into_iter().flatten();
        let fields = value.as_map().into_iter().flat_map(entries).map(|(_, field)| field);
        items.chain(fields).try_for_each(|inner| walk(inner, depth + 1))
    }
    walk(value, 0)
}
