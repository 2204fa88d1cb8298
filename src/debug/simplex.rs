//! Draws the rounds of a search for the distance between two shapes.

use super::drawing::{DrawOptions, Drawing, PrimitiveSink};
use super::palette;
use super::pen::Pen;
use crate::base::error::{Error, ErrorKind, Result, check};
use crate::base::math::{Pose, Transform, Vec3};
use crate::base::simd::{Backend, StandardFloats};
use crate::collision::narrow::gjk::{Difference, Simplex};
use crate::geometry::shape::{Convex, Shape};

/// The size of a mark, as a share of the sum of the shapes' radii.
const MARK_SHARE: f32 = 0.05;

impl Drawing {
    /// Replaces the drawing with the simplex of one round of GJK between two convex shapes, or of every round.
    /// Returns the number of rounds.
    ///
    /// The simplex lies in the Minkowski difference a - b of the shapes, less any rounding radius, so the search ends
    /// at its point nearest the origin. Axes mark the origin.
    pub fn draw_simplices(&mut self, shapes: [(&Shape, &Transform); 2], round: Option<usize>) -> Result<usize> {
        let _floats = StandardFloats::enter();
        let search = GjkTrace::new(shapes)?;
        Ok(search.draw(round, self.cleared()))
    }
}

pub(crate) struct GjkTrace<'a> {
    difference: Difference<'a>,
    /// Turns a's frame, in which the search works, to the common one.
    turn: Transform,
    mark: f32,
}

impl<'a> GjkTrace<'a> {
    pub fn new([(a, place_a), (b, place_b)]: [(&'a Shape, &Transform); 2]) -> Result<Self> {
        let (place_a, place_b) =
            (check::transform("transform_a", *place_a)?, check::transform("transform_b", *place_b)?);
        let b_in_a = place_b.relative_to(&place_a);
        let b_in_a = Pose::new(b_in_a.translation.to_f64(), b_in_a.rotation);
        Ok(Self {
            difference: Difference::new(Backend::PORTABLE, convex("shape_a", a)?, convex("shape_b", b)?, &b_in_a),
            turn: Transform::new(Vec3::ZERO, place_a.rotation),
            mark: MARK_SHARE * (a.outer_radius() + b.outer_radius()),
        })
    }

    pub fn draw(&self, only_round: Option<usize>, paper: &mut dyn PrimitiveSink) -> usize {
        let (mut pen, mut rounds) = (Pen::new(&DrawOptions::default(), paper), 0);
        pen.axes(&Transform::IDENTITY, 4.0 * self.mark);
        self.difference.trace(&mut |simplex| {
            if only_round.is_none_or(|round| round == rounds) {
                self.draw_round(simplex, rounds, &mut pen);
            }
            rounds += 1;
        });
        rounds
    }

    fn draw_round(&self, simplex: &Simplex, round: usize, pen: &mut Pen) {
        let color = palette::SEQUENCE[round % palette::SEQUENCE.len()];
        let corner = |index: usize| self.turn.apply(simplex.corners()[index].point.to_f32());
        for index in 0..simplex.corners().len() {
            pen.cross(corner(index), self.mark, color);
            (0..index).for_each(|other| pen.line(corner(index), corner(other), color));
        }
    }
}

fn convex<'a>(name: &str, shape: &'a Shape) -> Result<Convex<'a>> {
    let refusal = || format!("{name} is a {:?}; GJK takes a sphere, capsule, box, cylinder or hull", shape.kind());
    shape.as_convex().ok_or_else(|| Error::new(ErrorKind::Unsupported, refusal()))
}
