//! Each kernel against plain double precision, at every remainder length and on every back end.

use crate::columns::Columns;
use crate::hulls::{below, corners, globe, wigley};
use crate::testing::{Rng, backends};
use keel::kernel::*;
use keel::{Aabb, Backend, Plane, Position, Quat, Shape, Vec3};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::fmt::Debug;

/// Kernels read blocks of 8, in tiles of 64.
const EVERY_REMAINDER: usize = 130;

/// Runs `kernel` on every back end, and returns the result that they must share.
fn agreed<T: PartialEq + Debug>(mut kernel: impl FnMut(Backend) -> T) -> T {
    let result = kernel(Backend::PORTABLE);
    backends().for_each(|backend| assert_eq!(kernel(backend), result));
    result
}

fn vectors(rng: &mut Rng, count: usize, vector: impl Fn(&mut Rng) -> Vec3) -> Columns {
    Columns::of(&(0..count).map(|_| vector(rng)).collect::<Vec<_>>(), |v| *v)
}

fn clip(triangles: &[[Vec3; 3]], plane: Plane) -> Clipped {
    let corners = [0, 1, 2].map(|k| Columns::of(triangles, |triangle| triangle[k]));
    agreed(|backend| Triangles::new(backend, corners.each_ref().map(Columns::read)).unwrap().clip(&plane).unwrap())
}

/// On a coarse lattice, so that many boxes tie or just touch.
fn lattice_boxes(rng: &mut Rng, count: usize) -> Vec<Aabb> {
    let span = Vec3::from([(); 3].map(|()| rng.range(1.0, 30.0)));
    let snapped = |v: Vec3| Vec3::from(v.to_array().map(f32::round));
    (0..count).map(|_| Aabb::around(snapped(rng.in_cube(1.0).scaled(span)), snapped(rng.in_cube(2.0).abs()))).collect()
}

fn swept_pairs(boxes: &[Aabb]) -> Vec<[u32; 2]> {
    let (min, max) = (Columns::of(boxes, |b| b.min), Columns::of(boxes, |b| b.max));
    let mut pairs = agreed(|backend| {
        let (mut sweep, mut pairs) = (Sweep::default(), Vec::new());
        sweep.sort(backend, &Boxes { min: min.read(), max: max.read() }).unwrap();
        assert_eq!(sweep.order().len(), boxes.len());
        assert!(sweep.order().is_sorted_by_key(|&i| (boxes[i as usize].min[sweep.axis()], i)));
        sweep.for_each_pair(|pair| pairs.push(pair));
        pairs
    });
    pairs.sort();
    pairs
}

fn all_pairs(boxes: &[Aabb]) -> Vec<[u32; 2]> {
    let meet = |a: &Aabb, b: &Aabb| {
        (0..3).all(|k| a.min.to_f64()[k] <= b.max.to_f64()[k] && b.min.to_f64()[k] <= a.max.to_f64()[k])
    };
    let pairs = (0..boxes.len()).flat_map(|a| (a + 1..boxes.len()).map(move |b| [a, b]));
    pairs.filter(|&[a, b]| meet(&boxes[a], &boxes[b])).map(|pair| pair.map(|i| i as u32)).collect()
}

