//! Clips the faces of two boxes against each other as `clip` would, for eight pairs at a time.

use super::batch::RoundedBox;
use super::clip::{CROSSING_IN, CROSSING_OUT, ClippedSegments, OUTLINE_CORNER};
use super::reduce::widest;
use super::{MAX_POINTS, Manifold, ManifoldPoint};
use crate::base::math::{Mat3, Vec3};
use crate::base::simd::{F8, LANES, Lanes, set_bits};

/// The two ends of each edge of one face, and the corners of the other.
const CANDIDATES: usize = 12;

/// The face of a box that looks most along a direction.
pub(super) struct Rectangle<F> {
    center: Vec3<F>,
    normal: Vec3<F>,
    /// Of unit length, and how far it reaches along each.
    sides: [Vec3<F>; 2],
    half: [F; 2],
    /// Of its corners, as in `Polygon`.
    ids: [F; 4],
}

/// The points at which two rectangles may touch.
pub(super) struct RectangleOverlap {
    normal: Vec3<F8>,
    points: [(Vec3<F8>, F8, F8); CANDIDATES],
    /// A bit for each point that counts.
    found: F8,
    /// Their least separation.
    pub least: F8,
}

/// In each lane, the axis that is to come first: x, or else y, or else z.
struct FirstAxis<F: Lanes>([F::Mask; 2]);

impl<F: Lanes> FirstAxis<F> {
    #[inline(always)]
    fn greatest_of(vector: Vec3<F>) -> Self {
        let size = vector.abs();
        Self([size.x.is_eq(size.greatest()), size.y.is_ge(size.z)])
    }

    /// A vector's parts, from that one on.
    #[inline(always)]
    fn of(&self, vector @ Vec3 { x, y, z }: Vec3<F>) -> Vec3<F> {
        Vec3::select(self.0[0], vector, Vec3::select(self.0[1], Vec3::new(y, z, x), Vec3::new(z, x, y)))
    }
}

impl<F: Lanes> Rectangle<F> {
    #[inline(always)]
    pub fn toward(cuboid: &RoundedBox<F>, origin: Vec3<F>, direction: Vec3<F>) -> Self {
        let axes = cuboid.rotation.to_matrix();
        let local = axes.transposed() * direction;
        let first = FirstAxis::greatest_of(local);
        let (half, sign) = (first.of(cuboid.half), F::one().copysign(first.of(local).x));
        let rows = axes.transposed();
        let axes = Mat3 { x: first.of(rows.x), y: first.of(rows.y), z: first.of(rows.z) }.transposed();
        let (normal, bits) = (axes.x * sign, first.of(Vec3::broadcast(Vec3::new(1.0, 2.0, 4.0))));
        let is_positive = sign.is_gt(F::zero());
        let [first, second] = [F::select(is_positive, bits.x, bits.y), (bits.x + bits.y).masked(is_positive)];
        Self {
            center: origin + normal * half.x,
            normal,
            sides: [axes.y * sign, axes.z],
            half: [half.y, half.z],
            ids: [first, second, second + bits.z, first + bits.z],
        }
    }

    #[inline(always)]
    fn spans(&self) -> [Vec3<F>; 2] {
        [self.sides[0] * self.half[0], self.sides[1] * self.half[1]]
    }

    /// Where the corners of `other` come to on this one's plane, going along `direction`: their places along its
    /// sides, and how far they go.
    #[inline(always)]
    fn shadows_of(&self, other: &Self, direction: Vec3<F>) -> [Vec3<F>; 4] {
        let (slope, [u, v]) = (self.normal / -self.normal.dot(direction), other.spans());
        let [x, y] = [self.sides[0], self.sides[1]];
        let shadow = Mat3 { x: x + slope * x.dot(direction), y: y + slope * y.dot(direction), z: slope }.transposed();
        corners(shadow * (other.center - self.center), [shadow * u, shadow * v])
    }

