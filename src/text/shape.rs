//! Words to glyphs.
//!
//! Text is always shaped one word at a time, with the space after it, so a word's glyphs depend on
//! nothing else and each is shaped once.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use harfrust::{Buffer, Direction, Feature, Script, ShapeOptions, ShapePlan, ShaperFont, Tag};
use rustc_hash::FxHashMap;

use crate::assets::{Chain, Font, Styled};
use crate::frame::{Cluster, Glyph};

/// Glyphs of one font, from left to right.
pub struct Word {
    pub font: Styled,
    pub glyphs: Vec<Glyph>,
    /// In ems, with the spaces that end it.
    pub width: f32,
    /// The width of those spaces, and how many glyphs they are.
    pub space: f32,
    pub spaces: usize,
    pub descends: bool,
    /// What follows in another font.
    pub next: Option<Rc<Word>>,
}

/// A chain with a direction, and a text. Most words fit in the key itself, where comparing them
/// reads no other memory.
#[derive(PartialEq, Eq, Hash)]
enum Key {
    Short(u32, [u64; 2]),
    Long(u32, Box<str>),
}

impl Key {
    fn new(text: &str, chain: &Chain, right_to_left: bool) -> Self {
        let style = 2 * chain.id as u32 + u32::from(right_to_left);
        if text.len() > 15 {
            return Self::Long(style, text.into());
        }
        let packed = text.bytes().fold(1, |packed: u128, byte| packed << 8 | u128::from(byte));
        Self::Short(style, [packed as u64, (packed >> 64) as u64])
    }
}

#[derive(Default)]
struct Shaper {
    words: FxHashMap<Key, Rc<Word>>,
    plans: Vec<(Arc<Font>, Option<Script>, Direction, ShapePlan)>,
    buffer: Buffer,
}

thread_local! {
    static SHAPER: RefCell<Shaper> = RefCell::default();
}

/// Bounds the cache's memory, in a preview that runs all day.
const MOST_WORDS: usize = 200_000;

/// The error is a character that no font of the chain has.
pub fn word(text: &str, chain: &Chain, right_to_left: bool) -> Result<Rc<Word>, char> {
    SHAPER.with_borrow_mut(|shaper| {
        let key = Key::new(text, chain, right_to_left);
        if let Some(word) = shaper.words.get(&key) {
            return Ok(word.clone());
        }
        if shaper.words.len() > MOST_WORDS || shaper.plans.len() > 200 {
            *shaper = Shaper::default();
        }
        let word = match shaper.shape(text, chain.first.clone(), right_to_left) {
            Ok(word) => Rc::new(word),
            Err(missing) => shaper.with_fallback(text, chain, right_to_left, missing)?,
        };
        shaper.words.insert(key, word.clone());
        Ok(word)
    })
}

/// Spaces, accents and joiners stay in the font of the letter before them.
fn follows(c: char) -> bool {
    use unicode_linebreak::BreakClass::{CombiningMark, Space, ZeroWidthJoiner};
    matches!(unicode_linebreak::break_property(c.into()), CombiningMark | Space | ZeroWidthJoiner)
}

impl Shaper {
    fn with_fallback(
        &mut self,
        text: &str,
        chain: &Chain,
        right_to_left: bool,
        missing: char,
    ) -> Result<Rc<Word>, char> {
        // A word of letters in one font looks better than a patchwork, and only then do they join.
        let all_letters = text.trim_end().chars().all(|c| c.is_alphabetic() || follows(c));
        if all_letters
            && let Some(word) =
                chain.fonts().skip(1).find_map(|font| self.shape(text, font, right_to_left).ok())
        {
            return Ok(Rc::new(word));
        }
        let mut starts: Vec<usize> = text
            .char_indices()
            .filter(|(at, c)| *at == 0 || !follows(*c))
            .map(|(at, _)| at)
            .collect();
        starts.push(text.len());
        let mut runs: Vec<(usize, usize, Styled)> = Vec::new();
        for letter in starts.windows(2) {
            let part = &text[letter[0]..letter[1]];
            let lacking = |shaper: &mut Self| {
                shaper.shape(part, chain.first.clone(), right_to_left).err().unwrap_or(missing)
            };
            let font = chain
                .fonts()
                .find(|font| self.shape(part, font.clone(), right_to_left).is_ok())
                .ok_or_else(|| lacking(self))?;
            match runs.last_mut() {
                Some((_, end, known)) if known.font == font.font => *end = letter[1],
                _ => runs.push((letter[0], letter[1], font)),
            }
        }
        let mut next = None;
        for (start, end, font) in runs.into_iter().rev() {
            next =
                Some(Rc::new(Word { next, ..self.shape(&text[start..end], font, right_to_left)? }));
        }
        next.ok_or(missing)
    }

