//! Any sequence of calls to the C interface.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| drop(keel_fuzz::run(bytes, keel_fuzz::Setup::PLAIN)));
