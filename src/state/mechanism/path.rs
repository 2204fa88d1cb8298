//! A smooth curve through points, with a frame at each place along it.

use crate::base::error::{Error, Result, check};
use crate::base::math::{Position, Quat, Vec3};
use crate::base::simd::Real;
use std::sync::Arc;

pub(crate) const MAX_POINTS: usize = 1 << 20;
/// Each sweep of Gauss-Seidel at least halves the error of the spline's equations.
const SWEEPS: usize = 48;
/// Gauss and Legendre's nodes and weights on the unit interval.
const QUADRATURE: [[f64; 2]; 4] = [
    [0.069_431_844_202_973_71, 0.173_927_422_568_726_93],
    [0.330_009_478_207_571_87, 0.326_072_577_431_273_07],
    [0.669_990_521_792_428_1, 0.326_072_577_431_273_07],
    [0.930_568_155_797_026_3, 0.173_927_422_568_726_93],
];

/// A cubic spline through points. Its curvature has no jumps, so what runs on it meets no jolts. Clones share it.
#[derive(Clone, Debug)]
pub struct Path(Arc<Spline>);

#[derive(Debug)]
struct Spline {
    /// A closed path ends with its first again.
    knots: Vec<Knot>,
    /// As they were given.
    normals: Vec<Vec3>,
    is_closed: bool,
}

#[derive(Clone, Copy, Debug, Default)]
struct Knot {
    point: Position,
    /// The second derivative.
    bend: Position,
    normal: Position,
    /// The sum of the chords before it, which is the spline's parameter, and the true length to it.
    parameter: f64,
    distance: f64,
}

/// One place on a path.
#[derive(Clone, Copy)]
pub(crate) struct Station {
    pub point: Position,
    /// The tangent, the normal and their cross product.
    pub axes: [Position; 3],
    /// How those turn for each metre along it.
    pub turning: Position,
}

impl PartialEq for Path {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Path {
    /// `normals` has one for each point, and says how the path banks. If it is empty, the path starts upright, with y
    /// up, and twists as little as it can.
    pub fn new(points: &[Position], normals: &[Vec3], is_closed: bool) -> Result<Self> {
        check::count("the count of points", points.len(), MAX_POINTS)?;
        check::count_from("the count of points", points.len(), 2 + usize::from(is_closed), MAX_POINTS)?;
        if !normals.is_empty() && normals.len() != points.len() {
            return Err(Error::argument("the count of normals", normals.len(), format_args!("0, or {}", points.len())));
        }
        let mut knots = Vec::<Knot>::new();
        knots.try_reserve_exact(points.len() + 1)?;
        for index in (0..points.len()).chain(is_closed.then_some(0)) {
            let point = check::position("point", points[index]).map_err(|error| error.at("points", index))?;
            let chord = knots.last().map(|last| (point - last.point).length());
            if chord.is_some_and(|chord| chord < 1e-5) {
                return Err(Error::invalid("it is the same as the point before it").at("points", index));
            }
            let normal = normals.get(index).map_or(Ok(Position::ORIGIN), |&it| check::direction_f64("normal", it));
            let (normal, parameter) =
                (normal.map_err(|error| error.at("normals", index))?, knots.last().map_or(0.0, |last| last.parameter));
            knots.push(Knot { point, normal, parameter: parameter + chord.unwrap_or(0.0), ..Knot::default() });
        }
        let mut spline = Spline { knots, normals: normals.to_vec(), is_closed };
        spline.bend();
        spline.orient(normals.is_empty())?;
        for index in 1..spline.knots.len() {
            spline.knots[index].distance = spline.distance_within(index - 1, spline.knots[index].parameter);
        }
        Ok(Self(Arc::new(spline)))
    }

    /// In metres: from end to end, or once round.
    pub fn length(&self) -> f64 {
        self.0.last().distance
    }

    /// Whether its end joins its start.
    pub fn is_closed(&self) -> bool {
        self.0.is_closed
    }

    /// Those that it was made through.
    pub fn points(&self) -> impl ExactSizeIterator<Item = Position> {
        self.0.knots[..self.0.knots.len() - usize::from(self.0.is_closed)].iter().map(|knot| knot.point)
    }

    /// Those that it was given, if any.
    pub fn normals(&self) -> &[Vec3] {
        &self.0.normals
    }

    /// The normal at each of its points, whether given or found.
    pub(crate) fn banks(&self) -> impl Iterator<Item = Vec3> {
        self.0.knots.iter().take(self.points().len()).map(|knot| knot.normal.to_f32())
    }

    /// Its parameter runs from 0 to this.
    pub(crate) fn span(&self) -> f64 {
        self.0.last().parameter
    }

    pub(crate) fn station(&self, parameter: f64) -> Station {
        let (index, within, _) = self.0.locate(parameter);
        let ([point, velocity, bend], [a, b]) =
            (self.0.derivatives(index, within), [self.0.knots[index], self.0.knots[index + 1]]);
        let (pace, chord) = (velocity.length().at_least(1e-9), b.parameter - a.parameter);
        let (tangent, guide) =
            (velocity.normalized(), a.normal.lerp(b.normal, ((within - a.parameter) / chord).within(0.0, 1.0)));
        let across = tangent.cross(guide);
        let (side, curving) = (across.normalized(), tangent.cross(bend) * (1.0 / (pace * pace)));
        let guide_rate = (b.normal - a.normal) * (1.0 / (chord * pace)) - curving.cross(guide);
        let twisting = side.dot(guide_rate) * across.length().recip_or_zero();
        Station { point, axes: [tangent, side.cross(tangent), side], turning: curving + tangent * twisting }
    }

