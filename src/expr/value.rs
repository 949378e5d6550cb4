//! Making, reading and printing values.

use tera::{Map, Value};

pub fn field<'a>(map: &'a Map, name: &'a str) -> Option<&'a Value> {
    map.get(&tera::value::Key::Str(name))
}

pub fn entries(map: &Map) -> impl Iterator<Item = (&str, &Value)> {
    map.iter().filter_map(|(key, value)| Some((key.as_str()?, value)))
}

pub fn insert(map: &mut Map, name: &str, value: impl Into<Value>) {
    map.insert(tera::value::Key::String(name.into()), value.into());
}

pub fn map_of<'a>(pairs: impl IntoIterator<Item = (&'a str, Value)>) -> Map {
    pairs.into_iter().map(|(name, value)| (tera::value::Key::String(name.into()), value)).collect()
}

pub fn table<'a>(pairs: impl IntoIterator<Item = (&'a str, Value)>) -> Value {
    Value::from(map_of(pairs))
}

/// A number, whole if it can be.
pub fn number(value: f64) -> Value {
    if value.fract() == 0.0 && value.abs() < 1e15 {
        Value::from(value as i64)
    } else {
        Value::from(value)
    }
}

pub fn as_number(value: &Value) -> Option<f64> {
    value.as_i128().map(|whole| whole as f64).or_else(|| value.as_f64())
}

/// Absent, or an empty cell.
pub fn is_blank(value: &Value) -> bool {
    value.is_undefined() || value.is_none() || value.as_str() == Some("")
}

/// A value as it prints: `3` for 3.0, and a list with commas.
pub fn show(value: &Value) -> String {
    let mut out = String::new();
    show_into(value, &mut out);
    out
}

pub(super) fn show_into(value: &Value, out: &mut String) {
    if let Some(text) = value.as_str() {
        out.push_str(text);
    } else if let Some(items) = value.as_array() {
        for (index, item) in items.iter().enumerate() {
            out.push_str(if index > 0 { ", " } else { "" });
            show_into(item, out);
        }
    } else if let Some(map) = value.as_map() {
        for (index, (key, item)) in entries(map).enumerate() {
            out.extend([if index > 0 { ", " } else { "" }, key, " "]);
            show_into(item, out);
        }
    } else if let Some(whole) = value.as_i128() {
        out.push_str(itoa::Buffer::new().format(whole));
    } else if let Some(float) = value.as_f64() {
        // Ten places hide the dust of binary arithmetic: 0.1 + 0.2 prints as 0.3.
        let tidy = if float.abs() < 1e5 { (float * 1e10).round() / 1e10 } else { float };
        out.push_str(&(tidy + 0.0).to_string());
    } else if !is_blank(value) {
        out.push_str(&value.to_string());
    }
}
