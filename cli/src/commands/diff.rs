//! `keel diff`.

use crate::arguments::{Arguments, operand};
use crate::formats::read_bytes;
use crate::output::{Report, Value};
use anyhow::{Context, Result};
use clap::{ArgMatches, Command};
use keel::first_difference;
use std::path::PathBuf;
use std::process::ExitCode;

pub fn command() -> Command {
    Command::new("diff")
        .about("Names where two saved worlds first differ")
        .after_help("The exit status is 0 if they are the same, 1 if they differ, and 2 if one cannot be read.")
        .args([operand("A", "A saved world"), operand("B", "Another")])
}

pub fn run(arguments: &ArgMatches) -> Result<ExitCode> {
    let read = |name| {
        let path: PathBuf = arguments.value(name);
        let bytes = read_bytes(&path)?;
        // Compared with itself, a bad file is known by name.
        first_difference(&bytes, &bytes).with_context(|| path.display().to_string())?;
        anyhow::Ok(bytes)
    };
    let (difference, mut report) = (first_difference(&read("A")?, &read("B")?)?, Report::new(arguments));
    report.add([
        ("result", Value::text(if difference.is_some() { "different" } else { "same" }), ""),
        ("first_difference", difference.as_ref().map_or(Value::Missing, Value::text), ""),
    ]);
    report.print()?;
    Ok(ExitCode::from(u8::from(difference.is_some())))
}
