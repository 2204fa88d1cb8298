//! One module a command. Each declares its arguments in `command`, and does its work in `run`.

mod closest;
mod cook;
mod diff;
mod hydrostatics;
mod info;
mod raycast;
mod run;

use crate::output::format_argument;
use anyhow::Result;
use clap::{ArgMatches, Command};
use std::process::ExitCode;

pub fn all() -> Command {
    Command::new("keel")
        .version(env!("CARGO_PKG_VERSION"))
        .about("Measures, queries and cooks meshes, and steps and compares saved worlds")
        .subcommand_required(true)
        .arg_required_else_help(true)
        .arg(format_argument().display_order(100))
        .subcommands([
            info::command(),
            raycast::command(),
            closest::command(),
            hydrostatics::command(),
            cook::command(),
            run::command(),
            diff::command(),
        ])
}

pub fn run(name: &str, arguments: &ArgMatches) -> Result<ExitCode> {
    match name {
        "info" => info::run(arguments)?,
        "raycast" => raycast::run(arguments)?,
        "closest" => closest::run(arguments)?,
        "hydrostatics" => hydrostatics::run(arguments)?,
        "cook" => cook::run(arguments)?,
        "run" => run::run(arguments)?,
        "diff" => return diff::run(arguments),
        _ => unreachable!("clap knows no other"),
    }
    Ok(ExitCode::SUCCESS)
}

/// For `diff`, 1 means that the worlds differ, as it does for the system's.
pub fn failure_of(name: &str) -> ExitCode {
    ExitCode::from(if name == "diff" { 2 } else { 1 })
}
