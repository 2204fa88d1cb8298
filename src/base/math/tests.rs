use super::*;
use crate::testing::Rng;

#[test]
fn a_rotation_agrees_with_its_matrix_and_its_rotation_vector() {
    let mut rng = Rng::new(1);
    for _ in 0..200 {
        let (q, v) = (rng.rotation(), rng.in_cube(1.0));
        assert!((q.rotate(v) - q.to_matrix() * v).length() < 1e-5);
        assert!((Quat::from_rotation_vector(q.to_rotation_vector()).rotate(v) - q.rotate(v)).length() < 1e-5);
        let (from, to) = (rng.direction(), rng.direction());
        assert!((Quat::between(from, to).rotate(from) - to).length() < 1e-4);
        let [s, t] = from.tangents();
        assert!((s.cross(t) - from).length() < 1e-5);
    }
}

#[test]
fn principal_axes_rebuild_the_tensor_and_the_inverse_undoes_it() {
    let mut rng = Rng::new(2);
    for _ in 0..200 {
        let tensor = Sym3::from_principal(rng.rotation().to_matrix(), rng.in_cube(1.0).abs() + Vec3::splat(0.1));
        let ((frame, values), v) = (tensor.principal(), rng.direction());
        assert!((Sym3::from_principal(frame.to_matrix(), values) * v - tensor * v).length() < 1e-5);
        assert!((tensor.inverse() * (tensor * v) - v).length() < 1e-4);
    }
}

#[test]
fn world_bounds_round_outward() {
    let origin = Position::new(1e7 + 0.4, -1e7 - 0.4, 0.1);
    let bounds = Aabb::around(Vec3::ZERO, Vec3::splat(0.01)).placed_at(origin);
    for axis in 0..3 {
        assert!(
            f64::from(bounds.min[axis]) <= origin[axis] - 0.01 && f64::from(bounds.max[axis]) >= origin[axis] + 0.01
        );
    }
}
