//! `where` and `when`: tests joined by `and`, `or` and `not`.
//!
//! Tera refuses to compare a missing value. Cards often lack a field, so each test runs by itself,
//! and one that stumbles on a missing or empty field is false while the others still count.

use super::tokens::{Token, tokens};
use super::{Expr, MISSING_KEY, Scope, budget, is_blank};
use crate::diag::{Result, Span};

#[derive(Clone)]
pub struct Condition {
    whole: Expr,
    test: Test,
}

#[derive(Clone)]
enum Test {
    Any(Vec<Test>),
    All(Vec<Test>),
    Not(Box<Test>),
    One(Expr),
}

impl Condition {
    pub fn new(text: &str, span: &Span) -> Result<Self> {
        // Tera reads the whole first, which also bounds how deep the splitting goes.
        let whole = Expr::bare(text, span)?;
        let test = split(&whole, &tokens(whole.text(), 0..whole.text().len()), span)?;
        Ok(Self { whole, test })
    }

    pub fn expr(&self) -> &Expr {
        &self.whole
    }

    pub fn holds(&self, scope: &dyn Scope) -> Result<bool> {
        self.test.holds(scope)
    }
}

fn split(whole: &Expr, words: &[Token], span: &Span) -> Result<Test> {
    let (Some(first), Some(last)) = (words.first(), words.last()) else {
        return Ok(Test::One(whole.clone()));
    };
    let outermost = |word: &Token, text: &str| word.depth == first.depth && word.text == text;
    let has = |text: &str| words.iter().any(|word| outermost(word, text));
    let parts = |text: &str| {
        words
            .split(|word| outermost(word, text))
            .map(|part| split(whole, part, span))
            .collect::<Result<_>>()
    };
    let text = &whole.text()[first.start..last.end()];
    match words {
        _ if has("if") => Expr::bare(text, span).map(Test::One),
        _ if has("or") => parts("or").map(Test::Any),
        _ if has("and") => parts("and").map(Test::All),
        [_, rest @ ..] if first.text == "not" => Ok(Test::Not(Box::new(split(whole, rest, span)?))),
        [_, inner @ .., _]
            if first.text == "(" && inner.iter().all(|word| word.depth > first.depth) =>
        {
            split(whole, inner, span)
        }
        _ if text == whole.text() => Ok(Test::One(whole.clone())),
        _ => Expr::bare(text, span).map(Test::One),
    }
}

impl Test {
    fn holds(&self, scope: &dyn Scope) -> Result<bool> {
        match self {
            Self::Any(tests) => {
                tests.iter().try_fold(false, |any, test| Ok(any || test.holds(scope)?))
            }
            Self::All(tests) => {
                tests.iter().try_fold(true, |all, test| Ok(all && test.holds(scope)?))
            }
            Self::Not(test) => test.holds(scope).map(|holds| !holds),
            Self::One(expr) => match expr.value(scope) {
                Ok(value) => Ok(value.is_truthy()),
                Err(error) => {
                    let lacks =
                        |name: &String| scope.get(name).is_none_or(|value| is_blank(&value));
                    let missing = error.code == MISSING_KEY || expr.names().iter().any(lacks);
                    if missing && !budget::is_exhausted() && !error.is_limit() {
                        Ok(false)
                    } else {
                        Err(error)
                    }
                }
            },
        }
    }
}
