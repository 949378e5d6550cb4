#![allow(dead_code)]
mod art;
mod assets;
mod color;
mod diag;
mod document;
mod embedded;
mod expr;
mod frame;
mod geom;
mod piece;
mod shapes;
mod spreadsheet;
mod text;
mod units;
mod world;
