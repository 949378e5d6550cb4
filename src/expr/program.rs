//! One source compiled by Tera, with Tera's errors turned into ours.

use std::io;
use std::ops::Range;
use std::sync::Arc;

use tera::{Context, ErrorKind, Kwargs, State, Tera};

use super::rewrite::{self, Rewritten};
use super::{MISSING_KEY, Map, Scope, Value, budget, filters, insert, tokens};
use crate::diag::{Diagnostic, Result, Span};

const NAME: &str = "text";

/// A call that a document may make. Its error is a whole message.
pub type Function = Arc<dyn Fn(&Map) -> std::result::Result<Value, String> + Send + Sync>;

/// What a document has beyond a plain string.
pub struct Options {
    pub functions: Vec<(&'static str, Function)>,
    /// Applied to each printed string that is not marked safe.
    pub escape: fn(&str) -> String,
}

pub struct Program {
    tera: Tera,
    source: Rewritten,
    /// Each name that it reads: as Tera knows it, and as it is written.
    names: Vec<(String, String)>,
    is_expression: bool,
}

impl Program {
    pub fn bare(text: &str, span: &Span) -> Result<Self> {
        Self::compile(rewrite::expression(text, 0..text.len()), true, text, span, None)
    }

    pub fn string(text: &str, span: &Span, options: Option<Options>) -> Result<Self> {
        if let [tag] = tokens::tags(text).as_slice()
            && tag.prints
            && tag.whole == (0..text.len())
            && options.is_none()
        {
            return Self::compile(
                rewrite::expression(text, tag.inside.clone()),
                true,
                text,
                span,
                None,
            );
        }
        let source = rewrite::template(text).map_err(|tag| {
            Diagnostic::error(
                "expression",
                format!("Tera's \"{}\" cannot be used here", &text[tag.clone()]),
            )
            .at(&span.narrowed(text, tag))
            .hint("To reuse layers, give a layer `use`, or a template `extends`.")
        })?;
        Self::compile(source, false, text, span, options)
    }

    fn compile(
        source: Rewritten,
        is_expression: bool,
        text: &str,
        span: &Span,
        options: Option<Options>,
    ) -> Result<Self> {
        let mut tera = Tera::default();
        filters::register(&mut tera, options.as_ref().map(|options| options.escape));
        for (name, function) in options.into_iter().flat_map(|options| options.functions) {
            tera.register_function(name, move |args: Kwargs, _: &State| {
                let args: Map =
                    args.iter().map(|(key, value)| (key.clone(), value.clone())).collect();
                function(&args).map_err(tera::Error::message)
            });
        }
        let added = tera.add_raw_template(NAME, &source.text);
        let mut program = Self { tera, source, names: Vec::new(), is_expression };
        added.map_err(|error| program.explain(&error, text, span))?;
        let read = program.tera.get_template_variables(NAME).unwrap_or_default();
        let written = |name: &str| {
            let renamed = program.source.renamed.iter().find(|(stand_in, _)| stand_in == name);
            (name.to_owned(), renamed.map_or(name, |(_, written)| written).to_owned())
        };
        program.names = read.into_iter().map(written).collect();
        Ok(program)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.names.iter().map(|(_, written)| written.as_str())
    }

    /// `text` and `span` are those that it was compiled from.
    pub fn run(&self, scope: &dyn Scope, text: &str, span: &Span) -> Result<Value> {
        let (mut context, mut typed) = (Context::new(), Map::new());
        for (name, written) in &self.names {
            let Some(value) = scope.get(written) else { continue };
            if let Some(text) = scope.typed(written) {
                insert(&mut typed, written, vec![value.clone(), Value::from(text)]);
            }
            context.insert_value(name.clone(), value);
        }
        if !typed.is_empty() {
            context.insert_value(filters::TYPED, Value::from(typed));
        }
        budget::bounded(|| {
            let mut output = Output(Vec::new());
            let outer = filters::WRITTEN.replace(0);
            let rendered = self.tera.render_to(NAME, &context, &mut output);
            filters::WRITTEN.set(outer);
            rendered.map_err(|error| self.with_values(self.explain(&error, text, span), scope))?;
            Ok(if self.is_expression {
                filters::KEPT.replace(Value::undefined())
            } else {
                Value::from(String::from_utf8_lossy(&output.0))
            })
        })
    }

