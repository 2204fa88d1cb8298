//! Bytes that are cut short, damaged, or made to deceive.

use super::*;
use crate::tamper::{reseal, try_out};

#[test]
fn bad_bytes_are_refused_with_their_cause_and_change_nothing() {
    let (good, mut scene) = (VERSION_1[0], sampler());
    let changed = |at: usize, byte: u8| [&good[..at], &[byte], &good[at + 1..]].concat();
    let cases = [
        (Vec::new(), "cut short"),
        (good[..good.len() - 1].to_vec(), "cut short"),
        ([good, b"\r\n"].concat(), "too long"),
        (b"v 0 0 0\n".repeat(9), "not Keel's"),
        (changed(5000, !good[5000]), "damaged"),
        (changed(8, 2), "newer"),
        (VERSION_1[1].to_vec(), "a shape, and not a world"),
    ];
    let before = bytes_of(&scene);
    for (bytes, cause) in cases {
        let message = scene.load(&bytes, &[]).unwrap_err().to_string();
        assert!(message.contains(cause) && bytes_of(&scene) == before, "{message}");
    }
}

/// `KEEL_TAMPERINGS` says how many to try.
#[test]
fn nothing_that_passes_the_checksum_does_harm() {
    let words = [0.0, -1.0, 1e-30, 3.0, 1e9, 3e38, f32::INFINITY, f32::NEG_INFINITY]
        .map(f32::to_bits)
        .into_iter()
        .chain([1, 2, 9, !0]);
    let (words, shapes): (Vec<u32>, Vec<_>) =
        (words.collect(), every_shape().iter().map(|shape| shape.to_bytes().unwrap()).collect());
    let (count, mut accepted, mut harmful) =
        (std::env::var("KEEL_TAMPERINGS").map_or(1000, |it| it.parse().unwrap()), 0, Vec::new());
    for seed in 0..count {
        let mut rng = Rng::new(seed);
        let mut below = |count: usize| (rng.range(0.0, count as f32) as usize).min(count - 1);
        let mut bytes = if seed % 4 == 0 { shapes[below(shapes.len())].clone() } else { VERSION_1[0].to_vec() };
        for _ in 0..1 + below(3) {
            let at = 20 + below(bytes.len() - 36);
            match below(3) {
                0 => bytes[at] ^= 1 << below(8),
                _ => bytes[at..at + 4].copy_from_slice(&words[below(words.len())].to_le_bytes()),
            }
        }
        reseal(&mut bytes);
        match std::panic::catch_unwind(|| try_out(&bytes)) {
            Ok(is_accepted) => accepted += u64::from(is_accepted),
            Err(_) => harmful.push(seed),
        }
    }
    assert!(harmful.is_empty() && accepted > count / 10, "{accepted} were accepted, and these did harm: {harmful:?}");
}
