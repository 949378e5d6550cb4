//! The filters and functions that Deckle adds to Tera, or bounds.

use std::cell::{Cell, RefCell};

use tera::{Error, Kwargs, State, Tera, TeraResult, Value};

use super::{as_number, budget, field, is_blank, number, show};
use crate::color::Color;
use crate::diag::Diagnostic;

/// The variable that holds how numbers were typed: a name's value, then its text.
pub const TYPED: &str = "_typed";

thread_local! {
    /// Tera has no call that gives an expression's value, so `_keep` leaves it here.
    pub static KEPT: RefCell<Value> = RefCell::new(Value::undefined());
    /// How much the running program has written.
    pub static WRITTEN: Cell<usize> = const { Cell::new(0) };
    static TRACE: RefCell<Option<Vec<(usize, usize)>>> = const { RefCell::new(None) };
}

/// Runs `work`, noting for each `{{ … }}` of a document its offsets in the output and the source.
pub fn traced<T>(work: impl FnOnce() -> T) -> (T, Vec<(usize, usize)>) {
    TRACE.set(Some(Vec::new()));
    (work(), TRACE.take().unwrap_or_default())
}

fn failed(diagnostic: Diagnostic) -> Error {
    Error::message(&diagnostic.message)
}

pub fn register(tera: &mut Tera, escape: Option<fn(&str) -> String>) {
    tera.register_filter("_keep", |value: Value, _: Kwargs, _: &State| {
        KEPT.set(value);
        ""
    });
    tera.register_filter("_store", |value: Value, _: Kwargs, _: &State| {
        budget::store(&value).map(|()| value).map_err(failed)
    });
    tera.register_filter("_loop", each_pass);
    tera.register_filter("_print", move |value: Value, args: Kwargs, state: &State| {
        print(&value, &args, state, escape)
    });
    tera.register_function("range", range);
    tera.register_filter("replace", replace);
    tera.register_filter("join", join);
    tera.register_filter("indent", |text: &str, args: Kwargs, _: &State| {
        let width = args.get::<usize>("width")?.unwrap_or(4).min(1000);
        replaced(text, "\n", &format!("\n{}", " ".repeat(width)))
    });
    tera.register_filter("default", |value: Value, args: Kwargs, _: &State| {
        let unset =
            is_blank(&value) || args.get::<bool>("boolean")? == Some(true) && !value.is_truthy();
        if unset { args.must_get::<Value>("value") } else { Ok(value) }
    });
    tera.register_filter("sum", |items: &[Value], _: Kwargs, _: &State| {
        numbers(items).map(|all| number(all.iter().sum()))
    });
    tera.register_filter("min", |items: &[Value], _: Kwargs, _: &State| extreme(items, f64::min));
    tera.register_filter("max", |items: &[Value], _: Kwargs, _: &State| extreme(items, f64::max));
    tera.register_filter("signed", |value: f64, _: Kwargs, _: &State| {
        let sign = if value < 0.0 { "\u{2212}" } else { "+" };
        format!("{sign}{}", show(&number(value.abs())))
    });
    tera.register_filter("thousands", thousands);
    tera.register_filter("lighten", |color: &str, args: Kwargs, _: &State| {
        mixed(color, Color::WHITE, &args)
    });
    tera.register_filter("darken", |color: &str, args: Kwargs, _: &State| {
        mixed(color, Color::BLACK, &args)
    });
    tera.register_filter("ink", |color: &str, _: Kwargs, _: &State| {
        let dark = Color::parse(color).map_err(Error::message)?.contrast(Color::WHITE) >= 3.0;
        TeraResult::Ok(if dark { "#ffffff" } else { "#1c1c1c" })
    });
}

fn each_pass(value: Value, args: Kwargs, _: &State) -> TeraResult<Value> {
    let passes = value.len().unwrap_or(0);
    budget::spend(1 + passes.saturating_mul(args.must_get("pass")?)).map_err(failed)?;
    match (is_blank(&value), args.must_get("bare")?) {
        (true, true) => Ok(Value::from(Vec::<Value>::new())),
        (true, false) if value.is_undefined() => Err(Error::message("there is no such value")),
        _ => Ok(value),
    }
}

