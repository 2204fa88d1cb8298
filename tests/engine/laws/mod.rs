//! Small scenes against closed formulas and conservation laws, each over a family of sizes, masses and step rates.
//!
//! A test measures its whole family before it fails, and lists every wrong figure. `--nocapture` shows the rest.

mod bounces;
mod breaking;
mod cars;
mod destruction;
mod drives;
mod drivetrains;
mod fast_bodies;
mod flotsam;
mod friction;
mod impacts;
mod linkages;
mod loads;
mod machines;
mod mass_edits;
mod mechanisms;
mod pendulums;
mod real_shapes;
mod sleep;
mod spin;
mod statics;
mod steps;

use crate::joints::WORLD;
use crate::scene::*;
use keel::*;

/// Steps a second.
const RATES: [f32; 3] = [60.0, 30.0, 120.0];

/// Each member of a family at each rate.
fn at_each_rate<T: Clone>(family: impl IntoIterator<Item = T>) -> impl Iterator<Item = (T, f32)> {
    family.into_iter().flat_map(|member| RATES.map(|hertz| (member.clone(), hertz)))
}

/// The first member of a family at each rate, and the others at 60 Hz: for scenes that are slow to run.
fn first_at_each_rate<T: Clone>(family: impl IntoIterator<Item = T>) -> impl Iterator<Item = (T, f32)> {
    let all = at_each_rate(family.into_iter().enumerate());
    all.filter(|((index, _), hertz)| *index == 0 || *hertz == 60.0).map(|((_, member), hertz)| (member, hertz))
}

/// What a test has measured. Dropping it fails the test if any figure was wrong.
#[derive(Default)]
struct Figures {
    count: usize,
    wrong: Vec<String>,
}

impl Figures {
    fn note(&mut self, is_right: bool, line: String) {
        self.count += 1;
        match is_right {
            true => println!("right: {line}"),
            false => self.wrong.push(line),
        }
    }

    fn near(&mut self, case: &str, what: &str, value: f32, expected: f32, tolerance: f32) {
        let line = format!("{case}: {what} is {value}, expected {expected} ± {tolerance}");
        self.note((value - expected).abs() <= tolerance, line);
    }

    fn at_most(&mut self, case: &str, what: &str, value: f32, limit: f32) {
        self.note(value <= limit, format!("{case}: {what} is {value}, expected at most {limit}"));
    }
}

impl Drop for Figures {
    fn drop(&mut self) {
        let is_fine = self.wrong.is_empty() || std::thread::panicking();
        assert!(is_fine, "{} of {} figures are wrong:\n{}", self.wrong.len(), self.count, self.wrong.join("\n"));
    }
}

impl Scene {
    /// A body whose state overflows is put back and disabled, which many a test would take for rest.
    fn step_soundly(&mut self, dt: f32) {
        self.step(dt).unwrap();
        assert!(
            self.events().bodies.iter().all(|event| event.kind != BodyEventKind::Fault),
            "a body's state overflowed"
        );
    }

    /// Shows the scene to `watcher` after each step.
    fn follow(&mut self, hertz: f32, seconds: f32, mut watcher: impl FnMut(&Scene)) {
        for _ in 0..(hertz * seconds).round() as usize {
            self.step_soundly(1.0 / hertz);
            watcher(self);
        }
    }

    fn pass(&mut self, hertz: f32, seconds: f32) {
        self.follow(hertz, seconds, |_| {});
    }

    /// The greatest that each of some measures is after any step.
    fn peaks<const N: usize>(&mut self, hertz: f32, seconds: f32, measure: impl Fn(&Scene) -> [f32; N]) -> [f32; N] {
        let mut peaks = [f32::NEG_INFINITY; N];
        self.follow(hertz, seconds, |scene| {
            peaks.iter_mut().zip(measure(scene)).for_each(|(peak, value)| *peak = peak.max(value));
        });
        peaks
    }

    /// The greatest gain and the greatest loss of energy, in joules.
    fn energy_swing(&mut self, hertz: f32, seconds: f32) -> [f32; 2] {
        let start = self.energy();
        self.peaks(hertz, seconds, |scene| {
            let gain = (scene.energy() - start) as f32;
            [gain, -gain]
        })
    }

    fn place(&self, body: BodyId) -> Vec3 {
        self.position(body).to_f32()
    }

    fn speed(&self, body: BodyId) -> f32 {
        self.velocity(body).length()
    }

    fn spin(&self, body: BodyId) -> Vec3 {
        self.state(body).angular_velocity
    }

    fn widest_gap(&self) -> f32 {
        self.joints().map(|joint| self.reading(joint).linear_error).fold(0.0, f32::max)
    }

    /// A hinge about the world's z.
    fn hinge(&mut self, bodies: [BodyId; 2], point: Position, change: impl FnOnce(&mut JointDef)) -> JointId {
        self.join_with(JointKind::Hinge, bodies, [Pose::new(point, Quat::between(Vec3::X, Vec3::Z)); 2], change)
    }
}

fn point(x: f32, y: f32, z: f32) -> Position {
    v(x, y, z).to_f64()
}

fn capsule(radius: f32, half_height: f32) -> Shape {
    Shape::capsule(radius, half_height).unwrap()
}

fn cylinder(radius: f32, half_height: f32) -> Shape {
    Shape::cylinder(radius, half_height).unwrap()
}

fn turn(axis: Vec3, degrees: f32) -> Quat {
    Quat::from_axis_angle(axis, degrees.to_radians())
}

/// Fractions from 0 up to 1, to put a blow at different times within a step.
fn phases(count: usize) -> impl Iterator<Item = f32> {
    (0..count).map(move |index| index as f32 / count as f32)
}
