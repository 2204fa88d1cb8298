use super::*;
use crate::testing::sample_field;

/// A field over the cube from -1.2 to 1.2.
fn sampled(distance: impl Fn(Vec3) -> f32) -> Result<Shape> {
    let origin = Vec3::splat(-1.2);
    let distances = sample_field([49; 3], origin, 0.05, distance);
    Shape::field(&FieldDef::new([49; 3], origin, 0.05, &distances))
}

#[test]
fn a_sampled_ball_has_the_distance_of_a_ball_near_and_far() {
    let (shape, rng) =
        (sampled(|point| point.length() - 1.0).unwrap().scaled(Vec3::new(-2.0, 2.0, 2.0)).unwrap(), &mut Rng::new(1));
    for _ in 0..2000 {
        let (direction, reach) = (rng.direction(), [3.0, 5.0, 100.0][rng.below(3)]);
        let radius = rng.range(1.5, reach);
        let (distance, normal) = field_of(&shape).sample(direction * radius);
        assert_near(distance, radius - 2.0, 0.025);
        assert_near((normal - direction).length(), 0.0, 0.08);
    }
    field_of(&shape).surface_points().for_each(|point| assert_near(point.length(), 2.0, 2e-3));
    assert_same_mass(shape.mass_properties(1.0), Shape::sphere(2.0).unwrap().mass_properties(1.0), 0.005);
    assert_near(shape.inner_radius(), 2.0, 1e-3);
    let report = as_mesh(&shape).mesh_report().unwrap();
    assert!(report.is_closed && !report.is_inside_out);
}

#[test]
fn a_stretched_ring_has_the_volume_and_surface_of_one() {
    let ring = |p: Vec3| Vec3::new(Vec3::new(p.x, 0.0, p.z).length() - 0.7, p.y, 0.0).length() - 0.3;
    let shape = sampled(ring).unwrap().scaled(Vec3::new(1.0, 3.0, 1.0)).unwrap();
    assert_near(shape.volume(), 3.0 * 2.0 * PI * PI * 0.7 * 0.09, 0.04);
    // Interpolation tilts the gradient by half a cell over the radius, and the stretch triples that: 3% of the
    // distance.
    assert_near(field_of(&shape).sample(Vec3::new(0.7, 1.0, 0.0)).0, 0.1, 3e-3);
    let bounds = Aabb::new(Vec3::ZERO, Vec3::splat(0.6));
    let expected = field_of(&shape).surface_points().filter(|&point| bounds.contains(&Aabb::new(point, point))).count();
    for backend in backends() {
        let mut count = 0;
        with_lanes!(backend, F => field_of(&shape).for_each_surface_point::<F>(&bounds, |_, _| count += 1));
        assert!(count == expected && count > 50);
    }
}

#[test]
fn bad_grids_are_refused_naming_the_sample() {
    assert_refused(sampled(|_| 1.0), "needs an inside");
    assert_refused(sampled(|point| point.y), "distances[0] is -1.2");
    assert_refused(sampled(|_| f32::NAN), "distances[0] is NaN");
    assert_refused(Shape::field(&FieldDef::new([1000; 3], Vec3::ZERO, 1.0, &[])), "the limit is");
    assert_refused(Shape::field(&FieldDef::new([3; 3], Vec3::ZERO, 1.0, &[0.0; 26])), "distances is 26");
}
