mod compound;
mod field;
mod height_field;
mod hull;
mod mesh;

use super::*;
use crate::base::math::{Quat, Transform};
use crate::base::simd::{Real, with_lanes};
use crate::testing::{Rng, as_mesh, assert_near, backends};
use core::f32::consts::PI;

#[track_caller]
pub(crate) fn assert_refused<T>(result: Result<T>, words: &str) {
    let message = result.err().expect("it was accepted").to_string();
    assert!(message.contains(words), "{message:?} lacks {words:?}");
}

/// `tolerance` is relative.
#[track_caller]
pub(crate) fn assert_same_mass(a: MassProperties, b: MassProperties, tolerance: f32) {
    let moment = b.inertia.diagonal().greatest();
    assert_near(a.mass, b.mass, tolerance * b.mass);
    assert_near((a.center - b.center).length(), 0.0, tolerance * (moment / b.mass).sqrt());
    for axis in [Vec3::X, Vec3::Y, Vec3::Z] {
        assert_near(((a.inertia - b.inertia) * axis).length(), 0.0, tolerance * moment);
    }
}

pub(crate) fn field_of(shape: &Shape) -> &DistanceField {
    if let Geometry::Field(field) = shape.geometry() { field } else { panic!("{shape:?} is not a field") }
}

pub(crate) fn random_hull(rng: &mut Rng) -> Shape {
    Shape::hull(&(0..20).map(|_| rng.in_cube(1.0) + Vec3::X).collect::<Vec<_>>()).unwrap()
}

/// In the order of their indices, and the same on every back end.
fn triangles_within(shape: &Shape, bounds: &Aabb) -> Vec<Triangle> {
    let list = |backend| {
        let mut found = Vec::new();
        with_lanes!(backend, F => shape.as_surface().unwrap().for_each_triangle::<F>(bounds, |triangle| found.push(*triangle)));
        found.sort_by_key(|triangle| triangle.index);
        found
    };
    backends().map(list).reduce(|a, b| if a == b { a } else { panic!("the back ends differ") }).unwrap()
}

fn all_triangles(shape: &Shape) -> Vec<Triangle> {
    triangles_within(shape, &Aabb::around(Vec3::ZERO, Vec3::splat(f32::INFINITY)))
}

/// Checks a surface's searches and leaves against the plain list of its triangles.
fn assert_searches_match_brute_force(shape: &Shape, rng: &mut Rng) {
    let (all, surface) = (all_triangles(shape), shape.as_surface().unwrap());
    for _ in 0..50 {
        let point = all[rng.below(all.len())].vertices[0] + rng.in_cube(1.0);
        let bounds = Aabb::around(point, rng.in_cube(2.0).abs());
        let expected: Vec<_> = all.iter().copied().filter(|triangle| triangle.bounds().overlaps(&bounds)).collect();
        assert_eq!(triangles_within(shape, &bounds), expected);

        let distance = |triangle: &Triangle| distance_squared(point, triangle.vertices).sqrt();
        for backend in backends() {
            let mut least = f32::INFINITY;
            with_lanes!(backend, F => surface.nearest::<F>(point, least, |leaf, _| {
                let corners = surface.leaf_corners::<F>(leaf).map(Vec3::store);
                for lane in 0..8 {
                    let triangle = surface.triangle(leaf, lane);
                    assert!(corners.iter().all(|corner| triangle.vertices.contains(&corner.lane(lane).scaled(surface.scale()))));
                    least = least.at_most(distance(&triangle));
                }
                least
            }));
            assert_eq!(least, all.iter().map(distance).fold(f32::INFINITY, f32::at_most));
        }
    }
}

#[test]
fn primitives_have_their_textbook_mass() {
    let inertia = |shape: Result<Shape>| {
        shape.map(|shape| shape.mass_properties(3.0)).map(|m| (m.mass, m.inertia.diagonal() / m.mass)).unwrap()
    };
    let (shaft, caps) = (PI * 0.25 * 2.0, PI / 6.0);
    let across = (shaft * (0.25 / 4.0 + 4.0 / 12.0) + caps * (0.4 * 0.25 + 1.0 + 0.375)) / (shaft + caps);
    let along = (shaft * 0.125 + caps * 0.1) / (shaft + caps);
    for ((mass, moments), volume, expected) in [
        (inertia(Shape::sphere(2.0)), 32.0 / 3.0 * PI, Vec3::splat(1.6)),
        (inertia(Shape::cuboid(Vec3::new(0.5, 1.0, 1.5))), 6.0, Vec3::new(13.0, 10.0, 5.0) / 12.0),
        (inertia(Shape::cylinder(2.0, 3.0)), 24.0 * PI, Vec3::new(4.0, 2.0, 4.0)),
        (inertia(Shape::capsule(0.5, 1.0)), shaft + caps, Vec3::new(across, along, across)),
    ] {
        assert_near(mass, 3.0 * volume, 1e-6 * mass);
        assert_near((moments - expected).length(), 0.0, 1e-6);
    }
}

#[test]
fn tessellations_are_closed_and_face_outward() {
    for shape in [Shape::sphere(1.0), Shape::capsule(0.5, 1.0), Shape::cylinder(1.0, 2.0), Shape::cuboid(Vec3::ONE)] {
        let (mesh, shape) = (as_mesh(shape.as_ref().unwrap()), shape.unwrap());
        let report = mesh.mesh_report().unwrap();
        assert!(report.is_closed && !report.is_inside_out && report.degenerate_triangles == 0);
        // A ball of 24 sides is 1% smaller each way, and inertia goes with the fifth power.
        assert_same_mass(mesh.mass_properties(1.0), shape.mass_properties(1.0), 0.06);
    }
}

#[test]
fn bad_sizes_and_scales_are_refused_with_the_reason() {
    assert_refused(Shape::sphere(f32::NAN), "radius is NaN");
    assert_refused(Shape::capsule(1.0, -1.0), "half_height is -1.0");
    assert_refused(Shape::cuboid(Vec3::new(1.0, 0.0, 1.0)), "half_extents.y is 0.0");
    let (sphere, cylinder) = (Shape::sphere(1.0).unwrap(), Shape::cylinder(1.0, 1.0).unwrap());
    assert_refused(sphere.scaled(Vec3::new(1.0, 2.0, 1.0)), "uniform");
    assert_refused(cylinder.scaled(Vec3::new(2.0, 1.0, 1.0)), "x and z");
    assert_refused(cylinder.scaled(Vec3::new(1.0, 0.0, 1.0)), "scale is [1.0, 0.0, 1.0]");
    assert_refused(Shape::plane().unwrap().check_dynamic(), "plane");
    assert_eq!(sphere.scaled(Vec3::new(-2.0, 2.0, 2.0)).unwrap().outer_radius(), 2.0);
    assert_eq!(cylinder.scaled(Vec3::new(2.0, 3.0, -2.0)).unwrap().bounds().max, Vec3::new(2.0, 3.0, 2.0));
}
