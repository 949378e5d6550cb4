//! `print-all.pdf`: the whole game in one file, behind a page that says what to do with it.

use indexmap::IndexMap;

use super::Proof;
use super::run::copies;
use crate::art::Art;
use crate::diag::{Report, Result, plural};
use crate::expr::{self, Nested, Value};
use crate::frame::Frame;
use crate::game::Reference;
use crate::geom::Rect;
use crate::impose::{self, Paper, Press};
use crate::layout::Stationery;
use crate::piece::{Outline, Page, Side, Stack};
use crate::print::{Layout, Print};

/// One sentence, for the cover and for the terminal.
pub fn how_to_print(print: &Print, two_sided: bool) -> String {
    let start =
        format!("Print on {} at 100% (actual size, not \"fit to page\")", print.paper_name());
    let edge = print.flip.name();
    match print.layout {
        Layout::Fold => {
            format!("{start}, on one side. Fold each page on its dashed line, glue, then cut.")
        }
        Layout::Backs => {
            format!(
                "{start}, on the printed pages of each deck's own file, turned over on their {edge} edge."
            )
        }
        _ if two_sided => format!("{start}, two-sided, flipping on the {edge} edge."),
        _ => format!("{start}, on one side."),
    }
}

/// A line of the cover's list.
struct Part {
    title: String,
    what: String,
    /// From 0.
    first: usize,
    last: usize,
}

pub fn pages(proof: &Proof, stacks: &[&Stack], art: &Art) -> Result<Vec<Page>> {
    let Proof { game, print, .. } = proof;
    let two_sided = print.layout == Layout::Duplex;
    let blank = || Page::from(Frame { size: print.paper, items: Vec::new() });
    let one_sided = |page: Page| [Some(page), two_sided.then(blank)].into_iter().flatten();
    let leaves = impose::leaves(stacks, print, Paper::Upright)?;
    let mut press = Press::new(print, &game.title, art);
    let sides = press.sides(&leaves, two_sided);

    // What follows the pieces comes first, since their footers give the number of the last page.
    // `pages` starts with a place for the cover, which is drawn last, when the list is known.
    let mut pages: Vec<Page> = one_sided(blank()).collect();
    let (mut rest, mut later) = (Vec::new(), Vec::new());
    let mut add = |title: &str, what: String, added: Vec<Page>| {
        let first = pages.len() + sides.len() + rest.len();
        let last = first + added.iter().rposition(|page| !page.frame.items.is_empty()).unwrap_or(0);
        later.extend((!added.is_empty()).then(|| Part {
            title: title.to_owned(),
            what,
            first,
            last,
        }));
        rest.extend(added);
    };
    if let Some(book) = &proof.book {
        let sheets = if two_sided {
            impose::booklet(&book.frames(), print, Paper::Upright)
        } else {
            impose::two_up(&book.frames(), print)
        };
        add("Rulebook", plural(book.pages.len(), "page"), sheets);
    }
    for (sheet, frames) in game.sheets.iter().zip(&proof.sheets) {
        add(
            &sheet.title,
            plural(sheet.copies, "copy"),
            copies(frames, sheet.copies)
                .into_iter()
                .map(impose::upright)
                .flat_map(one_sided)
                .collect(),
        );
    }
    let ends_blank = rest.last().map_or_else(
        || two_sided && leaves.last().is_some_and(|leaf| !leaf.has_back()),
        |page: &Page| page.frame.items.is_empty(),
    );
    let total = pages.len() + sides.len() + rest.len() - usize::from(ends_blank);

    let mut parts = IndexMap::<&str, Part>::new();
    for (leaf, side) in &sides {
        let number = pages.len();
        for stack in leaf
            .slots()
            .filter(|slot| *side == Side::Front || slot.piece.back.is_some())
            .map(|slot| slot.stack)
        {
            let what = || format!("{}, {}", plural(stack.total(), "piece"), stack.size);
            parts
                .entry(&stack.id)
                .or_insert_with(|| Part {
                    title: stack.title.clone(),
                    what: what(),
                    first: number,
                    last: number,
                })
                .last = number;
        }
        pages.push(press.page(leaf, *side, (number + 1, total))?);
    }
    pages.extend(rest);
    pages.truncate(total);
    let parts: Vec<Part> = parts.into_values().chain(later).collect();
    parts.iter().for_each(|part| pages[part.first].bookmarks.push(part.title.clone()));

    let steps = steps(proof, stacks, leaves.iter().any(|leaf| leaf.tile.is_some()));
    pages[0] = Page {
        bookmarks: vec!["How to print".to_owned()],
        ..cover(proof, &parts, steps, art)?.into()
    };
    Ok(pages)
}

