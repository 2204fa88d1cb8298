use super::node::Nodes;
use super::*;
use crate::base::math::{Aabb, Vec3};
use crate::base::simd::{Backend, ItemPlaces, Real, set_bits, with_lanes};
use crate::testing::{Rng, backends};
use std::collections::{BTreeMap, BTreeSet};

const EVERYWHERE: Aabb = Aabb::new(Vec3::splat(f32::MIN), Vec3::splat(f32::MAX));

fn random_box(rng: &mut Rng) -> Aabb {
    Aabb::around(rng.in_cube(20.0), rng.in_cube(1.0).abs())
}

/// Ordinary boxes, and those that drive a naive tree deep.
fn layouts(count: usize) -> Vec<Vec<Aabb>> {
    let mut rng = Rng::new(1);
    let plane = Aabb::new(Vec3::splat(-1e9), Vec3::new(1e9, 0.0, 1e9));
    let doubling = |i: usize| Vec3::X * libm::exp2f((i % 2400) as f32 / 20.0 - 60.0);
    vec![
        (0..count).map(|_| random_box(&mut rng)).collect(),
        (0..count).map(|i| if i == count / 2 { plane } else { random_box(&mut rng) }).collect(),
        vec![Aabb::around(Vec3::ONE, Vec3::ONE); count],
        (0..count).map(|i| Aabb::around(Vec3::X * i as f32, Vec3::ZERO)).collect(),
        (0..count).map(|i| Aabb::around(doubling(i), Vec3::splat(doubling(i).x))).collect(),
    ]
}

fn depth(nodes: &Nodes) -> usize {
    let mut deepest = 0;
    nodes.for_each_node(&EVERYWHERE, |_, depth| deepest = deepest.max(depth));
    deepest + 1
}

/// When a cast first touches a box, in double precision.
fn entry(cast: &Cast, bounds: &Aabb) -> Option<f64> {
    let (mut enter, mut leave) = (0.0, f64::INFINITY);
    for axis in 0..3 {
        let [origin, rate, half] = [cast.origin, cast.direction, cast.half_extents].map(|v| f64::from(v[axis]));
        let (low, high) = (f64::from(bounds.min[axis]) - half - origin, f64::from(bounds.max[axis]) + half - origin);
        if rate != 0.0 {
            enter = (low / rate).at_most(high / rate).at_least(enter);
            leave = (low / rate).at_least(high / rate).at_most(leave);
        } else if low > 0.0 || high < 0.0 {
            return None;
        }
    }
    (enter <= leave).then_some(enter)
}

/// Half of them slide along an edge of a leaf.
fn random_cast(leaves: &[(u32, Aabb)], rng: &mut Rng) -> Cast {
    if rng.chance(0.5) || leaves.is_empty() {
        return Cast { origin: rng.in_cube(20.0), direction: rng.direction(), half_extents: rng.in_cube(1.0).abs() };
    }
    let (Aabb { min, max }, sign) = (leaves[rng.below(leaves.len())].1, rng.range(-1.0, 1.0).signum());
    let corner = if rng.chance(0.5) { min } else { max };
    Cast { origin: corner - Vec3::Y * (5.0 * sign), direction: Vec3::Y * sign, half_extents: Vec3::ZERO }
}

/// Casts at even places gather every leaf that they meet, and the others look for their first.
fn check_walks_abreast(nodes: &Nodes, boxes: &BTreeMap<u32, Aabb>, casts: [Cast; ABREAST], backend: Backend) {
    let time = |place: usize, leaf: u32| entry(&casts[place], &boxes[&leaf]).map_or(f32::INFINITY, |t| t as f32);
    let (mut walks, mut met, mut first) = (Walks::IDLE, BTreeSet::new(), [f32::INFINITY; ABREAST]);
    (0..ABREAST).for_each(|place| walks.start(place, (nodes, ItemPlaces::NOWHERE), &casts[place], f32::INFINITY));
    while let at_leaves @ 1.. = with_lanes!(backend, F => walks.reach_leaves::<F>()) {
        for place in set_bits(at_leaves) {
            assert!(met.insert((place, walks.leaf(place))));
            first[place] = time(place, walks.leaf(place)).at_most(first[place]);
            walks.limit(place, if place % 2 == 0 { f32::INFINITY } else { first[place] });
        }
    }
    for place in 0..ABREAST {
        assert_eq!(first[place], boxes.keys().map(|&leaf| time(place, leaf)).fold(f32::INFINITY, Real::at_most));
        let is_missed = |&leaf: &u32| time(place, leaf).is_finite() && !met.contains(&(place, leaf));
        assert!(place % 2 == 1 || !boxes.keys().any(is_missed));
    }
}

