//! The distance between two convex shapes (Gilbert, Johnson and Keerthi, 1988), and their depth when they overlap.
//!
//! The shapes give support points in floats, each in its own frame; all that follows is in doubles, so a marble rests
//! as exactly on a 10 km box as on a small one. Only the support of a hull uses lanes, so the rest is compiled once.

mod epa;
mod simplex;
mod sweep;
#[cfg(test)]
mod tests;

use crate::base::math::{Mat3, Pose, Position, Transform, Vec3};
use crate::base::simd::{Backend, Real, portable::Portable, with_lanes};
use crate::geometry::shape::Convex;
pub(crate) use simplex::Simplex;
use simplex::SupportPoint;

/// Polytopes end within a few rounds, and cylinders gain a bit or two in each.
const MAX_ROUNDS: usize = 64;
/// The share of the distance by which its two bounds may differ. The normal is good to about the root of this.
const CONVERGED: f64 = 1e-10;
/// Relative to the size of the difference: cores this near touch, and the vector between them is mostly rounding.
const TOUCHING: f64 = 1e-10;

/// Where two shapes are nearest, or deepest in each other.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Closest<T = f32> {
    /// Between the surfaces. It is negative if they overlap.
    pub distance: T,
    /// The way to move b to part it from a.
    pub normal: Vec3<T>,
    pub point_a: Vec3<T>,
    pub point_b: Vec3<T>,
}

impl Closest<f64> {
    #[inline(always)]
    pub fn from_a(point_a: Position, normal: Position, distance: f64) -> Self {
        Self { distance, normal, point_a, point_b: point_a + normal * distance }
    }

    /// With the two shapes' roles exchanged.
    #[inline(always)]
    pub fn flipped(self) -> Self {
        Self { normal: -self.normal, point_a: self.point_b, point_b: self.point_a, ..self }
    }

    /// For the shapes grown by these radii.
    #[inline(always)]
    pub fn rounded(self, radius_a: f64, radius_b: f64) -> Self {
        Self::from_a(self.point_a + self.normal * radius_a, self.normal, self.distance - radius_a - radius_b)
    }

    #[inline(always)]
    pub fn to_f32(self) -> Closest {
        let (point_a, point_b) = (self.point_a.to_f32(), self.point_b.to_f32());
        Closest { distance: self.distance as f32, normal: self.normal.to_f32(), point_a, point_b }
    }
}

/// The nearest or deepest points in a's frame, unless the shapes are more than `max_distance` apart.
///
/// `guess` is the normal that is expected, such as the last one, or zero.
#[inline(never)]
pub(crate) fn closest_points(
    backend: Backend,
    a: Convex,
    b: Convex,
    b_in_a: &Transform,
    guess: Vec3,
    max_distance: f32,
) -> Option<Closest> {
    let difference = Difference::new(backend, a, b, &Pose::new(b_in_a.translation.to_f64(), b_in_a.rotation));
    difference.closest(guess.to_f64(), max_distance.into()).map(Closest::to_f32)
}

/// The Minkowski difference a - b of two cores, in a's frame. It holds the origin if they overlap.
#[derive(Clone, Copy)]
pub(crate) struct Difference<'a> {
    pub backend: Backend,
    pub a: Convex<'a>,
    pub b: Convex<'a>,
    /// Takes b's frame to a's. It may also scale.
    pub axes: Mat3<f64>,
    pub offset: Position,
}

/// How a search for the nearest points of two cores ended.
enum Cores {
    /// With the vector from the origin to the nearest point of the difference.
    Apart(Position),
    Overlapping,
    TooFar,
}

impl<'a> Difference<'a> {
    #[inline(always)]
    pub fn new(backend: Backend, a: Convex<'a>, b: Convex<'a>, b_in_a: &Pose) -> Self {
        Self { backend, a, b, axes: b_in_a.rotation.to_unit_f64().to_matrix(), offset: b_in_a.position }
    }

    /// The sum of the radii.
    #[inline(always)]
    pub fn radius(&self) -> f64 {
        f64::from(self.a.radius()) + f64::from(self.b.radius())
    }

    /// The farthest point along `direction`, whose length must fit a float.
    #[inline(always)]
    pub fn support(&self, direction: Position) -> SupportPoint {
        let on_a = core_support(self.backend, &self.a, direction.to_f32());
        SupportPoint { point: on_a.to_f64() - self.support_of_b(-direction), on_a }
    }

