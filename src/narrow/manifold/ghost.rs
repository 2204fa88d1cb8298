//! Tells a real contact from a ghost: one with an edge or a buried face where two flush pieces meet.
//!
//! It needs no adjacency, so it serves triangles, children and separate bodies alike. A contact is a ghost if another
//! one close by already holds the shapes apart there, and the surface that it met ends at the other's plane.

use super::placed::size_of;
use super::{Manifold, Pair};
use crate::math::{Aabb, Pose, Vec3};
use crate::narrow::probe::{Probe, Question};
use crate::shape::{Convex, Shape};
use crate::simd::{Backend, Real};

/// Relative to the moving shape's size: a step that is lower than this is a seam.
const FLUSH: f32 = 4e-3;
/// Relative to the margin: so that a large shape still feels a kerb, no higher step is a seam.
const FLUSH_OF_MARGIN: f32 = 0.25;
/// Relative to the size: the least height that is taken for a step, however small the margin.
const ROUNDING: f32 = 1e-4;
/// In radians: normals that differ by less are the same. At 10 m/s the difference is 5 mm/s.
const SAME_NORMAL: f32 = 5e-4;
/// In radians, 5°: normals that differ by less belong to one smooth surface.
pub(super) const SMOOTH_ANGLE: f32 = 0.0873;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Real,
    Ghost,
    /// It carries weight of its own, but should have the other's normal.
    Tilted,
}

/// Judges the contacts of one pair.
pub(crate) struct Judge<'a> {
    backend: Backend,
    pair: &'a Pair<'a>,
    size: f32,
    /// The height of the lowest real step.
    pub(super) flush: f32,
}

impl<'a> Judge<'a> {
    /// If only one of the pair is convex, that one slides over the other, and otherwise `a` does.
    #[inline]
    pub fn new(backend: Backend, pair: &'a Pair<'a>) -> Self {
        let is_b = pair.a.as_convex().is_none() && pair.b.as_convex().is_some();
        let size = size_of(if is_b { pair.b } else { pair.a });
        let flush = (FLUSH * size).at_most(FLUSH_OF_MARGIN * pair.margin).at_least(ROUNDING * size);
        Self { backend, pair, size, flush }
    }

    /// Whether the normals differ enough for one contact to be the other's ghost.
    #[inline(always)]
    pub fn may_cover(normal: Vec3, other: Vec3) -> bool {
        (normal - other).length_squared() > SAME_NORMAL * SAME_NORMAL && normal.dot(other) > -0.5
    }

    /// What `cover`, which is another contact of the pair's `a`, makes of `contact`.
    #[inline]
    pub fn verdict(&self, contact: &Manifold, cover: &Manifold) -> Verdict {
        if !Self::may_cover(contact.normal, cover.normal) {
            return Verdict::Real;
        }
        let (deepest, down) = (cover.deepest(), cover.normal);
        let (top_of_b, bottom_of_a) = (deepest.on_b(down).dot(down), deepest.point.dot(down));
        let is_parted = contact.points().iter().all(|point| {
            point.on_b(contact.normal).dot(down) >= top_of_b - self.flush && point.point.dot(down) <= bottom_of_a + self.flush
        });
        if !is_parted {
            return Verdict::Real;
        }
        // A shape that turns through an angle moves its contact by no more than its size times that angle.
        let angle = (contact.normal - down).length();
        let near = Aabb::enclosing(cover.points().iter().map(|point| point.point)).inflated(2.0 * self.size * angle);
        let is_near = near.contains(&Aabb::enclosing(contact.points().iter().map(|point| point.point)));
        match (is_near, angle < SMOOTH_ANGLE) {
            (true, true) => Verdict::Ghost,
            (false, true) => Verdict::Tilted,
            (true, false) if !self.meets_wall(contact, down, [bottom_of_a, top_of_b]) => Verdict::Ghost,
            _ => Verdict::Real,
        }
    }

    /// Whether a surface of the contact goes on past its level, as a wall does that a wedge touches at its foot.
    fn meets_wall(&self, contact: &Manifold, down: Vec3, levels: [f32; 2]) -> bool {
        let Pair { a, b, rotation_a, rotation_b, offset, .. } = *self.pair;
        let is_round = |shape: &Shape| shape.as_convex().is_some_and(|convex| convex.radius() > 0.0);
        if is_round(a) || is_round(b) {
            return false;
        }
        let along_face = down - contact.normal * down.dot(contact.normal);
        let at_level = |point: Vec3, level: f32| point + along_face * ((level - point.dot(down)) / along_face.dot(down));
        let rise = 2.0 * self.flush;
        contact.points().iter().any(|point| {
            self.touches(b, Pose::new(offset, rotation_b), at_level(point.on_b(contact.normal), levels[1] - rise))
                || a.as_convex().is_none()
                    && self.touches(a, Pose { rotation: rotation_a, ..Pose::IDENTITY }, at_level(point.point, levels[0] + rise))
        })
    }

    fn touches(&self, shape: &Shape, pose: Pose, point: Vec3) -> bool {
        let ball = Probe::new(self.backend, Convex::Point { radius: 0.5 * self.flush }, Aabb::around(Vec3::ZERO, Vec3::ZERO));
        let probe = Probe { question: Question::Overlap, pose: Pose::at(point.to_f64()), ..ball };
        probe.first_touch(shape, &pose, 0.0, |_| true).is_some()
    }
}
