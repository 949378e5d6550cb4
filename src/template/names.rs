//! The names that a template reads. Tera takes an unknown one for nothing, so each is checked.

use super::{Layer, Template};
use crate::diag::Report;
use crate::document::{Formula, Formulas};
use crate::expr::{Condition, Expr};

impl Template {
    /// Reports each name that is neither in `known` nor given by the template. `owner` should have had it.
    pub fn check_names<'a>(&'a self, known: &[&'a str], owner: &str, report: &mut Report) {
        self.root.check_names(&mut known.to_vec(), owner, report);
    }

    /// Every name that any of its expressions reads, its own too.
    pub fn names(&self) -> Vec<&str> {
        let mut names = Vec::new();
        self.root.collect_names(&mut names);
        names.sort_unstable();
        names.dedup();
        names
    }
}

impl Layer {
    fn drawing_exprs(&self) -> impl Iterator<Item = &Expr> {
        let formulas = self
            .varying
            .iter()
            .map(|(_, formula)| formula)
            .chain(self.content.iter().map(|content| &content.formula));
        formulas.flat_map(Formula::exprs)
    }

    fn collect_names<'a>(&'a self, names: &mut Vec<&'a str>) {
        let given =
            [&self.with, &self.defaults, &self.computed].into_iter().flat_map(Formulas::exprs);
        let steering = self
            .repeat
            .iter()
            .flat_map(|repeat| repeat.over.exprs())
            .chain(self.when.iter().map(Condition::expr));
        names.extend(
            given
                .chain(steering)
                .chain(self.drawing_exprs())
                .flat_map(Expr::names)
                .map(String::as_str),
        );
        self.children.iter().for_each(|child| child.collect_names(names));
    }

    fn check_names<'a>(&'a self, known: &mut Vec<&'a str>, owner: &str, report: &mut Report) {
        let outer = known.len();
        let mut check = |expr: &Expr, known: &[&str]| {
            if expr.names().iter().any(|name| !known.contains(&name.as_str())) {
                let excused = expr
                    .names()
                    .iter()
                    .map(String::as_str)
                    .filter(|name| is_optional(name, expr.text()));
                report.extend(expr.unknown_names(
                    &excused.chain(known.iter().copied()).collect::<Vec<_>>(),
                    owner,
                ));
            }
        };
        if let Some(repeat) = &self.repeat {
            repeat.over.exprs().into_iter().for_each(|expr| check(expr, known));
            known.extend(repeat.names.iter().map(|name| &**name));
        }
        self.when.iter().for_each(|when| check(when.expr(), known));
        for (node, formula) in
            [&self.with, &self.defaults, &self.computed].into_iter().flat_map(|given| &given.0)
        {
            formula.exprs().into_iter().for_each(|expr| check(expr, known));
            known.push(&node.key);
        }
        self.drawing_exprs().for_each(|expr| check(expr, known));
        self.children.iter().for_each(|child| child.check_names(known, owner, report));
        known.truncate(outer);
    }
}

/// Whether the text says in so many words that `name` may be absent.
fn is_optional(name: &str, text: &str) -> bool {
    text.split(name).skip(1).any(|after| {
        let after: String = after.split_whitespace().take(4).collect();
        ["|default(", "isdefined", "isundefined", "isnotdefined"]
            .iter()
            .any(|sign| after.starts_with(sign))
    })
}