    /// The farthest point of b's core along `direction`.
    #[inline(always)]
    pub fn support_of_b(&self, direction: Position) -> Position {
        if let Convex::Point { .. } = self.b {
            return self.offset;
        }
        let local = (self.axes.transposed() * direction).to_f32();
        self.offset + self.axes * core_support(self.backend, &self.b, local).to_f64()
    }

    /// As [`closest_points`], in doubles.
    pub fn closest(&self, guess: Position, max_distance: f64) -> Option<Closest<f64>> {
        let (guess, mut simplex) = (self.first_direction(guess), Simplex::default());
        let cores = match self.search(guess, 0.0, max_distance + self.radius(), &mut simplex, |_| {}) {
            Cores::Apart(nearest) => {
                let distance = nearest.length();
                Closest::from_a(simplex.witness(), nearest * (-1.0 / distance), distance)
            }
            Cores::Overlapping => epa::penetration(self, simplex, guess),
            Cores::TooFar => return None,
        };
        let closest = cores.rounded(self.a.radius().into(), self.b.radius().into());
        (closest.distance <= max_distance).then_some(closest)
    }

    /// Whether the shapes touch or overlap. It stops as soon as that is known.
    pub fn overlaps(&self) -> bool {
        let (guess, radius) = (self.first_direction(Position::ORIGIN), self.radius());
        match self.search(guess, radius, radius, &mut Simplex::default(), |_| {}) {
            Cores::Apart(nearest) => nearest.length_squared() <= radius * radius,
            Cores::Overlapping => true,
            Cores::TooFar => false,
        }
    }

    /// Shows `observe` each simplex of the search for the nearest points, for drawing.
    pub fn trace(&self, observe: &mut dyn FnMut(&Simplex)) {
        self.search(self.first_direction(Position::ORIGIN), 0.0, f64::INFINITY, &mut Simplex::default(), observe);
    }

    #[inline(always)]
    fn first_direction(&self, guess: Position) -> Position {
        let usable = |v: &Position| v.length_squared() > f64::from(f32::MIN_POSITIVE);
        [guess, self.offset].into_iter().find(usable).map_or(Vec3::Y.to_f64(), Vec3::normalized)
    }

    /// Ends early once the cores are known to be within `near_enough`, or farther apart than `too_far`.
    #[inline(always)]
    fn search(
        &self,
        guess: Position,
        near_enough: f64,
        too_far: f64,
        simplex: &mut Simplex,
        mut observe: impl FnMut(&Simplex),
    ) -> Cores {
        let too_far = too_far.at_least(0.0);
        let first = self.support(guess);
        if -first.point.dot(guess) > too_far {
            return Cores::TooFar;
        }
        simplex.push(first);
        let mut nearest = simplex.reduce(Position::ORIGIN);
        let mut size_squared = nearest.length_squared();
        for _ in 0..MAX_ROUNDS {
            observe(simplex);
            let square = nearest.length_squared();
            if square <= (TOUCHING * TOUCHING * size_squared).at_least(f32::MIN_POSITIVE.into()) {
                return Cores::Overlapping;
            }
            if square <= near_enough * near_enough {
                break;
            }
            let corner = self.support(-nearest);
            let lower_bound = corner.point.dot(nearest);
            if lower_bound > 0.0 && lower_bound * lower_bound > too_far * too_far * square {
                return Cores::TooFar;
            }
            if square - lower_bound <= CONVERGED * square || simplex.holds(corner.point) {
                break;
            }
            size_squared = size_squared.at_least(corner.point.length_squared());
            simplex.push(corner);
            nearest = simplex.reduce(Position::ORIGIN);
            // Rounding has stopped the progress.
            if nearest.length_squared() >= square {
                break;
            }
        }
        if nearest == Position::ORIGIN { Cores::Overlapping } else { Cores::Apart(nearest) }
    }
}

#[inline(always)]
fn core_support(backend: Backend, convex: &Convex, direction: Vec3) -> Vec3 {
    match convex {
        Convex::Hull(_) => with_lanes!(backend, F => convex.core_support::<F>(direction)),
        _ => convex.core_support::<Portable>(direction),
    }
}
