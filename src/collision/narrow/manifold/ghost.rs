//! Tells a real contact from a ghost: one with an edge or a buried face where two flush pieces meet.
//!
//! It needs no adjacency, so it serves triangles, children and separate bodies alike. A contact is a ghost if another
//! one close by already holds the shapes apart there, and the surface that it met ends at the other's plane.

use super::clip::SLACK;
use super::placed::{TOLERANCE, grain_of, size_of};
use super::{Manifold, ManifoldPoint, ShapePair};
use crate::base::math::{Pose, Vec3};
use crate::base::simd::{Backend, Real};
use crate::collision::narrow::shape_query::{QueryGoal, ShapeQuery};
use crate::geometry::shape::{SMOOTH_ANGLE, Shape, nearest_on_triangle};

/// Relative to the moving shape's size: a step that is lower than this is a seam.
const FLUSH: f32 = 4e-3;
/// Relative to the margin: so that a large shape still feels a kerb, no higher step is a seam.
const FLUSH_OF_MARGIN: f32 = 0.25;
/// Relative to the size: the least height that is taken for a step, however small the margin.
const ROUNDING: f32 = 1e-4;
/// In radians: normals that differ by less are the same. At 10 m/s the difference is 5 mm/s.
const SAME_NORMAL: f32 = 5e-4;
/// In radians: [`SMOOTH_ANGLE`] for a shape that rolls.
const SMOOTH_ROLLING_ANGLE: f32 = 0.005;
/// The distance between unit normals 45° apart. A steeper contact takes none of the other's load.
const STEEP: f32 = 0.765;
/// The same for 120°. Contacts that oppose each other are on two sides of the shape.
const OPPOSED: f32 = 1.732;
/// Relative to the size: a point this near to another manifold is held up by it. A ball is `FLUSH` high there.
const CARRIED: f32 = 0.1;

/// The cosine within which normals belong to one smooth surface. Friction hides a few degrees from a shape that slides,
/// but not from one that `rolls`.
#[inline(always)]
pub(super) fn smooth_cosine(rolls: bool) -> f32 {
    let angle = if rolls { SMOOTH_ROLLING_ANGLE } else { SMOOTH_ANGLE };
    1.0 - 0.5 * angle * angle
}

/// The height of the lowest step that is real to a shape.
#[inline(always)]
pub(super) fn flush_of(shape: &Shape, margin: f32) -> f32 {
    let grain = grain_of(shape);
    (FLUSH * grain).at_most(FLUSH_OF_MARGIN * margin).at_least(ROUNDING * grain)
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ContactKind {
    Real,
    Ghost,
    /// It carries weight of its own, but should have this normal.
    Tilted(Vec3),
}

/// Judges the contacts of one pair.
pub(crate) struct GhostTest<'a> {
    backend: Backend,
    pair: &'a ShapePair<'a>,
    size: f32,
    /// The height of the lowest real step.
    pub(super) flush: f32,
    pub(super) rolls: bool,
}

impl<'a> GhostTest<'a> {
    /// If only one of the pair is convex, that one slides over the other, and otherwise `a` does.
    #[inline]
    pub fn new(backend: Backend, pair: &'a ShapePair<'a>) -> Self {
        let is_b = !pair.a.is_convex() && pair.b.is_convex();
        let shape = if is_b { pair.b } else { pair.a };
        let rolls = shape.as_convex().is_some_and(|convex| convex.rolls());
        Self { backend, pair, size: size_of(shape), flush: flush_of(shape, pair.margin), rolls }
    }

