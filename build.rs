//! Generates the C header into `OUT_DIR`. A test compares it with the committed `include/keel.h`.

use std::path::{Path, PathBuf};
use std::{env, fs};

/// Every `Keel…` struct and alias under `dir`. cbindgen would leave out those that no signature names.
fn exported_types(dir: &Path) -> Vec<String> {
    let mut paths: Vec<PathBuf> = fs::read_dir(dir).expect("src/ffi exists").flatten().map(|e| e.path()).collect();
    paths.sort();
    let mut names = Vec::new();
    for path in paths {
        if path.is_dir() {
            names.extend(exported_types(&path));
            continue;
        }
        for line in fs::read_to_string(&path).expect("source is text").lines() {
            if let Some(rest) = line.strip_prefix("pub struct Keel").or(line.strip_prefix("pub type Keel")) {
                names.push(format!("Keel{}", rest.split(' ').next().unwrap_or_default()));
            }
        }
    }
    names
}

fn main() {
    println!("cargo:rerun-if-changed=src/ffi");
    println!("cargo:rerun-if-changed=cbindgen.toml");
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    let mut config = cbindgen::Config::from_file("cbindgen.toml").expect("cbindgen.toml is valid");
    config.export.include = exported_types(Path::new("src/ffi"));
    match cbindgen::Builder::new().with_config(config).with_src("src/ffi/mod.rs").generate() {
        Ok(header) => drop(header.write_to_file(out.join("keel.h"))),
        // rustc is about to report the same mistake, and better.
        Err(cbindgen::Error::ParseSyntaxError { .. }) => {}
        Err(error) => panic!("cannot generate keel.h: {error}"),
    }
}
