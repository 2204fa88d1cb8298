use super::*;
use crate::base::error::ErrorKind;
use crate::base::math::Vec3;
use crate::base::parallel::Pool;
use crate::testing::{Rng, backends};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn kinds() -> [BroadPhaseKind; 6] {
    let region = |x, half| Aabb::around(Vec3::X * x, Vec3::splat(half));
    [
        BroadPhaseKind::Tree,
        BroadPhaseKind::SweepAndPrune,
        BroadPhaseKind::MultiBox { regions: Vec::new() },
        BroadPhaseKind::MultiBox { regions: vec![region(-4.0, 4.0), region(4.0, 4.0), region(5.0, 6.0)] },
        BroadPhaseKind::Grid { cell_size: 0.0 },
        BroadPhaseKind::Grid { cell_size: 1.0 },
    ]
}

#[derive(Clone, Copy)]
struct Proxy {
    bounds: Aabb,
    class: BoxClass,
    changed: bool,
    /// Its box in the last search, unless all its pairs are due.
    searched: Aabb,
}

/// Mostly small boxes. Some are huge, some far away, and some lie on whole numbers, where they just touch.
fn random_box(rng: &mut Rng, spread: f32) -> Aabb {
    let whole = |v: Vec3| Vec3::from(v.to_array().map(f32::floor));
    let (center, half) = (rng.in_cube(spread), rng.in_cube(1.0).abs());
    match rng.below(200) {
        0 => Aabb::new(Vec3::splat(-1e9), Vec3::new(1e9, 0.0, 1e9)),
        1..5 => Aabb::around(center, half * 20.0),
        5..10 => Aabb::around(center + Vec3::splat(1e9), half),
        10..50 => Aabb::around(whole(center), whole(half * 2.0)),
        _ => Aabb::around(center, half),
    }
}

fn accept(low: u32, high: u32) -> bool {
    assert!(low < high);
    !(low + high).is_multiple_of(7)
}

fn brute_force(proxies: &[Option<Proxy>]) -> Vec<[u32; 2]> {
    let present: Vec<_> = (0..).zip(proxies).filter_map(|(id, proxy)| Some((id, (*proxy)?))).collect();
    let mut pairs = Vec::new();
    for (index, (low, a)) in present.iter().enumerate() {
        for (high, b) in &present[index + 1..] {
            let is_wanted = (a.changed || b.changed) && (a.class != b.class || a.class == BoxClass::Moving);
            let is_new = a.bounds.overlaps(&b.bounds) && !a.searched.overlaps(&b.searched);
            if is_wanted && is_new && accept(*low, *high) {
                pairs.push([*low, *high]);
            }
        }
    }
    pairs
}

/// Makes random edits to a share of the proxies, and the same to each broad phase.
fn edit(proxies: &mut [Option<Proxy>], phases: &mut [BroadPhase], share: f32, spread: f32, rng: &mut Rng) {
    let mut moves = Vec::new();
    for (id, entry) in (0..).zip(proxies) {
        let class = [BoxClass::Static, BoxClass::Character].get(rng.below(5)).copied().unwrap_or(BoxClass::Moving);
        let (bounds, roll) = (random_box(rng, spread), rng.below(10));
        match entry {
            _ if !rng.chance(share) => continue,
            None => {
                *entry = Some(Proxy { bounds, class, changed: true, searched: Aabb::EMPTY });
                phases.iter_mut().for_each(|phase| phase.insert(id, bounds, class));
            }
            Some(_) if roll == 0 => {
                *entry = None;
                phases.iter_mut().for_each(|phase| phase.remove(id));
            }
            Some(_) if roll == 1 => phases.iter_mut().for_each(|phase| phase.touch(id)),
            Some(proxy) if roll == 2 => {
                proxy.bounds = bounds;
                phases.iter_mut().for_each(|phase| phase.update(id, bounds));
            }
            Some(proxy) => {
                proxy.bounds = Aabb::around(proxy.bounds.center() + rng.in_cube(0.5), proxy.bounds.half_extents());
                moves.push((id, proxy.bounds));
            }
        }
        if let Some(proxy) = entry {
            (proxy.changed, proxy.searched) = (true, if roll <= 2 { Aabb::EMPTY } else { proxy.searched });
        }
    }
    phases.iter_mut().for_each(|phase| phase.update_many(&moves));
}

fn compare_with_brute_force(seed: u64, count: usize, spread: f32, shares: &[f32], workers: &Workers) {
    let (mut rng, mut proxies, mut pairs) = (Rng::new(seed), vec![None; count], Vec::new());
    let mut phases = kinds().map(BroadPhase::new);
    for (&share, backend) in shares.iter().zip(backends().collect::<Vec<_>>().into_iter().cycle()) {
        edit(&mut proxies, &mut phases, share, spread, &mut rng);
        let expected = brute_force(&proxies);
        for phase in &mut phases {
            if rng.chance(0.1) {
                *phase = phase.clone();
            }
            if rng.chance(0.3) && !expected.is_empty() {
                let refusal = phase.find_pairs(workers, backend, &accept, expected.len() - 1, &mut pairs);
                assert_eq!(refusal.unwrap_err().kind(), ErrorKind::OutOfMemory);
            }
            phase.find_pairs(workers, backend, &accept, expected.len(), &mut pairs).unwrap();
            assert!(pairs == expected, "{:?} found {} pairs of {}", phase.kind, pairs.len(), expected.len());
        }
        proxies.iter_mut().flatten().for_each(|proxy| (proxy.changed, proxy.searched) = (false, proxy.bounds));
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 60, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn every_kind_matches_brute_force(seed: u64, count in 0..300usize, spread in 1.0..15.0f32, calm in 0.0..0.05f32) {
        let shares = [&[0.9, 1.0, 0.5, 0.1][..], &[calm; 36], &[1.0]].concat();
        compare_with_brute_force(seed, count, spread, &shares, Workers::SERIAL);
    }
}

#[test]
fn every_kind_matches_brute_force_on_threads() {
    let workers = Workers::new(Pool::new(3).unwrap());
    compare_with_brute_force(1, 4500, 20.0, &[0.95, 1.0, 0.05], &workers);
}

#[test]
fn a_heap_in_one_place_is_refused_without_listing_its_pairs() {
    use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};
    for kind in kinds() {
        let (mut phase, offered) = (BroadPhase::new(kind), AtomicUsize::new(0));
        (0..5000).for_each(|id| phase.insert(id, Aabb::around(Vec3::ONE, Vec3::splat(0.25)), BoxClass::Moving));
        let accept = |_, _| offered.fetch_add(1, Relaxed) < usize::MAX;
        assert!(phase.find_pairs(Workers::SERIAL, Backend::best(), &accept, 1000, &mut Vec::new()).is_err());
        assert!(offered.into_inner() < 50_000);
    }
}

#[test]
fn bad_regions_and_cell_sizes_are_refused_by_name() {
    let good = Aabb::around(Vec3::ZERO, Vec3::ONE);
    let message = |regions| BroadPhaseKind::MultiBox { regions }.validate().unwrap_err().to_string();
    assert!(message(vec![good, Aabb::new(Vec3::ONE, Vec3::ZERO)]).starts_with("regions[1]: max"));
    assert!(message(vec![Aabb::new(Vec3::splat(f32::NAN), Vec3::ZERO)]).starts_with("regions[0]: min"));
    assert!(message(vec![good; 257]).contains("256"));
    assert!(BroadPhaseKind::Grid { cell_size: -1.0 }.validate().unwrap_err().to_string().contains("cell_size"));
    assert!(kinds().iter().all(|kind| kind.validate().is_ok()));
}
