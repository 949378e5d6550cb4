//! Threads our filters through a Tera source: Tera has no hook for loops, assignments or output.
//!
//! No line is added or removed, and every place in the result maps back to the original.

use std::ops::Range;

use super::tokens::{Token, is_name, tags, tokens};

/// These could recurse or read other files.
const REFUSED: [&str; 4] = ["component", "include", "extends", "block"];

pub struct Rewritten {
    pub text: String,
    /// Where each copied stretch starts in `text`, and what it is in the original.
    copied: Vec<(usize, Range<usize>)>,
    /// Names with accents, which Tera cannot read: the stand-in, then the name.
    pub renamed: Vec<(String, String)>,
}

impl Rewritten {
    pub fn original(&self, at: usize) -> usize {
        let before = self.copied.partition_point(|(start, _)| *start <= at);
        self.copied[..before]
            .last()
            .map_or(0, |(start, range)| (range.start + at - start).min(range.end))
    }
}

struct Editor<'a> {
    source: &'a str,
    /// What to put in place of each range; most ranges are empty.
    edits: Vec<(Range<usize>, String)>,
    renamed: Vec<(String, String)>,
    /// What one pass of a loop costs.
    pass: usize,
}

/// An expression whose value is handed back through `_keep`.
pub fn expression(source: &str, inside: Range<usize>) -> Rewritten {
    let mut editor = Editor { source, edits: Vec::new(), renamed: Vec::new(), pass: 1 };
    editor.edits.push((0..inside.start, "{{ (".to_owned()));
    editor.inside(&tokens(source, inside.clone()));
    editor.edits.push((inside.end..source.len(), ") | _keep }}".to_owned()));
    editor.finish()
}

/// A text with tags. The error is the place of a tag that is not allowed.
pub fn template(source: &str) -> Result<Rewritten, Range<usize>> {
    let tags: Vec<_> =
        tags(source).into_iter().map(|tag| (tag.prints, tokens(source, tag.inside))).collect();
    // Captured text never reaches the bounded output, so a loop pays for all that it might capture.
    let captures = tags
        .iter()
        .any(|(_, words)| words.first().is_some_and(|w| matches!(w.text, "endset" | "endfilter")));
    let pass = if captures { 1 + source.len() / 64 } else { 1 };
    let mut editor = Editor { source, edits: Vec::new(), renamed: Vec::new(), pass };
    for (prints, words) in &tags {
        let Some(first) = words.first() else { continue };
        if *prints {
            // A bare name may be a number to print as it was typed.
            let name = if words.len() == 1 && is_name(first.text) { first.text } else { "" };
            editor.wrap(words, &format!("_print(at={}, name=\"{name}\")", first.start));
        } else if REFUSED.contains(&first.text) {
            return Err(first.range());
        } else if first.text.starts_with("set")
            && let Some(equals) = words.iter().position(|word| word.text == "=" && word.depth == 0)
        {
            editor.wrap(&words[equals + 1..], "_store");
        }
        editor.inside(words);
    }
    Ok(editor.finish())
}

impl Editor<'_> {
    fn wrap(&mut self, words: &[Token], filter: &str) {
        if let (Some(first), Some(last)) = (words.first(), words.last()) {
            self.edits.push((first.start..first.start, "(".to_owned()));
            self.edits.push((last.end()..last.end(), format!(") | {filter} ")));
        }
    }

    fn inside(&mut self, words: &[Token]) {
        for (index, word) in words.iter().enumerate() {
            let after_dot = index > 0 && words[index - 1].text == ".";
            if word.text == "for" && !after_dot {
                self.charge_loop(&words[index..]);
            } else if word.text == "decks"
                && !after_dot
                && self.source[word.end()..].starts_with('.')
            {
                // Tera would read `decks.cut-choose` as a subtraction.
                let id = super::deck_id_at(&self.source[word.end() + 1..]);
                if id.contains('-') {
                    self.edits.push((word.end()..word.end() + 1 + id.len(), format!("[\"{id}\"]")));
                }
            } else if is_name(word.text) && !word.text.is_ascii() {
                if after_dot {
                    self.edits
                        .push((words[index - 1].start..word.end(), format!("[\"{}\"]", word.text)));
                } else {
                    let stand_in: String =
                        word.text.chars().map(|c| format!("_{:x}", u32::from(c))).collect();
                    self.edits.push((word.range(), stand_in.clone()));
                    self.renamed.push((stand_in, word.text.to_owned()));
                }
            }
        }
    }

    /// `words` start at the `for` of a loop or, inside brackets, of a list comprehension.
    fn charge_loop(&mut self, words: &[Token]) {
        let depth = words[0].depth;
        let Some(start) = words.iter().take(6).position(|word| word.text == "in") else { return };
        let over = &words[start + 1..];
        let ends = |word: &Token| {
            word.depth < depth
                || depth > 0 && word.depth == depth && matches!(word.text, "if" | "for")
        };
        let end = over.iter().position(ends).unwrap_or(over.len());
        self.wrap(&over[..end], &format!("_loop(pass={}, bare={})", self.pass, end == 1));
    }

    fn finish(mut self) -> Rewritten {
        self.edits.sort_by_key(|(range, _)| (range.start, range.end));
        let (mut text, mut copied, mut done) = (String::new(), Vec::new(), 0);
        let end = (self.source.len()..self.source.len(), String::new());
        for (range, new) in self.edits.into_iter().chain([end]) {
            let upto = range.start.max(done);
            copied.push((text.len(), done..upto));
            text.extend([&self.source[done..upto], &new]);
            done = range.end.max(done);
        }
        Rewritten { text, copied, renamed: self.renamed }
    }
}