fn first_farthest(vertices: &Columns, range: std::ops::Range<usize>, direction: Vec3) -> u32 {
    let reach = |i: usize| vertices.get(i).to_f64().dot(direction.to_f64());
    range.reduce(|best, i| if reach(i) > reach(best) { i } else { best }).unwrap() as u32
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 12, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn shape_bounds_hold_every_corner_and_are_tight(seed: u64, far in 0.0..1e4f32) {
        let rng = &mut Rng::new(seed);
        for count in 0..=EVERY_REMAINDER {
            let (center, half) =
                (vectors(rng, count, |r| r.in_cube(1.0)), vectors(rng, count, |r| r.in_cube(2.0).abs()));
            let (origin, turn) = (vectors(rng, count, |r| r.in_cube(far)), vectors(rng, count, |r| r.in_cube(2.0)));
            let Columns([radius, w, _]) = vectors(rng, count, |r| r.in_cube(1.0).abs());
            let rotation = Quat::new(&turn.0[0][..], &turn.0[1], &turn.0[2], &w);
            let (min, max) = agreed(|backend| {
                let (mut min, mut max) = (Columns::zeros(count), Columns::zeros(count));
                let shapes = RoundedBoxes::new(backend, count, center.read(), half.read(), &radius).unwrap();
                shapes.refit(origin.read(), rotation, Boxes { min: min.write(), max: max.write() }).unwrap();
                (min, max)
            });
            for i in 0..count {
                let v = turn.get(i).to_f64();
                let rotation = Quat::new(v.x, v.y, v.z, w[i].into()).normalized();
                let corners = (0..8).map(|corner| {
                    let signs = Position::from([1, 2, 4].map(|bit| if corner & bit == 0 { -1.0 } else { 1.0 }));
                    origin.get(i).to_f64()
                        + rotation.rotate(center.get(i).to_f64() + half.get(i).to_f64().scaled(signs))
                });
                let grown = Position::splat(radius[i].into());
                let below = corners.clone().reduce(Vec3::min).unwrap() - grown - min.get(i).to_f64();
                let above = max.get(i).to_f64() - corners.reduce(Vec3::max).unwrap() - grown;
                for slack in [below, above].into_iter().flat_map(Vec3::to_array) {
                    prop_assert!((0.0..2e-5 + 2e-7 * f64::from(far)).contains(&slack), "{slack}");
                }
            }
        }
    }

    #[test]
    fn a_parent_is_the_union_of_its_children(seed: u64) {
        let rng = &mut Rng::new(seed);
        for count in (0..=EVERY_REMAINDER).chain(500..=530) {
            let mut children = lattice_boxes(rng, count);
            children.iter_mut().filter(|_| rng.chance(0.3)).for_each(|child| *child = Aabb::EMPTY);
            let (low, high) = (Columns::of(&children, |b| b.min), Columns::of(&children, |b| b.max));
            let (min, max) = agreed(|backend| {
                let (mut min, mut max) = (Columns::zeros(count.div_ceil(8)), Columns::zeros(count.div_ceil(8)));
                let children = Boxes { min: low.read(), max: high.read() };
                refit_nodes(backend, &children, Boxes { min: min.write(), max: max.write() }).unwrap();
                (min, max)
            });
            for (i, family) in children.chunks(8).enumerate() {
                prop_assert_eq!(Some(min.get(i).to_f64()), family.iter().map(|b| b.min.to_f64()).reduce(Vec3::min));
                prop_assert_eq!(Some(max.get(i).to_f64()), family.iter().map(|b| b.max.to_f64()).reduce(Vec3::max));
            }
        }
    }

    #[test]
    fn the_sweep_finds_the_pairs_that_brute_force_does(seed: u64, many in 500..700usize) {
        let rng = &mut Rng::new(seed);
        for count in (0..=EVERY_REMAINDER).chain([many]) {
            let mut boxes = lattice_boxes(rng, count);
            if count % 3 == 1 {
                boxes[rng.below(count)] = Aabb::new(Aabb::EMPTY.max, Aabb::EMPTY.min);
            }
            prop_assert_eq!(swept_pairs(&boxes), all_pairs(&boxes));
        }
    }

    #[test]
    fn primitives_give_their_farthest_points(seed: u64, one_shape: bool, one_direction: bool) {
        let rng = &mut Rng::new(seed);
        for count in 0..=EVERY_REMAINDER {
            let (shapes, ways) = (if one_shape { 1 } else { count }, if one_direction { 1 } else { count });
            let (sizes, directions) =
                (vectors(rng, shapes, |r| r.in_cube(2.0).abs()), vectors(rng, ways, |r| r.in_cube(9.0)));
            let Vec3 { x: radius, y: half_height, .. } = sizes.read();
            let kinds = [
                Primitives::Spheres { radius },
                Primitives::Capsules { radius, half_height },
                Primitives::Cuboids { half_extents: sizes.read() },
            ];
            let points = kinds.map(|kind| {
                agreed(|backend| {
                    let mut points = Columns::zeros(count);
                    support_points(backend, &kind, directions.read(), points.write()).unwrap();
                    points
                })
            });
            for i in 0..count {
                let (size, way) = (sizes.get(i % shapes).to_f64(), directions.get(i % ways).to_f64());
                let (ball, corner) = (way / way.length() * size.x, size.scaled(way.to_array().map(f64::signum).into()));
                for (points, truth) in points.iter().zip([ball, ball + Position::new(0.0, corner.y, 0.0), corner]) {
                    prop_assert!((points.get(i).to_f64() - truth).length() < 1e-6);
                }
            }
        }
    }

    #[test]
    fn hulls_give_the_first_of_their_farthest_vertices(seed: u64) {
        let rng = &mut Rng::new(seed);
        // Small whole numbers have exact products, and tie often.
        let whole = |rng: &mut Rng| Vec3::from(rng.in_cube(3.0).to_array().map(f32::round));
        for count in 0..=EVERY_REMAINDER {
            let mut starts = vec![rng.below(3) as u32];
            (0..count).for_each(|i| starts.push(starts[i] + 1 + rng.below(25) as u32));
            let total = starts[count] as usize + 1;
            let (vertices, directions) = (vectors(rng, total, whole), vectors(rng, count, whole));
            let one = vectors(rng, 1 + count % 40, whole);
            let [shared, own] = agreed(|backend| {
                let (mut shared, mut own) = (vec![0; count], vec![0; count]);
                support_indices(backend, one.read(), directions.read(), &mut shared).unwrap();
                Hulls::new(backend, vertices.read(), &starts).unwrap().support(directions.read(), &mut own).unwrap();
                [shared, own]
            });
            for i in 0..count {
                prop_assert_eq!(shared[i], first_farthest(&one, 0..1 + count % 40, directions.get(i)));
                prop_assert_eq!(
                    own[i],
                    first_farthest(&vertices, starts[i] as usize..starts[i + 1] as usize, directions.get(i))
                );
            }
        }
    }

    #[test]
    fn clipping_agrees_with_doubles_and_the_two_parts_make_the_whole(
        seed: u64, far in prop::sample::select(vec![0.0, 1e4f32])
    ) {
        let rng = &mut Rng::new(seed);
        for extra in 0..64 {
            let (center, normal) = (rng.direction() * far, rng.direction());
            let mut triangles = corners(&globe(4, 7, |point| center + point * rng.range(0.5, 1.5)));
            triangles.splice(0..0, vec![[triangles[0][0]; 3]; extra]);
            let plane = Plane::through(center + rng.in_cube(0.8), normal);
            let (under, over) =
                (clip(&triangles, plane), clip(&triangles, Plane { normal: -normal, offset: -plane.offset }));

            let near = || triangles.iter().map(|triangle| triangle.map(|corner| corner.to_f64() - center.to_f64()));
            let up = normal.to_f64().normalized();
            let level = f64::from(plane.offset) / normal.to_f64().length() - up.dot(center.to_f64());
            let (truth, whole) = (below(near(), up, level), below(near(), up, 9.0));
            let moment = (under.centroid.to_f64() - center.to_f64()) * f64::from(under.volume);
            prop_assert!((moment - truth.moment).length() < 1e-5 + 4e-7 * f64::from(far));
            for (value, truth) in [
                (under.volume, truth.volume),
                (under.wetted_area, truth.wetted_area),
                (under.waterplane_area, truth.waterplane_area),
                (under.volume + over.volume, whole.volume),
                (under.wetted_area + over.wetted_area, whole.wetted_area),
                (over.waterplane_area, truth.waterplane_area),
            ] {
                prop_assert!((f64::from(value) - truth).abs() < 1e-5, "{value} {truth}");
            }
        }
    }
}