/// Compares every kind of query with a search of all the leaves.
fn check_queries(nodes: &Nodes, leaves: &[(u32, Aabb)], rng: &mut Rng) {
    let boxes: BTreeMap<_, _> = leaves.iter().copied().collect();
    let having =
        |test: &dyn Fn(&Aabb) -> bool| boxes.iter().filter(|(_, b)| test(b)).map(|(&l, _)| l).collect::<Vec<_>>();
    for backend in backends() {
        let (region, mut found) = (random_box(rng).inflated([3.0, 20.0][rng.below(2)]), Vec::new());
        let mut keep = |leaf| {
            found.push(leaf);
            true
        };
        with_lanes!(backend, F => nodes.overlap::<F>(&region, &mut keep));
        with_lanes!(backend, F => nodes.overlap_far::<F>(&region, drop, &mut keep));
        found.sort();
        assert!(
            found.into_iter().eq(having(&|bounds| bounds.overlaps(&region)).into_iter().flat_map(|leaf| [leaf; 2]))
        );

        let cast = random_cast(leaves, rng);
        let time = |leaf: u32| entry(&cast, &boxes[&leaf]).map_or(f32::INFINITY, |t| t as f32);
        let (mut all, mut first) = (BTreeSet::new(), f32::INFINITY);
        with_lanes!(backend, F => nodes.cast::<F>(&cast, 30.0, |leaf, max_t| {
            assert!(all.insert(leaf));
            max_t
        }));
        assert!(
            having(&|bounds| entry(&cast, bounds).is_some_and(|t| t <= 30.0)).iter().all(|leaf| all.contains(leaf))
        );
        with_lanes!(backend, F => nodes.cast::<F>(&cast, f32::INFINITY, |leaf, max_t| {
            first = time(leaf).at_most(max_t);
            first
        }));
        assert_eq!(first, boxes.keys().map(|&leaf| time(leaf)).fold(f32::INFINITY, Real::at_most));
        check_walks_abreast(nodes, &boxes, core::array::from_fn(|_| random_cast(leaves, rng)), backend);

        let (point, mut nearest) = (rng.in_cube(30.0), f32::INFINITY);
        let distance = |bounds: &Aabb| (point.max(bounds.min).min(bounds.max) - point).length();
        with_lanes!(backend, F => nodes.nearest::<F>(point, f32::INFINITY, |leaf, limit| {
            nearest = distance(&boxes[&leaf]).at_most(limit);
            nearest
        }));
        assert_eq!(nearest, boxes.values().map(distance).fold(f32::INFINITY, Real::at_most));
    }
}

#[test]
fn packed_trees_match_brute_force() {
    let mut rng = Rng::new(2);
    for (count, max_leaf) in [(0, 8), (1, 1), (1, 8), (8, 1), (9, 8), (70, 4), (3000, 1), (3000, 8)] {
        for boxes in layouts(count) {
            let (tree, order) = PackedTree::build(&boxes, max_leaf).unwrap();
            let items = |leaf| order[tree.leaf_range(leaf)].iter().map(|&item| boxes[item as usize]);
            let union = |leaf| items(leaf).fold(Aabb::EMPTY, |union, item| union.union(&item));
            let leaves: Vec<_> = (0..tree.leaf_count() as u32).map(|leaf| (leaf, union(leaf))).collect();
            assert!(leaves.iter().all(|&(leaf, _)| (1..=max_leaf).contains(&items(leaf).len())));
            let mut sorted = order.clone();
            sorted.sort();
            assert!(sorted.into_iter().eq(0..count as u32));
            assert!(depth(&tree) <= MAX_DEPTH);
            (0..5).for_each(|_| check_queries(&tree, &leaves, &mut rng));
        }
    }
}

