//! What the commands write: reports, rows, files, progress and messages.

mod file;
pub mod progress;
mod report;
mod rows;
mod value;

pub use file::OutputFile;
pub use report::{Field, Report};
pub use rows::{Column, Rows};
pub use value::{Value, to_digits};

use crate::arguments::choice;
use std::io::Write;

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Table,
    Csv,
    Json,
}

pub fn format_argument() -> clap::Arg {
    let formats = &[("table", Format::Table), ("csv", Format::Csv), ("json", Format::Json)];
    choice("format", formats, "A table for people, or CSV or JSON for programs").default_value("table").global(true)
}

/// A line on standard error.
pub fn tell(message: &str) {
    // If that is closed, there is nobody to tell.
    _ = writeln!(std::io::stderr(), "keel: {}", printable(message));
}

/// Text from a file or its name must not steer the terminal, or start a line of its own.
pub fn printable(text: &str) -> String {
    text.replace('\t', " ").replace(char::is_control, "\u{FFFD}")
}

pub fn fault() -> anyhow::Error {
    anyhow::anyhow!("a fault in Keel stopped the work; please report it, with the command and its files")
}