#[test]
fn a_unit_cube_displaces_one_cubic_metre_at_any_depth() {
    let cube = corners(&Shape::cuboid(Vec3::splat(0.5)).unwrap().tessellate());
    for offset in [0.5, 0.500_01, 3.0, 1e6] {
        let clipped = clip(&cube, Plane { normal: Vec3::Y, offset });
        assert!((clipped.volume - 1.0).abs() < 1e-6 && clipped.centroid.length() < 1e-6, "{clipped:?}");
    }
    assert_eq!(clip(&cube, Plane { normal: Vec3::Y, offset: -0.5 }), Clipped::default());
    assert_eq!(clip(&[], Plane { normal: Vec3::Y, offset: 1.0 }), Clipped::default());
}

#[test]
fn wigleys_hull_has_the_hydrostatics_of_its_formula() {
    let hull = corners(&wigley());
    let [full, half] = [0.0, -0.3125].map(|offset| clip(&hull, Plane { normal: Vec3::Y, offset }));
    for (value, truth) in [
        (full.volume, 2.7778),
        (full.waterplane_area, 6.667),
        (full.centroid.y + 0.625, 0.3906),
        (full.waterplane_moments.zz / full.volume, 0.1371),
        (full.wetted_area, 14.879),
        (half.volume, 0.8681),
    ] {
        assert!((value / truth - 1.0).abs() < 0.005, "{value} {truth}");
    }
    assert!(full.waterplane_center.length() < 1e-4);
}

