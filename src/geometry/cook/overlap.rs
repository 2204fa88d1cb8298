//! Which triangles of two meshes cross.

use super::for_each_triangle;
use crate::base::error::{Error, ErrorKind, Result, check};
use crate::base::math::{Transform, Vec3};
use crate::base::simd::StandardFloats;
use crate::geometry::shape::{Shape, Surface, area_vector, bounds_of};

impl Shape {
    /// The pairs of triangles that touch, as indices in this shape and in `other`, sorted. Each is a mesh or a height
    /// field, and `other` lies at `placement` in this one's frame. Slivers are passed over.
    pub fn touching_triangles(&self, other: &Self, placement: &Transform) -> Result<Vec<[u32; 2]>> {
        let _floats = StandardFloats::enter();
        let placement = check::transform("placement", *placement)?;
        let (ours, theirs, mut pairs) = (surface_of(self)?, surface_of(other)?, Vec::new());
        let rounding = 8.0 * f32::EPSILON * (self.outer_radius() + other.outer_radius());
        let reach = self.bounds().transformed(&placement.inverse()).inflated(rounding);
        let mut outcome = Ok(());
        for_each_triangle(theirs, &reach, &mut |their| {
            let corners = their.vertices.map(|corner| placement.apply(corner));
            for_each_triangle(ours, &bounds_of(corners), &mut |our| {
                if outcome.is_ok() && triangles_touch(our.vertices, corners) {
                    outcome = pairs.try_reserve(1).map(|()| pairs.push([our.index, their.index]));
                }
            });
        });
        outcome?;
        pairs.sort_unstable();
        Ok(pairs)
    }
}

fn surface_of(shape: &Shape) -> Result<Surface<'_>> {
    let refusal =
        || format!("a shape is a {:?}; only meshes and height fields have triangles to compare", shape.kind());
    shape.as_surface().ok_or_else(|| Error::new(ErrorKind::Unsupported, refusal()))
}

/// Looks for a separating axis. Those within each triangle's plane matter when the two are coplanar.
fn triangles_touch(a: [Vec3; 3], b: [Vec3; 3]) -> bool {
    let origin = a[0].to_f64();
    let [a, b] = [a, b].map(|corners| corners.map(|corner| corner.to_f64() - origin));
    let separates = |axis: Vec3<f64>| {
        let [a, b] = [a, b].map(|corners| Vec3::from(corners.map(|corner| corner.dot(axis))));
        a.least() > b.greatest() || b.least() > a.greatest()
    };
    let [ours, theirs] = [a, b].map(|t| [t[1] - t[0], t[2] - t[1], t[0] - t[2], area_vector(t)]);
    let crossed = ours.into_iter().flat_map(|u| theirs.map(|v| u.cross(v)));
    ![ours[3], theirs[3]].into_iter().chain(crossed).any(separates)
}
