//! Cooking a mesh, and using it.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| keel_fuzz::cook(bytes, keel_fuzz::Cooking::Mesh));
