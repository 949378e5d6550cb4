#![allow(dead_code)]
mod color;
mod diag;
mod embedded;
mod geom;
mod spreadsheet;
mod units;
mod world;
