//! Up to four points of a Minkowski difference, and the point among them that is nearest to a target.

use crate::base::math::{Position, Vec3};

/// A point of the difference a - b, with the point of a that made it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct SupportPoint {
    pub point: Position,
    pub on_a: Vec3,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Simplex {
    corners: [SupportPoint; 4],
    /// The barycentric coordinates of the nearest point.
    weights: [f64; 4],
    count: usize,
}

/// The point of a vertex, edge or triangle that is nearest to the origin. Corners that it does not need weigh nothing.
#[derive(Clone, Copy)]
struct SimplexPoint<const N: usize> {
    point: Position,
    weights: [f64; N],
}

impl Simplex {
    #[inline(always)]
    pub fn corners(&self) -> &[SupportPoint] {
        &self.corners[..self.count]
    }

    #[inline(always)]
    pub fn holds(&self, point: Position) -> bool {
        self.corners().iter().any(|corner| corner.point == point)
    }

    #[inline(always)]
    pub fn push(&mut self, corner: SupportPoint) {
        self.corners[self.count] = corner;
        self.weights[self.count] = 0.0;
        self.count += 1;
    }

    /// The point of a that goes with the nearest point.
    #[inline]
    pub fn witness(&self) -> Position {
        (0..self.count).fold(Position::ORIGIN, |sum, i| sum + self.corners[i].on_a.to_f64() * self.weights[i])
    }

    /// Returns the vector from `target` to the nearest point, and drops the corners that this point does not need.
    /// Four remain only if they enclose the target.
    #[inline]
    pub fn reduce(&mut self, target: Position) -> Position {
        let at = |i: usize| self.corners[i].point - target;
        match self.count {
            1 => self.keep(SimplexPoint { point: at(0), weights: [1.0] }),
            2 => self.keep(on_edge(at(0), at(1))),
            3 => self.keep(on_triangle(at(0), at(1), at(2))),
            _ => self.keep(on_tetrahedron([at(0), at(1), at(2), at(3)])),
        }
    }

    #[inline(always)]
    fn keep<const N: usize>(&mut self, nearest: SimplexPoint<N>) -> Position {
        self.count = 0;
        for i in 0..N {
            self.corners[self.count] = self.corners[i];
            self.weights[self.count] = nearest.weights[i];
            self.count += usize::from(nearest.weights[i] > 0.0);
        }
        nearest.point
    }
}

#[inline(always)]
fn on_edge(a: Position, b: Position) -> SimplexPoint<2> {
    let edge = b - a;
    let (toward_a, toward_b) = (b.dot(edge), -a.dot(edge));
    if toward_b <= 0.0 {
        return SimplexPoint { point: a, weights: [1.0, 0.0] };
    }
    if toward_a <= 0.0 {
        return SimplexPoint { point: b, weights: [0.0, 1.0] };
    }
    let t = toward_b / (toward_a + toward_b);
    SimplexPoint { point: a + edge * t, weights: [1.0 - t, t] }
}

/// The square of the sine below which a triangle is a line, or a tetrahedron flat: rounding then decides their sides.
const FLAT: f64 = 1e-24;

#[inline]
fn on_triangle(a: Position, b: Position, c: Position) -> SimplexPoint<3> {
    let (ab, ac) = (b - a, c - a);
    let normal = ab.cross(ac);
    let area = normal.length_squared();
    let is_flat = area <= FLAT * ab.length_squared() * ac.length_squared();
    let across = a.cross(normal);
    let (v, w) = (across.dot(ac), -across.dot(ab));
    let u = area - v - w;
    if !is_flat && u > 0.0 && v > 0.0 && w > 0.0 {
        // Going along the normal keeps the direction exact however near the origin is.
        let scale = 1.0 / area;
        return SimplexPoint { point: normal * (normal.dot(a) * scale), weights: [u * scale, v * scale, w * scale] };
    }
    let (corners, outside) = ([a, b, c], [u <= 0.0, v <= 0.0, w <= 0.0]);
    let (mut best, mut least) = (SimplexPoint { point: a, weights: [1.0, 0.0, 0.0] }, f64::INFINITY);
    for (opposite, [i, j]) in [[1, 2], [2, 0], [0, 1]].into_iter().enumerate() {
        if is_flat || outside[opposite] {
            let SimplexPoint { point, weights } = on_edge(corners[i], corners[j]);
            if point.length_squared() < least {
                (best, least) = (SimplexPoint { point, weights: [0.0; 3] }, point.length_squared());
                [best.weights[i], best.weights[j]] = weights;
            }
        }
    }
    best
}

fn on_tetrahedron(corners: [Position; 4]) -> SimplexPoint<4> {
    let [a, b, c, d] = corners;
    let (ab, ac, ad) = (b - a, c - a, d - a);
    let volume = ab.dot(ac.cross(ad));
    let is_flat = volume * volume <= FLAT * ab.length_squared() * ac.length_squared() * ad.length_squared();
    let scale = -1.0 / volume;
    let [v, w, x] = [a.dot(ac.cross(ad)) * scale, a.dot(ad.cross(ab)) * scale, a.dot(ab.cross(ac)) * scale];
    let inside = [1.0 - v - w - x, v, w, x];
    let (mut best, mut least) = (SimplexPoint { point: Position::ORIGIN, weights: inside }, f64::INFINITY);
    for (opposite, [i, j, k]) in [[1, 2, 3], [0, 2, 3], [0, 1, 3], [0, 1, 2]].into_iter().enumerate() {
        if is_flat || inside[opposite] <= 0.0 {
            let SimplexPoint { point, weights } = on_triangle(corners[i], corners[j], corners[k]);
            if point.length_squared() < least {
                (best, least) = (SimplexPoint { point, weights: [0.0; 4] }, point.length_squared());
                [best.weights[i], best.weights[j], best.weights[k]] = weights;
            }
        }
    }
    best
}
