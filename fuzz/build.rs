//! Compiles the OBJ reader with the same instrumentation as the Rust code. Only clang has it.

fn main() {
    println!("cargo:rerun-if-changed=src/obj.c");
    println!("cargo:rerun-if-changed=../c_examples/common/obj.h");
    println!("cargo:rustc-link-search={}", std::env::var("OUT_DIR").expect("cargo sets OUT_DIR"));
    cc::Build::new()
        .compiler("clang")
        .cargo_metadata(false)
        .flag("-fsanitize=address,fuzzer-no-link")
        .include("../include")
        .file("src/obj.c")
        .compile("obj");
}