/// The expected number of nodes that a ray visits, up to a factor.
fn total_area(nodes: &Nodes) -> f32 {
    let mut area = nodes.bounds().half_area();
    nodes.for_each_node(&EVERYWHERE, |bounds, _| area += bounds.half_area());
    area
}

fn area_against_built(tree: &DynamicTree) -> f32 {
    let mut built = tree.clone();
    built.rebuild();
    total_area(tree) / total_area(&built)
}

fn inserted(boxes: &[Aabb]) -> DynamicTree {
    let mut tree = DynamicTree::default();
    (0..).zip(boxes).for_each(|(id, &bounds)| tree.insert(id, bounds));
    tree
}

#[test]
fn dynamic_trees_match_brute_force_through_edits() {
    let mut rng = Rng::new(3);
    for boxes in layouts(40).into_iter().chain(layouts(5000)) {
        let (mut tree, mut leaves) = (inserted(&boxes), (0..).zip(boxes).collect::<Vec<_>>());
        for round in 0..12 {
            assert!(depth(&tree) <= MAX_DEPTH && tree.len() == leaves.len());
            check_queries(&tree, &leaves, &mut rng);
            let (reach, mut moves) = (rng.range(0.0, 4.0), Vec::new());
            for (id, bounds) in leaves.iter_mut().step_by(1 + round) {
                *bounds = Aabb::around(bounds.center() + rng.in_cube(reach), bounds.half_extents());
                moves.push((*id, *bounds));
            }
            match round % 3 {
                0 => moves.iter().for_each(|&(id, bounds)| tree.update(id, bounds)),
                _ => tree.update_many(moves.into_iter()),
            }
            for _ in 0..leaves.len().div_ceil(if round < 11 { 4 } else { 1 }) {
                tree.remove(leaves.swap_remove(rng.below(leaves.len())).0);
            }
        }
        assert_eq!((tree.len(), tree.bounds()), (0, Aabb::EMPTY));
    }
}

#[test]
fn trees_made_by_insertion_are_nearly_as_good_as_built_ones() {
    let row_by_row = |i: u32| Aabb::around(Vec3::new((i % 90) as f32, 0.0, (i / 90) as f32), Vec3::splat(0.4));
    for boxes in [layouts(7000).swap_remove(0), (0..7000).map(row_by_row).collect()] {
        let mut tree = inserted(&boxes);
        assert!(area_against_built(&tree) < 1.35, "{}", area_against_built(&tree));
        tree.settle();
        assert!(area_against_built(&tree) < 1.02);
    }
}

#[test]
fn trees_stay_good_while_their_leaves_wander() {
    let mut rng = Rng::new(4);
    for (stride, speed) in [(1, 0.05), (1, 3.0), (20, 0.3)] {
        let mut boxes = layouts(2000).swap_remove(0);
        let mut velocities: Vec<_> = boxes.iter().map(|_| rng.direction() * speed).collect();
        let mut tree = inserted(&boxes);
        for step in 1..=200 {
            for (bounds, velocity) in boxes.iter_mut().zip(&mut velocities).step_by(stride) {
                *velocity *= if (bounds.center() + *velocity).abs().greatest() > 20.0 { -1.0 } else { 1.0 };
                *bounds = Aabb::new(bounds.min + *velocity, bounds.max + *velocity);
            }
            tree.update_many((0..boxes.len()).step_by(stride).map(|id| (id as u32, boxes[id])));
            assert!(
                step % 25 != 0 || area_against_built(&tree) < 1.6,
                "{stride} {speed} {}",
                area_against_built(&tree)
            );
        }
    }
}

#[test]
fn a_plane_does_not_swell_the_nodes_of_small_boxes() {
    let mut tree = inserted(&layouts(3000)[1]);
    tree.settle();
    let mut swollen = 0;
    tree.for_each_node(&EVERYWHERE, |bounds, _| swollen += usize::from(bounds.half_extents().x > 100.0));
    assert!(swollen <= 1);
}
