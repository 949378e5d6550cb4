#![allow(dead_code)]
mod color;
mod diag;
mod document;
mod embedded;
mod expr;
mod geom;
mod spreadsheet;
mod units;
mod world;