fn print(
    value: &Value,
    args: &Kwargs,
    state: &State,
    escape: Option<fn(&str) -> String>,
) -> TeraResult<String> {
    let name = args.must_get::<&str>("name")?;
    // A bare name was checked against the deck; anything longer is undefined only by mistake.
    if value.is_undefined() && name.is_empty() {
        return Err(Error::message("there is no such value"));
    }
    budget::store(value).map_err(failed)?;
    let typed = state.get::<Value>(TYPED)?;
    let typed = typed.as_ref().and_then(|all| field(all.as_map()?, name)?.as_array());
    let text = match typed {
        Some([number, text]) if number == value => show(text),
        _ => show(value),
    };
    let Some(escape) = escape else { return Ok(text) };
    let at = args.must_get::<usize>("at")?;
    TRACE.with_borrow_mut(|trace| {
        trace.iter_mut().for_each(|trace| trace.push((WRITTEN.get(), at)))
    });
    Ok(if value.is_safe() || value.is_number() { text } else { escape(&text) })
}

fn range(args: Kwargs, _: &State) -> TeraResult<Vec<i64>> {
    let (start, end) = (args.get::<i64>("start")?.unwrap_or(0), args.must_get::<i64>("end")?);
    let step = args.get::<i64>("step_by")?.unwrap_or(1);
    if step == 0 {
        return Err(Error::message("a range cannot have a step_by of 0"));
    }
    let ahead = if (end > start) == (step > 0) { end.abs_diff(start) } else { 0 };
    let length = ahead.div_ceil(step.unsigned_abs());
    budget::spend(usize::try_from(length).unwrap_or(usize::MAX)).map_err(failed)?;
    Ok((0..length as i64).map(|index| start.wrapping_add(index.wrapping_mul(step))).collect())
}

fn replace(text: &str, args: Kwargs, _: &State) -> TeraResult<String> {
    replaced(text, args.must_get("from")?, &show(&args.must_get::<Value>("to")?))
}

fn replaced(text: &str, from: &str, to: &str) -> TeraResult<String> {
    pay_for(text.len().saturating_add(text.matches(from).count().saturating_mul(to.len())))?;
    Ok(text.replace(from, to))
}

fn join(value: Value, args: Kwargs, _: &State) -> TeraResult<String> {
    budget::store(&value).map_err(failed)?;
    let Some(items) = value.as_array() else { return Ok(show(&value)) };
    let separator = args.get::<&str>("sep")?.unwrap_or("");
    pay_for(items.len().saturating_mul(separator.len()))?;
    Ok(items.iter().map(show).collect::<Vec<_>>().join(separator))
}

fn pay_for(bytes: usize) -> TeraResult<()> {
    budget::check_size(bytes).and_then(|()| budget::spend(bytes / 16)).map_err(failed)
}

fn numbers(items: &[Value]) -> TeraResult<Vec<f64>> {
    budget::spend(items.len()).map_err(failed)?;
    let read = |item: &Value| {
        as_number(item).ok_or_else(|| Error::message(format!("\"{}\" is not a number", show(item))))
    };
    items.iter().filter(|item| !is_blank(item)).map(read).collect()
}

fn extreme(items: &[Value], pick: fn(f64, f64) -> f64) -> TeraResult<Value> {
    numbers(items)?
        .into_iter()
        .reduce(pick)
        .map(number)
        .ok_or_else(|| Error::message("the list is empty"))
}

fn thousands(value: i64, args: Kwargs, _: &State) -> TeraResult<String> {
    let digits = value.unsigned_abs().to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    Ok(format!(
        "{}{}",
        if value < 0 { "-" } else { "" },
        groups.join(args.get("sep")?.unwrap_or(","))
    ))
}

fn mixed(color: &str, towards: Color, args: &Kwargs) -> TeraResult<String> {
    let amount = args.get::<f64>("by")?.unwrap_or(0.5).clamp(0.0, 1.0);
    Ok(Color::parse(color).map_err(Error::message)?.mixed(towards, amount as f32).to_string())
}