    /// Along it from its start. A closed path counts laps.
    pub(crate) fn distance(&self, parameter: f64) -> f64 {
        let (index, within, laps) = self.0.locate(parameter);
        self.0.distance_within(index, within) + laps * self.length()
    }

    /// The parameter of the place nearest to `point`, by Newton's method from `parameter`.
    pub(crate) fn project(&self, point: Position, mut parameter: f64) -> f64 {
        for _ in 0..3 {
            let (index, within, _) = self.0.locate(parameter);
            let [on, velocity, bend] = self.0.derivatives(index, within);
            let slope = (velocity.length_squared() + bend.dot(on - point)).at_least(0.25 * velocity.length_squared());
            parameter += velocity.dot(point - on) * slope.recip_or_zero();
        }
        parameter
    }

    /// The same, of all places.
    pub(crate) fn nearest(&self, point: Position) -> f64 {
        let on_chord = |ends: &[Knot]| {
            let chord = ends[1].point - ends[0].point;
            let share = (chord.dot(point - ends[0].point) / chord.length_squared()).within(0.0, 1.0);
            ((ends[0].point + chord * share - point).length_squared(), ends[0].parameter + share * chord.length())
        };
        let best = self.0.knots.windows(2).map(on_chord).min_by(|a, b| a.0.total_cmp(&b.0));
        self.project(point, best.map_or(0.0, |best| best.1))
    }
}

impl Spline {
    fn last(&self) -> &Knot {
        &self.knots[self.knots.len() - 1]
    }

    /// A parameter's segment, the parameter within one lap, and how many laps come before that.
    fn locate(&self, parameter: f64) -> (usize, f64, f64) {
        let laps = (parameter / self.last().parameter).floor().masked(self.is_closed);
        let within = parameter - laps * self.last().parameter;
        (self.knots.partition_point(|knot| knot.parameter <= within).clamp(1, self.knots.len() - 1) - 1, within, laps)
    }

    /// The point and its first two derivatives. Past its ends a path runs straight on.
    fn derivatives(&self, index: usize, parameter: f64) -> [Position; 3] {
        let (a, b) = (&self.knots[index], &self.knots[index + 1]);
        let chord = b.parameter - a.parameter;
        let t = (parameter - a.parameter).within(0.0, chord);
        let (jerk, start) =
            ((b.bend - a.bend) / chord, (b.point - a.point) / chord - (a.bend * 2.0 + b.bend) * (chord / 6.0));
        let velocity = start + (a.bend + jerk * (0.5 * t)) * t;
        let point =
            a.point + (start + (a.bend * 0.5 + jerk * (t / 6.0)) * t) * t + velocity * (parameter - a.parameter - t);
        [point, velocity, a.bend + jerk * t]
    }

    fn distance_within(&self, index: usize, parameter: f64) -> f64 {
        let Knot { parameter: start, distance, .. } = self.knots[index];
        let pace =
            |[node, weight]: [f64; 2]| weight * self.derivatives(index, start + node * (parameter - start))[1].length();
        distance + (parameter - start) * QUADRATURE.map(pace).iter().sum::<f64>()
    }

    /// Finds the second derivatives with which the first have no jumps. An open path's ends are straight.
    fn bend(&mut self) {
        let count = self.knots.len() - 1;
        for index in (0..SWEEPS).flat_map(|_| usize::from(!self.is_closed)..count) {
            let (before, own, after) =
                (self.knots[(index + count - 1) % count], self.knots[index], self.knots[index + 1]);
            let [back, ahead] = [own.point - before.point, after.point - own.point];
            let [a, b] = [back.length(), ahead.length()];
            self.knots[index].bend =
                ((ahead / b - back / a) * 6.0 - before.bend * a - after.bend * b) / (2.0 * (a + b));
            self.knots[count].bend = self.knots[0].bend;
        }
    }

    /// Sets each normal at right angles to the path. If they are to be `found`, each is carried on from the one before,
    /// and a loop shares out the twist that it then lacks.
    fn orient(&mut self, found: bool) -> Result<()> {
        let count = self.knots.len();
        let tangent = |spline: &Self, index: usize| {
            spline.derivatives(index.min(count - 2), spline.knots[index].parameter)[1].normalized()
        };
        let first = tangent(self, 0);
        let mut carried = if first.y.abs() < 0.99 { Vec3::Y } else { Vec3::X }.to_f64();
        for index in 0..count {
            let (before, here) = (tangent(self, index.saturating_sub(1)), tangent(self, index));
            carried = Quat::between(before.to_f32(), here.to_f32()).to_unit_f64().rotate(carried);
            let given = if found { carried } else { self.knots[index].normal };
            let normal = given - here * here.dot(given);
            if normal.length() < 1e-3 {
                return Err(Error::invalid("it lies along the path").at("normals", index));
            }
            (self.knots[index].normal, carried) = (normal.normalized(), normal.normalized());
        }
        let (start, span) = (self.knots[0].normal, self.last().parameter);
        let lack = libm::atan2(carried.cross(start).dot(first), carried.dot(start));
        for index in 0..if found && self.is_closed { count } else { 0 } {
            let ((sine, cosine), normal) =
                (libm::sincos(lack * self.knots[index].parameter / span), self.knots[index].normal);
            self.knots[index].normal = normal * cosine + tangent(self, index).cross(normal) * sine;
        }
        Ok(())
    }
}
