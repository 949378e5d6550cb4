//! CommonMark with tables, as blocks. Raw HTML is text, but for `<br>` and comments.

use std::iter::Peekable;
use std::ops::Range;

use pulldown_cmark::{Alignment, Event, OffsetIter, Options, Parser, Tag, TagEnd};

use super::calls::SCHEME;
use super::figure::Figure;
use super::fill::Filled;
use crate::art::Art;
use crate::color::Color;
use crate::diag::{Diagnostic, Report, Result, excerpt};
use crate::expr::budget;
use crate::game::Deck;
use crate::piece::Stack;
use crate::text::{Align, markup};
use crate::units;

pub enum Block {
    /// The highest level in the book is 1.
    Heading(usize, Text),
    Paragraph(Text),
    /// With the first number, if it is numbered.
    List(Option<u64>, Vec<Vec<Block>>),
    /// The first row is the heading.
    Table(Vec<Align>, Vec<Vec<Text>>),
    /// An example or a note, perhaps with a label.
    Aside(Option<String>, Vec<Block>),
    Code(Text),
    Figure(Figure),
    Rule,
    PageBreak,
}

#[derive(Default)]
pub struct Text {
    pub words: Vec<Words>,
    /// Its offset in the filled-in Markdown.
    pub at: usize,
}

#[derive(Clone, Default, PartialEq)]
pub struct Words {
    pub text: String,
    pub is_icon: bool,
    pub bold: bool,
    pub italic: bool,
    pub link: Option<String>,
}

impl Text {
    pub fn new(text: &str, at: usize) -> Self {
        Self { words: vec![Words { text: text.to_owned(), ..Words::default() }], at }
    }

    /// Without icons.
    pub fn plain(&self) -> String {
        self.words
            .iter()
            .filter(|words| !words.is_icon)
            .map(|words| &*words.text)
            .collect::<String>()
            .trim()
            .to_owned()
    }
}

pub fn parse(filled: &Filled, stacks: &[Stack], art: &Art, report: &mut Report) -> Vec<Block> {
    let events =
        Parser::new_ext(&filled.text, Options::ENABLE_TABLES).into_offset_iter().peekable();
    let blocks = Reader { events, filled, stacks, art, report }.blocks(0);
    report.keep(blocks).unwrap_or_default()
}

/// Takes out a first heading that only says what the cover does, and raises the rest to start at level 1.
pub fn drop_title(blocks: &mut Vec<Block>, title: &str) {
    if matches!(blocks.first(), Some(Block::Heading(1, text)) if text.plain().to_lowercase() == title.to_lowercase())
    {
        blocks.remove(0);
    }
    let top = blocks
        .iter()
        .filter_map(|block| if let Block::Heading(level, _) = block { Some(*level) } else { None })
        .min()
        .unwrap_or(1);
    for block in blocks {
        if let Block::Heading(level, _) = block {
            *level -= top - 1;
        }
    }
}

struct Reader<'a> {
    events: Peekable<OffsetIter<'a>>,
    filled: &'a Filled,
    stacks: &'a [Stack],
    art: &'a Art,
    report: &'a mut Report,
}

fn is_inline(event: &Event) -> bool {
    match event {
        Event::Start(tag) => {
            matches!(tag, Tag::Emphasis | Tag::Strong | Tag::Link { .. } | Tag::Image { .. })
        }
        Event::End(tag) => {
            matches!(tag, TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link | TagEnd::Image)
        }
        Event::Rule | Event::Html(_) => false,
        _ => true,
    }
}

