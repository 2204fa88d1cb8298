//! The exact part of a sphere, capsule or cylinder that lies below a level surface.

use super::statics::{Statics, rise};
use crate::base::math::{Mat3, Position, Sym3, Transform, Vec3};
use crate::base::simd::Real;
use crate::geometry::shape::{Geometry, Shape};
use core::f64::consts::PI;

/// In radians: the axis is taken to be at least this far from upright and from level, where the formulas divide by
/// zero.
const LEAST_TILT: f64 = 1e-7;
/// Half of the eight-point Gauss-Legendre rule, which is good to 1e-7 on these integrands: nodes and weights.
const GAUSS: [(f64, f64); 4] = [
    (0.183_434_642_495_649_8, 0.362_683_783_378_362),
    (0.525_532_409_916_329, 0.313_706_645_877_887_3),
    (0.796_666_477_413_626_7, 0.222_381_034_453_374_5),
    (0.960_289_856_497_536_3, 0.101_228_536_290_376_3),
];

/// A cylinder with flat or round ends, in the shape's frame. A sphere is a capsule without length.
#[derive(Clone, Copy, Debug)]
pub(super) struct Round {
    center: Vec3,
    axis: Vec3,
    radius: f64,
    half_height: f64,
    round_ends: bool,
}

/// Integrals in the plane of symmetry, about the part's centre: x is level, y is up, and the axis leans toward +x.
#[derive(Default)]
struct Section {
    volume: f64,
    moment: Position,
    wetted_area: f64,
    /// Over the waterplane, of 1, x, x² and z².
    plane: [f64; 4],
}

/// The part of a disc that lies beyond a chord.
struct CircularSegment {
    /// Half the angle of its arc.
    angle: f64,
    area: f64,
    /// Integrals of the distance from the disc's centre toward the arc, of its square, and of the square across.
    along: f64,
    along_squared: f64,
    across_squared: f64,
}

impl CircularSegment {
    /// `chord` is the chord's distance from the centre, negative if the segment holds the centre.
    fn new(radius: f64, chord: f64) -> Self {
        let cos = (chord / radius).within(-1.0, 1.0);
        let (angle, sin, square) = (libm::acos(cos), (1.0 - cos * cos).sqrt(), radius * radius);
        let (sector, fourth) = (angle - sin * cos, square * square);
        Self {
            angle,
            area: square * sector,
            along: 2.0 / 3.0 * square * radius * sin * sin * sin,
            along_squared: fourth * (sector / 4.0 + sin * sin * sin * cos / 2.0),
            across_squared: fourth * (sector / 4.0 - sin * sin * sin * cos / 6.0),
        }
    }

    /// The integral of half of what the square of the distance from the centre lacks of the radius's.
    fn slack(&self, radius: f64) -> f64 {
        0.5 * (radius * radius * self.area - self.along_squared - self.across_squared)
    }
}

impl Round {
    pub fn of(shape: &Shape, transform: &Transform) -> Option<Self> {
        let (radius, half_height, round_ends) = match *shape.geometry() {
            Geometry::Sphere { radius } => (radius, 0.0, true),
            Geometry::Capsule { radius, half_height } => (radius, half_height, true),
            Geometry::Cylinder { radius, half_height } => (radius, half_height, false),
            _ => return None,
        };
        let (center, axis) = (transform.translation, transform.rotation.rotate(Vec3::Y));
        Some(Self { center, axis, radius: radius.into(), half_height: half_height.into(), round_ends })
    }

    pub fn area(&self) -> f32 {
        let ends = if self.round_ends { 4.0 } else { 2.0 };
        (PI * self.radius * (4.0 * self.half_height + ends * self.radius)) as f32
    }

