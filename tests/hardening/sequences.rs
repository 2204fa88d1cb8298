//! Seeded sequences of calls to the whole C interface. `KEEL_SEEDS=FIRST..END` runs others than the usual.

use crate::calls::{self, Cooking, Setup};
use crate::testing::Rng;
use keel::ffi::types::KEEL_BACKEND_PORTABLE;
use std::collections::BTreeSet;

fn bytes(seed: u64, count: usize) -> Vec<u8> {
    let mut rng = Rng::new(seed);
    (0..count).map(|_| rng.bits() as u8).collect()
}

/// Tries every seed, so that one run lists all that fail.
fn for_each_seed(usual: u64, mut test: impl FnMut(u64)) {
    let chosen = std::env::var("KEEL_SEEDS").unwrap_or(format!("0..{usual}"));
    let (first, end) = chosen.split_once("..").expect("KEEL_SEEDS is FIRST..END");
    let fails = |&seed: &u64| {
        let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| test(seed)));
        outcome.inspect_err(|_| eprintln!("that was seed {seed}")).is_err()
    };
    let failed: Vec<_> = (first.parse().unwrap()..end.parse().unwrap()).filter(fails).collect();
    assert!(failed.is_empty(), "seeds {failed:?} fail");
}

#[test]
fn any_sequence_of_calls_keeps_the_world_sound() {
    // These give no status, and the last needs a process of its own: tests/c/hooks.c.
    let mut succeeded = BTreeSet::from([
        "keel_version",
        "keel_last_error",
        "keel_backend_name",
        "keel_allocated_bytes",
        "keel_set_allocator",
    ]);
    for_each_seed(60, |seed| succeeded.extend(calls::run(&bytes(seed, 12_000), Setup::PLAIN).succeeded()));

    let declarations = include_str!("../../include/keel.h").lines().filter(|line| !line.starts_with([' ', '/']));
    let functions = declarations.filter_map(|line| Some(&line[line.find("keel_")?..line.find('(')?]));
    let missed: Vec<_> = functions.filter(|function| !succeeded.contains(function)).collect();
    assert!(missed.is_empty(), "tests/common/calls never got KEEL_OK from {missed:?}");
}

#[test]
fn any_sequence_of_calls_goes_the_same_way_on_another_back_end_threads_and_broad_phase() {
    for_each_seed(24, |seed| {
        let other = Setup { backend: KEEL_BACKEND_PORTABLE, threads: 2, broad_phase: seed as u32 / 4 % 4 };
        let [a, b] = [Setup::PLAIN, other].map(|setup| calls::run(&bytes(!seed, 8000), setup).calls);
        let difference = a.iter().zip(&b).enumerate().find(|(_, (a, b))| a != b);
        assert_eq!(difference, None, "{other:?}");
    });
}

#[test]
fn any_hull_mesh_or_field_is_refused_or_usable() {
    for_each_seed(300, |seed| {
        [Cooking::Hull, Cooking::Mesh, Cooking::Field]
            .into_iter()
            .for_each(|kind| calls::cook(&bytes(seed, 2000), kind));
    });
}