impl Reader<'_> {
    /// Up to and including the end of what they are in.
    fn blocks(&mut self, depth: usize) -> Result<Vec<Block>> {
        let mut blocks = Vec::new();
        while let Some((event, range)) = self.events.peek() {
            let at = range.start;
            if depth > budget::NESTING {
                return Err(budget::too_deep("these lists or quotes are").at(&self.filled.span(at)));
            } else if is_inline(event) {
                blocks.extend(self.inlines());
                continue;
            }
            match self.events.next().map(|(event, _)| event) {
                Some(Event::Start(tag)) => self.block(tag, at, depth, &mut blocks)?,
                Some(Event::Rule) => blocks.push(Block::Rule),
                _ => break,
            }
        }
        Ok(blocks)
    }

    fn block(&mut self, tag: Tag, at: usize, depth: usize, blocks: &mut Vec<Block>) -> Result<()> {
        match tag {
            Tag::Heading { level, .. } => {
                let text = self.text(at);
                blocks.push(Block::Heading(level as usize, text));
            }
            Tag::BlockQuote(_) => {
                let mut inside = self.blocks(depth + 1)?;
                blocks.push(Block::Aside(take_label(&mut inside), inside));
            }
            Tag::List(first) => {
                let mut items = Vec::new();
                while let Some((Event::Start(_), _)) = self.events.next() {
                    items.push(self.blocks(depth + 1)?);
                }
                blocks.push(Block::List(first, items));
            }
            Tag::Table(alignments) => {
                let mut rows = Vec::new();
                while let Some((Event::Start(_), row)) = self.events.next() {
                    rows.push(self.cells(row));
                }
                let align = |alignment: &Alignment| match alignment {
                    Alignment::Center => Align::Center,
                    Alignment::Right => Align::Right,
                    Alignment::None | Alignment::Left => Align::Start,
                };
                blocks.push(Block::Table(alignments.iter().map(align).collect(), rows));
            }
            Tag::CodeBlock(_) => blocks.push(Block::Code(Text::new(self.raw().trim_end(), at))),
            Tag::HtmlBlock => {
                let html = self.raw();
                let (mut shown, mut rest) = (String::new(), html.as_str());
                while let Some((before, (comment, after))) = rest
                    .split_once("<!--")
                    .and_then(|(before, open)| Some((before, open.split_once("-->")?)))
                {
                    blocks.extend(
                        (comment.replace([' ', '-'], "") == "pagebreak")
                            .then_some(Block::PageBreak),
                    );
                    shown += before;
                    rest = after;
                }
                shown += rest;
                if !shown.trim().is_empty() && !is_line_break(shown.trim()) {
                    blocks.push(Block::Paragraph(Text::new(shown.trim(), at)));
                }
            }
            _ => blocks.extend(self.blocks(depth + 1)?),
        }
        Ok(())
    }

    /// The parser passes over cells beyond the heading's in silence.
    fn cells(&mut self, row: Range<usize>) -> Vec<Text> {
        let (mut cells, mut end) = (Vec::new(), row.start);
        while let Some((Event::Start(_), cell)) = self.events.next() {
            cells.push(self.text(cell.start));
            end = cell.end;
        }
        let rest = self.filled.text.get(end..row.end).unwrap_or_default();
        let extra = rest.trim_matches(|c: char| c == '|' || c.is_whitespace());
        if !extra.is_empty() {
            let message = format!(
                "this row has more cells than the table's heading, so \"{}\" would be left out",
                excerpt(extra, 60)
            );
            let error = Diagnostic::error("rulebook", message).at(&self.filled.span(end));
            self.report.push(error.hint("Add a column to the heading. A bar in a cell is \\|."));
        }
        cells
    }

    fn raw(&mut self) -> String {
        let mut raw = String::new();
        while let Some((Event::Text(text) | Event::Html(text), _)) = self.events.next() {
            raw.push_str(&text);
        }
        raw
    }

    /// The text of a heading or a cell, where a picture has no room.
    fn text(&mut self, at: usize) -> Text {
        let mut text = Text { words: Vec::new(), at };
        for block in self.inlines() {
            if let Block::Paragraph(part) = block {
                text.words.extend(part.words);
            } else {
                let error =
                    Diagnostic::error("rulebook", "a picture cannot be in a heading or a table")
                        .at(&self.filled.span(at));
                self.report.push(error.hint("Give it a paragraph of its own, or use an :icon:."));
            }
        }
        self.events.next();
        text
    }

    /// Paragraphs, and the pictures that part them.
    fn inlines(&mut self) -> Vec<Block> {
        let (mut blocks, mut text) = (Vec::new(), Text::default());
        let (mut bold, mut italic, mut link) = (0, 0, None);
        while let Some((event, range)) = self.events.next_if(|(event, _)| is_inline(event)) {
            if text.words.is_empty() {
                text.at = range.start;
            }
            let is_escaped = self.filled.text[..range.start].ends_with('\\');
            let added = match event {
                Event::Text(words) if is_escaped && words.starts_with(':') => format!("\\{words}"),
                Event::InlineHtml(html) if is_line_break(&html) => "\n".to_owned(),
                Event::InlineHtml(html) if html.starts_with("<!--") => continue,
                Event::Text(words) | Event::InlineHtml(words) => words.to_string(),
                Event::Code(code) => code.replace(':', "\\:"),
                Event::SoftBreak => " ".to_owned(),
                Event::HardBreak => "\n".to_owned(),
                Event::Start(Tag::Image { dest_url, title, .. }) => {
                    blocks.extend(paragraph(std::mem::take(&mut text)));
                    blocks.extend(self.figure(&dest_url, &title, range.start).map(Block::Figure));
                    continue;
                }
                other => {
                    match other {
                        Event::Start(Tag::Strong) => bold += 1,
                        Event::End(TagEnd::Strong) => bold -= 1,
                        Event::Start(Tag::Emphasis) => italic += 1,
                        Event::End(TagEnd::Emphasis) => italic -= 1,
                        Event::Start(Tag::Link { dest_url, .. }) => {
                            link = Some(dest_url.to_string())
                        }
                        _ => link = None,
                    }
                    continue;
                }
            };
            match text.words.last_mut().filter(|last| {
                (last.bold, last.italic, &last.link) == (bold > 0, italic > 0, &link)
            }) {
                Some(last) => last.text.push_str(&added),
                None => text.words.push(Words {
                    text: added,
                    is_icon: false,
                    bold: bold > 0,
                    italic: italic > 0,
                    link: link.clone(),
                }),
            }
        }
        blocks.extend(paragraph(text));
        blocks
    }

    /// An image's title is its width, if it is a length.
    fn figure(&mut self, address: &str, title: &str, at: usize) -> Option<Figure> {
        let (mut description, mut open) = (String::new(), 1);
        while open > 0 {
            match self.events.next()?.0 {
                Event::Start(Tag::Image { .. }) => open += 1,
                Event::End(TagEnd::Image) => open -= 1,
                Event::Text(words) | Event::Code(words) => description.push_str(&words),
                _ => {}
            }
        }
        if let Some(shown) = address
            .strip_prefix(SCHEME)
            .and_then(|index| self.filled.shown.get(index.parse::<usize>().ok()?))
        {
            return Figure::of_cards(shown, self.stacks);
        }
        let picture = self
            .art
            .image(&address.replace("%20", " "), Color::BLACK)
            .map_err(|error| error.at(&self.filled.span(at)));
        Some(Figure::of_picture(
            &self.report.keep(picture)?,
            units::parse_mm(title).ok().filter(|width| *width >= 1.0),
            &description,
        ))
    }
}