fn steps(proof: &Proof, stacks: &[&Stack], has_tiles: bool) -> Vec<String> {
    let two_sided = proof.print.layout == Layout::Duplex;
    let any = |test: fn(&Stack) -> bool| stacks.iter().any(|stack| test(stack));
    let print = how_to_print(&proof.print, two_sided)
        + if two_sided {
            " The empty pages keep each back behind its front: leave them in."
        } else {
            ""
        };
    let steps = [
        (true, print.as_str()),
        (
            proof.print.layout == Layout::Fronts && any(Stack::has_backs),
            "This file has no backs. To add them by hand, print each deck's own file, then the one that --layout backs writes.",
        ),
        (
            true,
            "Measure the ruler at the foot of this page. If it is not 50 mm long, the printer has scaled the page.",
        ),
        (
            any(|stack| stack.outline == Outline::Rect),
            "Cut from the front, from mark to mark. Paper of 200 g/m² or more shuffles best; thin paper works in a sleeve with a spare card behind it.",
        ),
        (
            any(|stack| stack.cut_lines),
            "Cut tokens along their outlines. Glue the page to cardboard first for thick ones.",
        ),
        (
            any(Stack::has_folds),
            "On folded pieces, cut the solid lines and fold the dashed ones. Score a fold first with an empty pen.",
        ),
        (
            any(|stack| stack.is_box),
            "Fold a box with its print outside, and glue its narrow tab inside the far panel.",
        ),
        (
            has_tiles,
            "Trim each tile of a large piece round its picture. Glue it onto the pale strip that has its name, cross on cross. The small map shows where it goes.",
        ),
        (
            proof.book.is_some() && two_sided,
            "Fold the rulebook in half, with its cover outside. If it has several sheets, keep them in order, fold them together and staple the fold.",
        ),
    ];
    steps.into_iter().filter(|(applies, _)| *applies).map(|(_, step)| step.to_owned()).collect()
}

fn cover(proof: &Proof, parts: &[Part], steps: Vec<String>, art: &Art) -> Result<Frame> {
    let line = |Part { title, what, first, last }: &Part| {
        let pages = if first == last {
            (first + 1).to_string()
        } else {
            format!("{}–{}", first + 1, last + 1)
        };
        expr::table([
            ("title", title.as_str().into()),
            ("what", what.as_str().into()),
            ("pages", pages.into()),
        ])
    };
    let names = vec![
        ("parts", Value::from(parts.iter().map(line).collect::<Vec<_>>())),
        ("steps", steps.into()),
    ];
    let (game, mut report) = (&*proof.game, Report::default());
    let reference = Reference { name: "print-cover".to_owned(), span: game.span.clone() };
    let Some(cover) = Stationery::new(&reference, &["parts", "steps"], game, art, &mut report)
    else {
        return report.into_iter().next().map_or(Ok(Frame::default()), Err);
    };
    // On very small paper the list may be crowded, which is no reason to print nothing.
    let mut frame = cover.page(
        "print-all.pdf",
        &Nested { inner: &names, outer: game },
        proof.print.paper,
        art,
        &proof.options,
        &mut report,
    );
    Press::new(&proof.print, &game.title, art)
        .footer(&game.title, false, Rect::default(), &mut frame)
        .map(|()| frame)
}