    fn shape(&mut self, text: &str, styled: Styled, right_to_left: bool) -> Result<Word, char> {
        let (font, buffer) = (&styled.font, &mut self.buffer);
        let direction = if right_to_left { Direction::RightToLeft } else { Direction::LeftToRight };
        buffer.clear();
        buffer.push_str(text);
        buffer.set_direction(direction);
        buffer.guess_segment_properties();
        let script = buffer.script();
        // Numbers matter in play, and an old-style 1 or 0 is taken for a letter.
        let features = [Feature::new(Tag::new(b"lnum"), 1, ..)];
        let known = self
            .plans
            .iter()
            .position(|plan| plan.0 == *font && (plan.1, plan.2) == (script, direction));
        let plan = known.unwrap_or_else(|| {
            self.plans.push((
                font.clone(),
                script,
                direction,
                ShapePlan::new(&font.shaper, direction, script, None, &features),
            ));
            self.plans.len() - 1
        });
        let char_at = |at: usize| text[at..].chars().next().unwrap_or(' ');
        harfrust::shape(
            &ShaperFont::new(&font.shaper),
            buffer,
            ShapeOptions::new().features(&features).plan(Some(&self.plans[plan].3)),
        )
        .map_err(|_| char_at(0))?;

        let infos = buffer.glyph_infos();
        let letters = text.trim_end_matches(' ').len();
        let (mut width, mut space, mut spaces) = (0, 0, 0);
        let mut glyphs = Vec::with_capacity(infos.len());
        for (index, (info, position)) in infos.iter().zip(buffer.glyph_positions()).enumerate() {
            let start = info.cluster as usize;
            let is_unprintable = || {
                position.x_advance > 0
                    && !char_at(start).is_whitespace()
                    && font.glyphs().outline(info.glyph_id as u16).is_none()
            };
            if info.glyph_id == 0 || font.is_colored && is_unprintable() {
                return Err(text[start..]
                    .chars()
                    .find(|c| !font.glyphs().has(*c))
                    .unwrap_or(char_at(start)));
            }
            // A cluster's text goes with its first glyph, and ends where the next cluster starts.
            let later = if right_to_left {
                infos[..index].iter().rev().map(|info| info.cluster as usize).find(|at| *at > start)
            } else {
                infos[index..].iter().map(|info| info.cluster as usize).find(|at| *at > start)
            };
            let first = index == 0 || infos[index - 1].cluster != info.cluster;
            let short = |units: i32| units.clamp(i16::MIN.into(), i16::MAX.into()) as i16;
            glyphs.push(Glyph {
                id: info.glyph_id as u16,
                advance: short(position.x_advance),
                right: short(position.x_offset),
                up: short(position.y_offset),
                text: if first {
                    Cluster::new(&text[start..later.unwrap_or(text.len())])
                } else {
                    Cluster::NONE
                },
            });
            width += i64::from(position.x_advance);
            if start >= letters {
                (space, spaces) = (space + i64::from(position.x_advance), spaces + 1);
            }
        }
        let descends =
            text.contains(|c: char| "gjpqyQ,;()".contains(c) || !c.is_ascii() && c.is_alphabetic());
        let em = |units: i64| units as f32 / font.units_per_em;
        Ok(Word {
            glyphs,
            width: em(width),
            space: em(space),
            spaces,
            descends,
            next: None,
            font: styled,
        })
    }
}
