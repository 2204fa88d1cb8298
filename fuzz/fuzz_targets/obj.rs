//! The examples' OBJ reader, and cooking what it reads.
#![no_main]

// The C side calls Keel.
extern crate keel;

#[link(name = "obj", kind = "static")]
unsafe extern "C" {
    fn read_and_cook(text: *const u8, size: usize);
}

// SAFETY: the pointer and size are those of a slice.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| unsafe { read_and_cook(bytes.as_ptr(), bytes.len()) });
