//! Keeps the middle of a buried shape from crossing a mesh's front.
//!
//! A shape can be deep in several triangles at once: it was made there, it is being crushed, or it came in through
//! their backs. Pushing it out of one may then push it through another, too slowly for a sweep to notice.

use super::Deflection;
use super::breach::way_of_middle;
use crate::base::math::{Pose, Position, Transform, Vec3};
use crate::base::simd::{Backend, Real};
use crate::dynamics::tolerances::CLEARANCE_SHARE;
use crate::geometry::shape::Convex;
use crate::geometry::shape::area_vector;
use crate::state::body::Bodies;
use crate::state::collider::Collider;
use crate::state::toi::{Corridor, Form, for_each_piece};

/// Where the body of `buried` must stop instead, if the step has taken that collider's centroid through `surface`.
pub(crate) fn backstop(backend: Backend, bodies: &Bodies, buried: &Collider, surface: &Collider) -> Option<Deflection> {
    let (body, host) = (&bodies[buried.body], &bodies[surface.body]);
    let [start, end] = way_of_middle(bodies, buried, surface);
    let clearance = CLEARANCE_SHARE * buried.shape().inner_radius();
    let corridor = Corridor { start: start.to_f32(), end: end.to_f32(), radius: clearance, tells_side: false };

    let (mut share, mut blocking) = (1.0, None);
    let is_two_sided = surface.shape().as_surface()?.two_sided();
    for_each_piece(backend, surface.shape(), Transform::IDENTITY, &corridor, &mut |piece| {
        let Form::Convex(Convex::Triangle([a, b, c])) = piece.form else { return };
        for corners in [[a, b, c], [a, c, b]].into_iter().take(1 + usize::from(is_two_sided)) {
            if let Some((stop, normal)) =
                entry(corners.map(Vec3::to_f64), start, end, clearance.into()).filter(|entry| entry.0 < share)
            {
                (share, blocking) = (stop, Some(normal));
            }
        }
    });

    let rotation = host.pose().rotation * surface.def.transform.rotation;
    let (normal, state) = (rotation.rotate(blocking?), &body.def.state);
    let center = body.center.offset(rotation.rotate(((start - end) * (1.0 - share)).to_f32()));
    let inward = (state.linear_velocity - host.velocity_at(center)).dot(normal).at_most(0.0);
    let velocity = [state.linear_velocity - normal * inward, state.angular_velocity];
    Some(Deflection { body: buried.body, pose: Pose::new(center, state.pose.rotation), velocity })
}

/// If the segment passes through the triangle's front: the share of it that stays `clearance` short, and the normal.
fn entry([a, b, c]: [Position; 3], start: Position, end: Position, clearance: f64) -> Option<(f64, Vec3)> {
    let normal = area_vector([a, b, c]).normalized();
    let (from, to) = (normal.dot(start - a), normal.dot(end - a));
    let crossing = (from > 0.0 && to <= 0.0).then(|| start.lerp(end, from / (from - to)))?;
    let is_inside =
        |from: Position, to: Position| (to - from).normalized().cross(crossing - from).dot(normal) >= -clearance;
    (is_inside(a, b) && is_inside(b, c) && is_inside(c, a))
        .then(|| (((from - clearance) / (from - to)).at_least(0.0), normal.to_f32()))
}
