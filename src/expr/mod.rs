//! Tera, and the only module that knows it.
//!
//! A string is compiled once and run for many cards. On top of Tera this module guarantees:
//! - every name that a string reads is known, so a misspelling can be reported;
//! - a field that one card lacks prints as nothing, and a test on it is false;
//! - a value prints as its author typed it, and is never run;
//! - the work is bounded (see [`budget`]).

pub mod budget;
mod condition;
mod filters;
mod program;
mod rewrite;
mod tokens;
mod value;

use std::sync::Arc;

pub use condition::Condition;
pub use program::{Function, Options};
pub use tera::{Map, Value};
pub use value::{as_number, entries, field, insert, is_blank, map_of, number, show, table};

use crate::diag::{Diagnostic, Result, Span, did_you_mean};
use program::Program;
use value::show_into;

/// Where names get their values.
pub trait Scope {
    fn get(&self, name: &str) -> Option<Value>;

    /// How a number was typed, if that is not how it would print: `1,5` or `2.50`.
    fn typed(&self, _name: &str) -> Option<&str> {
        None
    }
}

impl Scope for Map {
    fn get(&self, name: &str) -> Option<Value> {
        field(self, name).cloned()
    }
}

/// The names of `inner`, then those of `outer`.
pub struct Nested<'a> {
    pub inner: &'a dyn Scope,
    pub outer: &'a dyn Scope,
}

impl Scope for Nested<'_> {
    fn get(&self, name: &str) -> Option<Value> {
        self.inner.get(name).or_else(|| self.outer.get(name))
    }

    fn typed(&self, name: &str) -> Option<&str> {
        if self.inner.get(name).is_some() { self.inner.typed(name) } else { self.outer.typed(name) }
    }
}

impl<N: AsRef<str>> Scope for Vec<(N, Value)> {
    fn get(&self, name: &str) -> Option<Value> {
        self.iter().rev().find(|(known, _)| known.as_ref() == name).map(|(_, value)| value.clone())
    }
}

/// A string with `{{ … }}` and `{% … %}` in it, or a bare expression.
#[derive(Clone)]
pub struct Expr(Arc<Compiled>);

struct Compiled {
    text: String,
    span: Span,
    names: Vec<String>,
    body: Body,
}

enum Body {
    /// Text and plain names, which is most strings, and needs no Tera.
    Parts(Vec<Part>),
    Program(Box<Program>),
}

enum Part {
    Text(String),
    /// `a.b.c`
    Path(Vec<String>),
}

impl Expr {
    /// Compiles a string. If it is one `{{ … }}` alone, its value keeps its type.
    pub fn string(text: &str, span: &Span) -> Result<Self> {
        let body = match parts(text) {
            Some(parts) => Body::Parts(parts),
            None => Body::Program(Box::new(Program::string(text, span, None)?)),
        };
        Ok(Self::new(text, span, body))
    }

    /// Compiles an expression, with or without its braces.
    pub fn bare(text: &str, span: &Span) -> Result<Self> {
        let text = without_braces(text);
        let body = match path(text) {
            Some(path) => Body::Parts(vec![Part::Path(path)]),
            None => Body::Program(Box::new(Program::bare(text, span)?)),
        };
        Ok(Self::new(text, span, body))
    }

    /// Compiles a whole document, with functions and escaping of its own.
    pub fn document(text: &str, span: &Span, options: Options) -> Result<Self> {
        Ok(Self::new(
            text,
            span,
            Body::Program(Box::new(Program::string(text, span, Some(options))?)),
        ))
    }

    fn new(text: &str, span: &Span, body: Body) -> Self {
        let mut names: Vec<String> = match &body {
            Body::Program(program) => program.names().map(str::to_owned).collect(),
            Body::Parts(parts) => parts
                .iter()
                .filter_map(
                    |part| if let Part::Path(path) = part { Some(path[0].clone()) } else { None },
                )
                .collect(),
        };
        names.sort();
        names.dedup();
        Self(Arc::new(Compiled { text: text.to_owned(), span: span.clone(), names, body }))
    }