    /// What `covers`, which are other contacts of the pair's `a`, make of `contact`.
    #[inline(always)]
    pub fn verdict<'m>(&self, contact: &Manifold, covers: impl Iterator<Item = &'m Manifold>) -> ContactKind {
        let (mut verdict, mut needed) = (ContactKind::Real, (1 << contact.count) - 1);
        for cover in covers.take_while(|_| !contact.is_certain).filter(|cover| self.holds_apart(cover, contact)) {
            let angle = (contact.normal - cover.normal).length();
            let left = needed & !self.needless_points(contact, cover, angle);
            let is_smooth = contact.normal.dot(cover.normal) >= smooth_cosine(self.rolls);
            if left != 0 && angle >= STEEP {
                needed = left;
            } else if is_smooth || !self.meets_wall(contact, cover) {
                // A flat shape keeps its points, which may bear weight, and only their normal is put right.
                if left == 0 && (self.rolls || angle >= STEEP) {
                    return ContactKind::Ghost;
                }
                needed = left;
                verdict = if verdict == ContactKind::Real { ContactKind::Tilted(cover.normal) } else { verdict };
            }
        }
        verdict
    }

    /// Whether the plane of `cover` has another normal, and yet passes between the shapes at every point of `contact`.
    #[inline(always)]
    fn holds_apart(&self, cover: &Manifold, contact: &Manifold) -> bool {
        let turn = (contact.normal - cover.normal).length_squared();
        if turn <= SAME_NORMAL * SAME_NORMAL || turn > OPPOSED * OPPOSED {
            return false;
        }
        let rise = rise_over(contact, cover);
        // Of two contacts that nearly cover each other, the real one stands out more.
        rise <= self.flush
            && rise <= rise_over(cover, contact)
            && contact.points().iter().all(|point| hover_over(point, cover) >= -self.flush)
    }

    /// A bit for each point of `contact` that is so near to `cover` that it adds nothing.
    fn needless_points(&self, contact: &Manifold, cover: &Manifold, angle: f32) -> u32 {
        // A round shape's point of contact moves no farther than this as the normal turns.
        let sweep = 2.0 * self.size * angle;
        let is_needless = |point: &ManifoldPoint| {
            let may_carry = angle < STEEP && hover_over(point, cover) <= self.flush;
            // The area of a cover may hover where a deeper point bears the weight.
            let bears = may_carry && point.separation < cover.separation() - ROUNDING * self.size;
            let reach = if may_carry { sweep.at_most(CARRIED * self.size) } else { sweep };
            !bears && distance_from(cover, point.point) <= reach
        };
        (0..).zip(contact.points()).map(|(i, point)| u32::from(is_needless(point)) << i).sum()
    }

    /// Whether a surface of the contact goes on past its level, as a wall does that a wedge touches at its foot.
    fn meets_wall(&self, contact: &Manifold, cover: &Manifold) -> bool {
        let ShapePair { a, b, rotation_a, rotation_b, offset, .. } = *self.pair;
        let is_round = |shape: &Shape| shape.as_convex().is_some_and(|convex| convex.radius() > 0.0);
        // A ball meets nothing but a wall above its foot. Its course tells whether it passes over a low one.
        if is_round(a) || is_round(b) {
            // One of a capsule's two points may have been clipped a little past the edge that it meets.
            return rises(contact, cover).all(|rise| rise > 0.1 * ROUNDING * self.size)
                || rise_over(contact, cover) > SLACK * TOLERANCE * self.size;
        }
        let (deepest, down) = (cover.deepest(), cover.normal);
        let levels = [deepest.point.dot(down), deepest.on_b(down).dot(down)];
        let along_face = down - contact.normal * down.dot(contact.normal);
        let at_level =
            |point: Vec3, level: f32| point + along_face * ((level - point.dot(down)) / along_face.dot(down));
        let rise = 2.0 * self.flush;
        contact.points().iter().any(|point| {
            self.touches(b, Pose::new(offset, rotation_b), at_level(point.on_b(contact.normal), levels[1] - rise))
                || !a.is_convex()
                    && self.touches(
                        a,
                        Pose { rotation: rotation_a, ..Pose::IDENTITY },
                        at_level(point.point, levels[0] + rise),
                    )
        })
    }

    fn touches(&self, shape: &Shape, pose: Pose, point: Vec3) -> bool {
        let ball = ShapeQuery::ball(self.backend, 0.5 * self.flush);
        let query = ShapeQuery { goal: QueryGoal::Overlap, pose: Pose::at(point.to_f64()), ..ball };
        query.first_touch(shape, &pose, 0.0, |_| true).is_some()
    }
}

/// How far a point of a lies above a's plane in a manifold.
#[inline(always)]
fn hover_over(point: &ManifoldPoint, manifold: &Manifold) -> f32 {
    (manifold.deepest().point - point.point).dot(manifold.normal)
}

/// How far b's side of one manifold stands above b's plane in another.
#[inline(always)]
fn rise_over(manifold: &Manifold, other: &Manifold) -> f32 {
    rises(manifold, other).fold(f32::MIN, f32::at_least)
}

#[inline(always)]
fn rises(manifold: &Manifold, other: &Manifold) -> impl Iterator<Item = f32> {
    let origin = other.deepest().on_b(other.normal);
    manifold.points().iter().map(move |point| (origin - point.on_b(manifold.normal)).dot(other.normal))
}

/// The distance of `point` from the area that a manifold spans.
#[inline(always)]
fn distance_from(manifold: &Manifold, point: Vec3) -> f32 {
    let [a, b, c, d] = manifold.points.map(|corner| corner.point);
    let triangles: &[[Vec3; 3]] = match manifold.count {
        1 => return (point - a).length(),
        2 => &[[a, b, b]],
        3 => &[[a, b, c]],
        _ => &[[a, b, c], [a, b, d], [a, c, d]],
    };
    triangles
        .iter()
        .map(|&corners| (nearest_on_triangle(point, corners).0 - point).length())
        .fold(f32::MAX, f32::at_most)
}
