//! The `keel` command: reads meshes and saved worlds, and puts questions to them.

mod arguments;
mod commands;
mod floating;
mod formats;
mod geometry;
mod model;
mod output;
mod scene;
mod solid;
mod table;

use std::io::{self, ErrorKind};
use std::panic;
use std::process::ExitCode;

fn main() -> ExitCode {
    let matches = commands::all().get_matches();
    let (name, arguments) = matches.subcommand().expect("clap requires a subcommand");
    // A panic's text is for programmers, who ask for it in the usual way.
    if std::env::var_os("RUST_BACKTRACE").is_none() {
        panic::set_hook(Box::new(|_| ()));
    }
    let outcome = panic::catch_unwind(panic::AssertUnwindSafe(|| commands::run(name, arguments)));
    match outcome.unwrap_or_else(|_| Err(output::fault())) {
        Ok(status) => status,
        // The reader has seen enough, as `head` has.
        Err(error) if error.downcast_ref::<io::Error>().is_some_and(|cause| cause.kind() == ErrorKind::BrokenPipe) => {
            ExitCode::SUCCESS
        }
        Err(error) => {
            output::tell(&format!("{error:#}"));
            commands::failure_of(name)
        }
    }
}