    /// For a shape whose frame has these `axes` and `origin`, with the surface at the height `level`.
    pub fn below(&self, axes: Mat3, origin: Vec3, level: f32) -> Statics {
        let (center, axis) = (origin + axes * self.center, axes * self.axis);
        let axis = if self.half_height == 0.0 { Vec3::Y } else { axis * 1f32.copysign(axis.y) };
        let lean = Vec3::new(axis.x, 0.0, axis.z);
        let (sin, cos) = (f64::from(lean.length()).at_least(LEAST_TILT), f64::from(axis.y).at_least(LEAST_TILT));
        let (lean, depth) = (lean.try_normalized().unwrap_or(Vec3::X), f64::from(level) - f64::from(center.y));
        let reach = 2.0 * (self.radius + self.half_height);
        let Section { volume, moment, wetted_area, plane } =
            self.section(Position::new(sin, cos, 0.0).normalized(), depth.at_most(reach));

        let [area, first, along, across] = plane.map(|integral| integral as f32);
        let (middle, ahead, aside) = (rise(center), rise(lean) - Vec3::X, rise(lean.cross(Vec3::Y)) - Vec3::X);
        let mixed = Sym3::outer(middle + ahead) - Sym3::outer(middle) - Sym3::outer(ahead);
        Statics {
            volume: volume as f32,
            moment: center * volume as f32 + lean * moment.x as f32 + Vec3::Y * moment.y as f32,
            potential: volume * depth - moment.y,
            wetted_area: wetted_area as f32,
            waterplane: Sym3::outer(middle) * area
                + mixed * first
                + Sym3::outer(ahead) * along
                + Sym3::outer(aside) * across,
            ..Statics::default()
        }
    }

    /// `depth` is that of the centre.
    fn section(&self, axis: Position, depth: f64) -> Section {
        let mut sum = Section::default();
        if self.half_height > 0.0 {
            self.add_shaft(&mut sum, axis, depth);
        }
        if self.round_ends {
            self.add_dome(&mut sum, axis, depth);
            self.add_dome(&mut sum, -axis, depth);
        }
        sum
    }

    /// Cuts the shaft into sheets along its axis, at `u` from it. A sheet is dry, wet to some height, or all wet.
    fn add_shaft(&self, sum: &mut Section, axis: Position, depth: f64) {
        let (r, h, down) = (self.radius, self.half_height, Position::new(axis.y, -axis.x, 0.0));
        let [lower, upper] = [-h, h].map(|end| CircularSegment::new(r, (end * axis.y - depth) / axis.x));
        sum.volume += 2.0 * h * upper.area;
        sum.moment += down * (2.0 * h * upper.along);
        sum.wetted_area += 4.0 * h * r * upper.angle + if self.round_ends { 0.0 } else { lower.area + upper.area };
        // Over the angle around the axis, the integrands are smooth.
        let (middle, half) = (0.5 * (lower.angle + upper.angle), 0.5 * (lower.angle - upper.angle));
        for (node, weight) in GAUSS.into_iter().filter(|_| half > 0.0).flat_map(|(x, w)| [(x, w), (-x, w)]) {
            let (sin, cos) = libm::sincos(middle + half * node);
            let (u, width, turn) = (r * cos, 2.0 * r * sin, half * weight);
            let top = ((depth + u * axis.x) / axis.y).within(-h, h);
            let strip = width * r * sin * turn;
            sum.volume += strip * (top + h);
            sum.moment += (down * u + axis * (0.5 * (top - h))) * (strip * (top + h));
            sum.wetted_area += 2.0 * r * turn * (top + h);
            let (x, area) = (down.x * u + axis.x * top, strip / axis.y);
            sum.add_plane([area, area * x, area * x * x, area * width * width / 12.0]);
        }
    }

    /// The half ball at the end that `axis` points to. The divergence theorem turns its volume and moment into
    /// integrals over its two flat faces, and Gauss and Bonnet give the area of its curved one.
    fn add_dome(&self, sum: &mut Section, axis: Position, depth: f64) {
        let (r, center) = (self.radius, axis * self.half_height);
        let level = (depth - center.y).within(-r, r);
        if level == -r {
            return;
        }
        let (cut_radius, sin) = ((r * r - level * level).sqrt().at_least(f64::MIN_POSITIVE), axis.x.abs());
        let (cut, base) =
            (CircularSegment::new(cut_radius, -level * axis.y / sin), CircularSegment::new(r, -level / sin));
        let corner = libm::acos((axis.y * r / cut_radius).within(-1.0, 1.0));
        let curved = 2.0 * r * (r * corner + level * cut.angle);
        let volume = (r * curved + level * cut.area) / 3.0;
        sum.volume += volume;
        sum.moment += center * volume + axis * base.slack(r) - Position::new(0.0, cut.slack(cut_radius), 0.0);
        sum.wetted_area += curved;
        let (x, along) = (center.x, cut.along.copysign(axis.x));
        sum.add_plane([
            cut.area,
            cut.area * x + along,
            cut.area * x * x + 2.0 * x * along + cut.along_squared,
            cut.across_squared,
        ]);
    }
}

impl Section {
    fn add_plane(&mut self, integrals: [f64; 4]) {
        self.plane.iter_mut().zip(integrals).for_each(|(sum, integral)| *sum += integral);
    }
}
