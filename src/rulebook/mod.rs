//! The rulebook: `rules.md` through Tera to Markdown, to blocks, and from those to pages and to HTML.

mod calls;
mod figure;
mod fill;
mod html;
mod markdown;
mod pages;
mod table;
mod theme;
mod typeset;

use std::sync::Arc;

use crate::art::Art;
use crate::diag::{Report, Result};
use crate::frame::Frame;
use crate::game::{Game, Rulebook};
use crate::geom::Size;
use crate::layout::Options;
use crate::piece::{Page, Stack};

pub struct Book {
    /// In reading order, the cover first. Each is half a sheet of the paper.
    pub pages: Vec<Page>,
    /// The filled-in Markdown.
    pub markdown: String,
    blocks: Vec<markdown::Block>,
    theme: theme::Theme,
}

impl Book {
    /// `stacks` are the game's decks, for the pictures of cards.
    pub fn new(
        game: &Arc<Game>,
        rulebook: &Rulebook,
        stacks: &[Stack],
        paper: Size,
        (art, options): (&Art, &Options),
        report: &mut Report,
    ) -> Option<Self> {
        let filled = fill::fill(game, &rulebook.source, report);
        let mut blocks = markdown::parse(filled.as_ref()?, stacks, art, report);
        let filled = filled?;
        markdown::drop_title(&mut blocks, &game.title);
        let size = Size::new(paper.height / 2.0, paper.width);
        let binder = pages::Binder::new(game, rulebook, size, art, options, report)?;
        let pages = binder.pages(&blocks, &filled, stacks, report);
        Some(Self { pages, markdown: filled.for_readers(), blocks, theme: binder.theme })
    }

    pub fn frames(&self) -> Vec<Arc<Frame>> {
        self.pages.iter().map(|page| Arc::new(page.frame.clone())).collect()
    }

    /// One file that needs no other.
    pub fn html(&self, game: &Game, art: &Art) -> Result<String> {
        html::page(game, &self.blocks, &self.theme, art)
    }
}
