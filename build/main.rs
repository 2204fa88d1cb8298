//! Generates the C header into `OUT_DIR`. A test compares it with the committed `include/keel.h`.

mod outline;

use outline::Section;
use std::path::PathBuf;
use std::{env, fs};

/// The public modules of `src/ffi`, in the order in which it declares them.
fn sections() -> Vec<Section> {
    let read = |module: &str| fs::read_to_string(format!("src/ffi/{module}.rs")).expect("the module is one file");
    let root = read("mod");
    let modules = root.lines().filter_map(|line| line.strip_prefix("pub mod ")?.strip_suffix(';'));
    modules.map(|module| Section::of_source(&read(module))).collect()
}

fn main() {
    println!("cargo:rerun-if-changed=src/ffi");
    println!("cargo:rerun-if-changed=build");
    let sections = sections();
    let mut config = cbindgen::Config::from_file("build/cbindgen.toml").expect("cbindgen.toml is valid");
    // cbindgen would leave out the types that no signature names.
    config.export.include = sections.iter().flat_map(|section| section.names.clone()).collect();
    let mut declarations = Vec::new();
    match cbindgen::Builder::new().with_config(config).with_src("src/ffi/mod.rs").generate() {
        Ok(bindings) => bindings.write(&mut declarations),
        // rustc is about to report the same mistake, and better.
        Err(cbindgen::Error::ParseSyntaxError { .. }) => return,
        Err(error) => panic!("cannot generate keel.h: {error}"),
    }
    let body = outline::arrange(&sections, &String::from_utf8_lossy(&declarations));
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(out.join("keel.h"), include_str!("frame.h").replace("@SECTIONS@", &body)).expect("OUT_DIR is writable");
}