    /// The points of this one that lie within `margin` of `other` along `normal`.
    #[inline(always)]
    pub fn overlap(&self, other: &Self, normal: Vec3<F>, [margin, slack]: [F; 2]) -> RectangleOverlap {
        let (points, least) = (Default::default(), F8([f32::INFINITY; LANES]));
        let mut overlap = RectangleOverlap { normal: normal.store(), points, found: F8::ZERO, least };
        let (own, shadows) = (corners(self.center, self.spans()), other.shadows_of(self, normal));
        let ([wide, long], byte) = ([other.half[0] + slack, other.half[1] + slack], F::splat(256.0));
        for edge in 0..4 {
            let (start, end, mut cut) = (shadows[edge], shadows[(edge + 1) % 4], ClippedSegments::<F>::whole());
            cut.keep_inside(-start.y - long, -end.y - long, other.ids[0]);
            cut.keep_inside(start.x - wide, end.x - wide, other.ids[1]);
            cut.keep_inside(start.y - long, end.y - long, other.ids[2]);
            cut.keep_inside(-start.x - wide, -end.x - wide, other.ids[3]);
            for which in 0..2 {
                let (fraction, is_cut) = (cut.fractions[which], cut.is_cut(which));
                let crossing = F::splat([CROSSING_IN, CROSSING_OUT][which] as f32) + cut.sides[which] * byte;
                let point = own[edge].lerp(own[(edge + 1) % 4], fraction);
                let candidate = (point, start.lerp(end, fraction).z, self.ids[edge] + crossing.masked(is_cut));
                // The next edge gives the end of this one.
                let counts = if which == 0 { cut.remains() } else { cut.remains() & is_cut };
                overlap.offer(4 * which + edge, candidate, counts, margin);
            }
        }
        let (others, shadows) = (corners(other.center, other.spans()), self.shadows_of(other, -normal));
        for corner in 0..4 {
            let (Vec3 { x, y, z }, id) = (shadows[corner], F::splat(OUTLINE_CORNER as f32) + other.ids[corner] * byte);
            let is_within = x.abs().is_lt(self.half[0] - slack) & y.abs().is_lt(self.half[1] - slack);
            overlap.offer(8 + corner, (others[corner] - normal * z, z, id), is_within, margin);
        }
        overlap
    }
}

#[inline(always)]
fn corners<F: Lanes>(center: Vec3<F>, [u, v]: [Vec3<F>; 2]) -> [Vec3<F>; 4] {
    [center - u - v, center + u - v, center + u + v, center - u + v]
}

impl RectangleOverlap {
    #[inline(always)]
    fn offer<F: Lanes>(&mut self, place: usize, (point, separation, id): (Vec3<F>, F, F), counts: F::Mask, margin: F) {
        let (counts, least) = (counts & separation.is_le(margin), self.least.load::<F>());
        self.points[place] = (point.store(), separation.store(), id.store());
        self.found = (self.found.load::<F>() + F::splat(f32::from(1u16 << place)).masked(counts)).store();
        self.least = F::select(counts, least.at_most(separation), least).store();
    }

    #[inline(always)]
    pub fn normal(&self, lane: usize) -> Vec3 {
        self.normal.lane(lane)
    }

    #[inline(always)]
    pub fn manifold(&self, lane: usize) -> Option<Manifold> {
        let (mut found, normal) = (self.found.0[lane] as i32 as u32, self.normal(lane));
        let point = |place: usize| {
            let (point, separation, id) = &self.points[place.min(CANDIDATES - 1)];
            ManifoldPoint { point: point.lane(lane), separation: separation.0[lane], id: id.0[lane] as i32 as u32 }
        };
        let count = found.count_ones() as usize;
        if count > MAX_POINTS {
            let mut points = [ManifoldPoint::default(); CANDIDATES];
            points.iter_mut().zip(set_bits(found)).for_each(|(slot, place)| *slot = point(place));
            return Some(widest(normal, &points[..count]));
        }
        // The count is unpredictable, so every point is filled.
        let points = core::array::from_fn(|_| {
            let place = found.trailing_zeros() as usize;
            found &= found.wrapping_sub(1);
            point(place)
        });
        (count > 0).then_some(Manifold { normal, points, count: count as u8, ..Manifold::default() })
    }
}
