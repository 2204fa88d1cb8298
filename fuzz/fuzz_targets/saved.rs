//! Stored worlds and shapes, past their checksum. `tests/saved` seeds it.
#![no_main]

#[path = "../../tests/common/tamper.rs"]
mod tamper;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut bytes = bytes.to_vec();
    tamper::reseal(&mut bytes);
    tamper::try_out(&bytes);
});
