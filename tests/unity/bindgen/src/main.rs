//! `keel-bindgen FFI_DIR OUT_DIR` writes Native.g.cs, and the lists of fields that the layout tests compile.

mod csharp;
mod flags;
mod interface;
mod leaves;

use interface::Interface;
use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<PathBuf> = env::args_os().skip(1).map(PathBuf::from).collect();
    let [ffi, out] = &arguments[..] else { return Err("usage: keel-bindgen FFI_DIR OUT_DIR".into()) };
    let interface = Interface::read(ffi)?;
    fs::create_dir_all(out)?;
    csharp::generate(&interface, out)?;
    fs::write(out.join("leaves.inc"), leaves::for_c(&interface))?;
    fs::write(out.join("leaves.rs"), leaves::for_rust(&interface))?;
    Ok(())
}
