//! Short ways to declare and read arguments.
//!
//! They use clap's builder: its derive would change the features of `syn`, and so make Cargo build the library twice.

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Arg, ArgAction, ArgMatches, value_parser};
use keel::Position;
use std::path::PathBuf;

/// The library takes no value beyond it.
const GREATEST: f64 = 1e18;

pub trait Arguments {
    fn optional<T: Clone + Send + Sync + 'static>(&self, name: &str) -> Option<T>;

    /// For an argument that is required or has a default.
    fn value<T: Clone + Send + Sync + 'static>(&self, name: &str) -> T {
        self.optional(name).expect("clap gives it a value")
    }
}

impl Arguments for ArgMatches {
    fn optional<T: Clone + Send + Sync + 'static>(&self, name: &str) -> Option<T> {
        self.get_one(name).cloned()
    }
}

/// A file that is named without an option.
pub fn operand(name: &'static str, help: &'static str) -> Arg {
    Arg::new(name).help(help).required(true).value_parser(value_parser!(PathBuf))
}

pub fn flag(name: &'static str, help: &'static str) -> Arg {
    Arg::new(name).long(name).help(help).action(ArgAction::SetTrue)
}

pub fn option(name: &'static str, value_name: &'static str, help: &'static str) -> Arg {
    Arg::new(name).long(name).value_name(value_name).help(help)
}

pub fn file(name: &'static str, help: &'static str) -> Arg {
    option(name, "FILE", help).value_parser(value_parser!(PathBuf))
}

/// A `usize` from `least` to `most`.
pub fn count(name: &'static str, [least, most]: [i64; 2], help: &'static str) -> Arg {
    let parser = value_parser!(u32).range(least..=most).map(|count| count as usize);
    option(name, "N", help).value_parser(parser).allow_negative_numbers(true)
}

pub fn number(name: &'static str, unit: &'static str, help: &'static str) -> Arg {
    option(name, unit, help).value_parser(parse_number).allow_hyphen_values(true)
}

pub fn positive(name: &'static str, unit: &'static str, help: &'static str) -> Arg {
    number(name, unit, help)
        .value_parser(|text: &str| parse_number(text).and_then(|value| require(value, value > 0.0, "must be positive")))
}

pub fn between(name: &'static str, unit: &'static str, [least, most]: [f64; 2], help: &'static str) -> Arg {
    number(name, unit, help).value_parser(move |text: &str| {
        let value = parse_number(text)?;
        require(value, (least..=most).contains(&value), &format!("must be from {least} to {most}"))
    })
}

pub fn point(name: &'static str, help: &'static str) -> Arg {
    option(name, "X,Y,Z", help).allow_hyphen_values(true).value_parser(|text: &str| {
        let numbers = text.split([',', ' ']).filter(|word| !word.is_empty()).map(parse_number);
        let numbers = <[f64; 3]>::try_from(numbers.collect::<Result<Vec<_>, _>>()?);
        numbers.map(Position::from).map_err(|_| "it must be three numbers, such as 5,0.8,0".to_owned())
    })
}

/// One of several words, in any letter case, each of which stands for a value.
pub fn choice<T: Copy + Send + Sync>(
    name: &'static str,
    choices: &'static [(&'static str, T)],
    help: &'static str,
) -> Arg {
    let meaning =
        |word: String| choices.iter().find(|(own, _)| own.eq_ignore_ascii_case(&word)).expect("it is listed").1;
    let parser = PossibleValuesParser::new(choices.iter().map(|(word, _)| *word)).map(meaning);
    option(name, "WORD", help).value_parser(parser).ignore_case(true)
}

pub fn threads() -> Arg {
    count("threads", [0, 256], "How many threads to work on; 0 is one for each core").default_value("0")
}

pub fn parse_number(text: &str) -> Result<f64, String> {
    let value = text.trim().parse().unwrap_or(f64::NAN);
    require(value, value.abs() <= GREATEST, "must be a number within ±1e18, with a point before any decimals")
}

fn require(value: f64, holds: bool, rule: &str) -> Result<f64, String> {
    if holds { Ok(value) } else { Err(format!("it {rule}")) }
}