    /// Whether a string has anything for Tera in it.
    pub fn is_needed(text: &str) -> bool {
        text.contains("{{") || text.contains("{%")
    }

    pub fn text(&self) -> &str {
        &self.0.text
    }

    pub fn span(&self) -> &Span {
        &self.0.span
    }

    /// The names that it reads from its scope.
    pub fn names(&self) -> &[String] {
        &self.0.names
    }

    /// An error for each name that is not among `known`; `owner` is what should have had it.
    pub fn unknown_names(&self, known: &[&str], owner: &str) -> Vec<Diagnostic> {
        let unknown = self.names().iter().filter(|name| !known.contains(&name.as_str()));
        let error = |name: &String| {
            let error = unknown_field(name, known, owner).at(&self.place_of(name));
            let is_compared = ["==", "!="]
                .iter()
                .any(|sign| self.text().replace(' ', "").contains(&format!("{sign}{name}")));
            if is_compared {
                error.hint(format!("If it is text, put it in quotes: '{name}'."))
            } else {
                error
            }
        };
        unknown.map(error).collect()
    }

    /// Whether it says in so many words that `name` may be absent.
    pub fn allows_absent(&self, name: &str) -> bool {
        let words: Vec<&str> = words(self.text()).map(|word| word.text).collect();
        let signs: [&[&str]; 4] = [
            &["|", "default"],
            &["is", "defined"],
            &["is", "undefined"],
            &["is", "not", "defined"],
        ];
        (0..words.len()).any(|at| {
            words[at] == name && signs.iter().any(|sign| words[at + 1..].starts_with(sign))
        })
    }

    /// Each name that it compares with a quoted text, and that text.
    pub fn comparisons(&self) -> Vec<(&str, &str)> {
        let words: Vec<&str> = words(self.text()).map(|word| word.text).collect();
        let compared = |four: &'_ [&'_ str]| matches!(four, [_, "=" | "!", "=", text] if text.len() > 2 && text.starts_with(['\'', '"']) && text.ends_with(['\'', '"']));
        words
            .windows(4)
            .filter(|four| compared(four))
            .map(|four| (four[0], &four[3][1..four[3].len() - 1]))
            .collect()
    }

    /// The ids that it names as `decks.ID` or `decks["ID"]`.
    pub fn decks(&self) -> impl Iterator<Item = &str> {
        let text = if self.names().iter().any(|name| name == "decks") { self.text() } else { "" };
        let mentions =
            words(text).filter(|word| word.text == "decks" && !text[..word.start].ends_with('.'));
        let quoted = |rest: &'_ str| {
            ["[\"", "['", "."]
                .iter()
                .find(|start| rest.starts_with(*start))
                .map(|start| start.len())
        };
        mentions.filter_map(move |word| {
            Some(deck_id_at(&text[word.end() + quoted(&text[word.end()..])?..]))
        })
    }

    fn place_of(&self, name: &str) -> Span {
        let text = self.text();
        let found = words(text).find(|word| word.text == name);
        found.map_or_else(|| self.0.span.clone(), |token| self.0.span.narrowed(text, token.range()))
    }

    pub fn value(&self, scope: &dyn Scope) -> Result<Value> {
        match &self.0.body {
            Body::Parts(parts) => match parts.as_slice() {
                [Part::Path(path)] => self.follow(path, scope),
                _ => self.render(scope).map(Value::from),
            },
            Body::Program(program) => program.run(scope, self.text(), &self.0.span),
        }
    }

    /// The value as it prints.
    pub fn render(&self, scope: &dyn Scope) -> Result<String> {
        let Body::Parts(parts) = &self.0.body else {
            return self.value(scope).map(|value| show(&value));
        };
        let mut out = String::new();
        for part in parts {
            match part {
                Part::Text(text) => out.push_str(text),
                Part::Path(path) => match scope.typed(&path[0]) {
                    Some(typed) if path.len() == 1 => out.push_str(typed),
                    _ => show_into(&self.follow(path, scope)?, &mut out),
                },
            }
            budget::check_size(out.len()).map_err(|error| error.at(&self.0.span))?;
        }
        Ok(out)
    }

    /// The text, and for each `{{ … }}` that ran, where its output starts and where it is written.
    pub fn render_traced(&self, scope: &dyn Scope) -> Result<(String, Vec<(usize, usize)>)> {
        let (text, trace) = filters::traced(|| self.render(scope));
        Ok((text?, trace))
    }

    fn follow(&self, path: &[String], scope: &dyn Scope) -> Result<Value> {
        let Some(root) = scope.get(&path[0]) else { return Ok(Value::undefined()) };
        let mut value = &root;
        for (depth, key) in path.iter().enumerate().skip(1) {
            value = match value.as_map().and_then(|map| field(map, key)) {
                Some(inner) => inner,
                None if is_blank(value) => return Ok(Value::undefined()),
                None => {
                    let keys = value.as_map().into_iter().flat_map(entries).map(|(key, _)| key);
                    let message = format!("{} has no \"{key}\"", path[..depth].join("."));
                    return Err(Diagnostic::error(MISSING_KEY, message)
                        .hint(did_you_mean(key, keys))
                        .at(&self.place_of(key)));
                }
            };
        }
        Ok(value.clone())
    }
}