fn is_line_break(html: &str) -> bool {
    html.replace([' ', '/'], "").eq_ignore_ascii_case("<br>")
}

/// With its icons found. `None` if it is blank.
fn paragraph(text: Text) -> Option<Block> {
    let with_icons = |words: &Words| -> Vec<Words> {
        let pieces = markup::parse(&words.text, false).into_iter();
        pieces
            .map(|piece| Words {
                text: piece.text.to_owned(),
                is_icon: piece.is_icon,
                link: words.link.clone(),
                ..*words
            })
            .collect()
    };
    let mut words: Vec<Words> = text.words.iter().flat_map(with_icons).collect();
    words.iter_mut().take(1).for_each(|first| first.text = first.text.trim_start().to_owned());
    words
        .iter()
        .any(|words| !words.text.trim().is_empty())
        .then_some(Block::Paragraph(Text { words, ..text }))
}

/// `[!EXAMPLE]` at the start of a quote is its label.
fn take_label(blocks: &mut Vec<Block>) -> Option<String> {
    let Some(Block::Paragraph(text)) = blocks.first_mut() else { return None };
    let first = text.words.first_mut()?;
    let (label, rest) = first.text.strip_prefix("[!")?.split_once(']')?;
    let label = Deck::label(&label.to_lowercase());
    first.text = rest.trim_start().to_owned();
    if text.words.iter().all(|words| words.text.is_empty()) {
        blocks.remove(0);
    }
    Some(label)
}
