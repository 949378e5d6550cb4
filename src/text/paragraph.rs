//! Styled text as a row of shaped words and icons, with the places where a line may end.

use std::rc::Rc;

use unicode_bidi::BidiInfo;
use unicode_linebreak::{BreakOpportunity, linebreaks};

use super::markup::Piece;
use super::shape::{self, Word};
use crate::art::{Art, Picture};
use crate::assets::Typeface;
use crate::color::Color;
use crate::diag::{Diagnostic, Result};

/// An icon's height, and the room on either side of it, in ems.
pub const ICON: f32 = 1.05;
pub const ICON_MARGIN: f32 = 0.05;
/// Stands for an icon while the breaks are found.
const OBJECT: char = '\u{fffc}';
const SOFT_HYPHEN: char = '\u{ad}';
/// The longest stretch that is shaped as one word, in bytes.
const LONGEST_WORD: usize = 400;

#[derive(Clone, Copy)]
pub struct Style<'a> {
    pub typeface: &'a Typeface,
    pub bold: bool,
    pub italic: bool,
    pub uppercase: bool,
    /// Extra room after each glyph, in ems.
    pub tracking: f32,
    /// Of the game's own icons, where they leave it open.
    pub color: Color,
    /// Words of at least so many letters may break anywhere.
    pub break_words: Option<usize>,
}

impl<'a> Style<'a> {
    pub fn plain(typeface: &'a Typeface, color: Color) -> Self {
        Self {
            typeface,
            bold: false,
            italic: false,
            uppercase: false,
            tracking: 0.0,
            color,
            break_words: None,
        }
    }
}

pub struct Paragraph {
    pub(super) atoms: Vec<Atom>,
    pub(super) tracking: f32,
    pub(super) right_to_left: bool,
    /// In ems.
    pub cap_height: f32,
}

pub(super) struct Atom {
    pub content: Content,
    /// In ems, with the spaces that end it.
    pub width: f32,
    pub space: f32,
    pub after: Break,
    /// Its bidirectional level: odd runs from right to left.
    pub level: u8,
}

pub(super) enum Content {
    Word(Rc<Word>),
    Icon(Picture),
    /// Shown only where the line ends after it.
    Hyphen(Rc<Word>),
    Nothing,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Break {
    Never,
    Allowed,
    Always,
}

impl Paragraph {
    pub fn new(pieces: &[Piece], style: Style, art: &Art) -> Result<Self> {
        let mut text = String::with_capacity(pieces.iter().map(|piece| piece.text.len() + 2).sum());
        let mut ends = Vec::with_capacity(pieces.len());
        for piece in pieces {
            match piece.text {
                _ if piece.is_icon => text.push(OBJECT),
                words if style.uppercase => text.push_str(&tidy(&words.to_uppercase())),
                words => text.push_str(&tidy(words)),
            }
            ends.push(text.len());
        }
        let bidi = (!text.is_ascii()).then(|| BidiInfo::new(&text, None)).filter(BidiInfo::has_rtl);
        let level = |at: usize| bidi.as_ref().map_or(0, |bidi| bidi.levels[at].number());
        let mut paragraph = Self {
            atoms: Vec::with_capacity(text.len() / 4 + 2),
            tracking: style.tracking,
            right_to_left: bidi.as_ref().is_some_and(|bidi| {
                bidi.paragraphs.first().is_some_and(|first| first.level.is_rtl())
            }),
            cap_height: style.typeface.chain(style.bold, style.italic).first.font.cap_height,
        };

        let (mut start, mut piece) = (0, 0);
        for (end, opportunity) in linebreaks(&text) {
            while start < end {
                while ends[piece] <= start {
                    piece += 1;
                }
                let mut stop =
                    end.min(ends[piece]).min(text.ceil_char_boundary(start + LONGEST_WORD));
                if bidi.is_some() {
                    stop = (start..stop).find(|at| level(*at) != level(start)).unwrap_or(stop);
                }
                paragraph.push(&text[start..stop], &pieces[piece], level(start), style, art)?;
                start = stop;
            }
            if let Some(last) = paragraph.atoms.last_mut() {
                last.after = if opportunity == BreakOpportunity::Mandatory {
                    Break::Always
                } else {
                    Break::Allowed
                };
            }
        }
        Ok(paragraph)
    }

    fn push(
        &mut self,
        text: &str,
        piece: &Piece,
        level: u8,
        style: Style,
        art: &Art,
    ) -> Result<()> {
        let mut push = |content, width, space| {
            self.atoms.push(Atom { content, width, space, after: Break::Never, level })
        };
        if piece.is_icon {
            let icon = art
                .icon(piece.text, style.color)
                .map_err(|error| error.hint("To print the colons, write \\: for the first."))?;
            let width = ICON * icon.size().width / icon.size().height + 2.0 * ICON_MARGIN;
            push(Content::Icon(icon), width + style.tracking, 0.0);
            return Ok(());
        }
        let chain = style.typeface.chain(style.bold || piece.bold, style.italic != piece.italic);
        let shaped = |text: &str| shape::word(text, chain, level % 2 == 1).map_err(missing);
        let letters = text.trim_end_matches(['\n', SOFT_HYPHEN]);
        if style.break_words.is_some_and(|least| letters.trim_end().chars().count() >= least.max(2))
        {
            for (at, letter) in text.char_indices() {
                self.push(&text[at..at + letter.len_utf8()], piece, level, style, art)?;
                self.atoms
                    .iter_mut()
                    .rev()
                    .take(usize::from(at + letter.len_utf8() < text.len()))
                    .for_each(|last| last.after = Break::Allowed);
            }
            return Ok(());
        }
        let mut next = if letters.is_empty() { None } else { Some(shaped(letters)?) };
        if next.is_none() {
            push(Content::Nothing, 0.0, 0.0);
        }
        while let Some(word) = next {
            next = word.next.clone();
            let (width, space) = (
                word.width + style.tracking * word.glyphs.len() as f32,
                word.space + style.tracking * word.spaces as f32,
            );
            push(Content::Word(word), width, space);
        }
        if text.ends_with(SOFT_HYPHEN) {
            push(Content::Hyphen(shaped("-")?), 0.0, 0.0);
        }
        Ok(())
    }
}

/// One kind of line end, and spaces for tabs.
fn tidy(text: &str) -> std::borrow::Cow<'_, str> {
    const LINE_ENDS: [char; 6] = ['\r', '\u{b}', '\u{c}', '\u{85}', '\u{2028}', '\u{2029}'];
    if text.bytes().all(|byte| (b' '..=b'~').contains(&byte) || byte == b'\n') {
        return text.into();
    }
    text.replace("\r\n", "\n").replace(LINE_ENDS, "\n").replace('\t', " ").into()
}

fn missing(c: char) -> Diagnostic {
    let shown = if c.is_control() { String::new() } else { format!("\"{c}\" ") };
    Diagnostic::error(
        "missing-glyph",
        format!("no font has the character {shown}(U+{:04X})", u32::from(c)),
    )
    .hint("Put a one-colour font that has it in the game's fonts folder, or use an :icon: in its place; `deckle icons WORD` finds one.").blaming(c)
}
