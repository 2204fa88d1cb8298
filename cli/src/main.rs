//! The `keel` command.

use clap::Parser;

/// Queries meshes and saved worlds.
#[derive(Parser)]
#[command(name = "keel", version, arg_required_else_help = true)]
struct Arguments {}

fn main() {
    Arguments::parse();
}