const MISSING_KEY: &str = "unknown-name";

pub fn unknown_field(name: &str, known: &[&str], owner: &str) -> Diagnostic {
    Diagnostic::error("unknown-field", format!("{owner} has no field \"{name}\""))
        .hint(did_you_mean(name, known.iter().copied()))
}

/// The words inside the tags of a string, or all those of a bare expression.
fn words(text: &str) -> impl Iterator<Item = tokens::Token<'_>> {
    let tags = tokens::tags(text);
    let whole = tags.is_empty().then_some(0..text.len());
    tags.into_iter()
        .map(|tag| tag.inside)
        .chain(whole)
        .flat_map(move |inside| tokens::tokens(text, inside))
}

fn deck_id_at(text: &str) -> &str {
    text[..text.find(|c: char| !c.is_alphanumeric() && c != '-' && c != '_').unwrap_or(text.len())]
        .trim_end_matches('-')
}

fn without_braces(text: &str) -> &str {
    let text = text.trim();
    text.strip_prefix("{{").and_then(|rest| rest.strip_suffix("}}")).map_or(text, str::trim)
}

fn parts(text: &str) -> Option<Vec<Part>> {
    let mut parts = Vec::new();
    let mut done = 0;
    let literal = |text: &str, parts: &mut Vec<Part>| {
        parts.extend((!text.is_empty()).then(|| Part::Text(text.to_owned())));
        (!Expr::is_needed(text) && !text.contains("{#")).then_some(())
    };
    for tag in tokens::tags(text) {
        literal(&text[done..tag.whole.start], &mut parts)?;
        parts.push(Part::Path(path(
            text[tag.whole.clone()].strip_prefix("{{")?.strip_suffix("}}")?,
        )?));
        done = tag.whole.end;
    }
    literal(&text[done..], &mut parts)?;
    Some(parts)
}

fn path(text: &str) -> Option<Vec<String>> {
    let name = |part: &str| {
        let constant =
            ["true", "false", "none", "null"].contains(&part.to_ascii_lowercase().as_str());
        (tokens::is_name(part) && !constant).then(|| part.to_owned())
    };
    let text = text.trim();
    let deck = |(index, part): (usize, &str)| {
        (index == 1 && text.starts_with("decks.") && deck_id_at(part) == part)
            .then(|| part.to_owned())
    };
    text.split('.').enumerate().map(|part| deck(part).or_else(|| name(part.1))).collect()
}

#[cfg(test)]
mod tests;