    /// Adds which of a short expression's names hold text.
    fn with_values(&self, error: Diagnostic, scope: &dyn Scope) -> Diagnostic {
        let held = |name: &str| {
            Some(format!(
                "Here {name} is \"{}\".",
                crate::diag::excerpt(scope.get(name)?.as_str()?, 30)
            ))
        };
        if self.is_expression && error.code == "expression" {
            self.names().filter_map(held).fold(error, Diagnostic::hint)
        } else {
            error
        }
    }

    fn explain(&self, error: &tera::Error, text: &str, span: &Span) -> Diagnostic {
        let (message, part) = match error.kind() {
            ErrorKind::SyntaxError(report) | ErrorKind::RenderingError(report) => {
                let Range { start, end } = report.span().range;
                let part = self.source.original(start)..self.source.original(end);
                (report.message().to_owned(), part)
            }
            // An unknown filter or function comes as a finished report, with the name in backticks.
            _ => {
                let report = error.to_string();
                let message =
                    report.lines().next().unwrap_or_default().trim_start_matches("error: ");
                let name = message.split('`').nth(1).unwrap_or_default();
                let mut words =
                    tokens::tags(text).into_iter().flat_map(|tag| tokens::tokens(text, tag.inside));
                (
                    message.to_owned(),
                    words.find(|word| word.text == name).map_or(0..text.len(), |word| word.range()),
                )
            }
        };
        let span = span.narrowed(text, part.clone());
        if budget::is_exhausted() {
            return budget::exhausted().at(&span);
        }
        let tag = || {
            tokens::tags(text)
                .into_iter()
                .find(|tag| tag.whole.contains(&part.start))
                .map(|tag| &text[tag.inside])
        };
        let written =
            text.get(part.clone()).filter(|written| !written.trim().is_empty()).or_else(tag);
        let written = crate::diag::excerpt(written.unwrap_or(text).trim(), 60);
        let undefined =
            ["undefined", "not defined", "no such value"].iter().any(|sign| message.contains(sign));
        let (code, message, hint) = match error.kind() {
            ErrorKind::SyntaxError(_) => {
                let hint = if text.contains(['“', '”', '‘', '’']) && text.len() < 200 {
                    "Inside an expression, quotes must be straight: ' or \"."
                } else if message.contains("omment") {
                    "{# starts a comment. To print it, write {{ '{#' }}."
                } else if message.starts_with("Found identifier") {
                    "A name has no spaces: the column Card Name is card_name."
                } else if message.contains("expected identifier") {
                    "A call names what it is given: card(title=\"…\")."
                } else {
                    "Compare with ==, put text in quotes, and close each {{ }} and {% %}."
                };
                // The bracket that Tera waits for is one of ours.
                let message = if text.contains('(') {
                    &message
                } else {
                    message.trim_end_matches(" but expected ).")
                };
                ("expression", format!("this expression cannot be read: {message}"), hint)
            }
            _ if undefined => {
                let hint = "Check the spelling. For a field that some cards lack, add `| default(value=0)` or a `when`.";
                (MISSING_KEY, format!("`{written}` needs a value that is not there"), hint)
            }
            _ if message.starts_with("Cannot compare")
                || message.starts_with("Math operations") =>
            {
                let hint = "A field holds text where a number is needed. Test for it first: `cost is number and cost > 2`.";
                (
                    "expression",
                    format!(
                        "`{written}` cannot be worked out. {}",
                        message
                            .replace("`string`", "text")
                            .replace("`i64`", "a number")
                            .replace("`f64`", "a number")
                    ),
                    hint,
                )
            }
            _ => ("expression", message, ""),
        };
        Diagnostic::error(code, message).at(&span).hint(hint)
    }
}

/// Takes Tera's output, up to the limit.
struct Output(Vec<u8>);

impl io::Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        budget::check_size(self.0.len() + bytes.len())
            .map_err(|_| io::Error::other("too much text"))?;
        self.0.extend_from_slice(bytes);
        filters::WRITTEN.set(self.0.len());
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