#[test]
fn bad_columns_are_named_and_nothing_is_written() {
    let (backend, mut points, mut directions) = (Backend::best(), Columns::zeros(70), Columns::zeros(70));
    directions.0[0].fill(1.0);
    let mut refusal = |radius: &[f32], directions: &Columns| {
        support_points(backend, &Primitives::Spheres { radius }, directions.read(), points.write())
            .unwrap_err()
            .to_string()
    };
    assert!(refusal(&[-1.0], &directions).contains("radius[0] is -1.0"));
    assert!(refusal(&[1.0; 3], &directions).contains("the length of radius is 3; it must be 70"));
    for index in 0..70 {
        let mut spoiled = directions.clone();
        spoiled.0[1][index] = f32::NAN;
        assert!(refusal(&[1.0], &spoiled).contains(&format!("directions.y[{index}] is NaN")));
    }
    assert_eq!(points, Columns::zeros(70));
    let one = Columns::zeros(1);
    assert!(Hulls::new(backend, one.read(), &[0, 2]).is_err_and(|error| error.to_string().contains("starts[1]")));
    assert!(support_indices(backend, Columns::zeros(0).read(), one.read(), &mut [0]).is_err());
}

#[test]
fn a_column_may_reach_its_limit_everywhere_and_pass_it_nowhere() {
    let (mut points, mut parents) = (Columns::zeros(70), [Columns::zeros(9), Columns::zeros(9)]);
    let mut accepts = |backend, values: &[f32]| {
        let (ones, column) = (Vec3::<&[f32]>::splat(&[1.0]), Vec3::splat(values));
        let [low, high] = parents.each_mut().map(Columns::write);
        [
            support_points(backend, &Primitives::Spheres { radius: values }, ones, points.write()).is_ok(),
            support_points(backend, &Primitives::Spheres { radius: &[1.0] }, column, points.write()).is_ok(),
            refit_nodes(backend, &Boxes { min: column, max: column }, Boxes { min: low, max: high }).is_ok(),
        ]
    };
    // Whether each is a size, a coordinate and a corner.
    let cases = [
        (1e18, [true, true, true]),
        (-0.0, [true, true, true]),
        (-1e-30, [false, true, true]),
        (-1e18, [false, true, true]),
        (1e18f32.next_up(), [false, false, true]),
        (-1e18f32.next_up(), [false, false, true]),
        (f32::INFINITY, [false, false, true]),
        (f32::NEG_INFINITY, [false, false, true]),
        (f32::NAN, [false, false, false]),
    ];
    for (value, expected) in cases {
        assert_eq!(agreed(|backend| accepts(backend, &[value; 70])), expected, "{value} everywhere");
        for index in 0..70 {
            let mut values = [1.0; 70];
            values[index] = value;
            assert_eq!(agreed(|backend| accepts(backend, &values)), expected, "{value} at {index}");
        }
    }
}
