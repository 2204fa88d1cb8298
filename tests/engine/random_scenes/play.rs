//! Steps a scene, and notes the first breach of each law.

use super::laws::Totals;
use super::*;

/// In seconds: how long a room is left to itself, before it is damped.
pub const LIVELY_TIME: usize = 5;
/// In metres.
const GREATEST_OVERLAP: f32 = 0.03;

/// The most energy that a scene may have: the lowest level that it has been at, with the tolerance.
struct Ceiling {
    /// An impact may hold energy for a moment and give it back, so a level counts once it has lasted four frames.
    levels: [f64; 4],
    lowest: f64,
    /// The most that motors can have put in.
    supplied: f64,
    /// The carrier's work is given the same tolerance as kinetic energy. These are where it starts, and its peak.
    first_stirred: f64,
    most_stirred: f64,
}

impl Ceiling {
    fn new(stage: &Stage, sum: &Totals) -> Self {
        let level = Self::level(stage, sum);
        Self { levels: [level; 4], lowest: level, supplied: 0.0, first_stirred: sum.stirred, most_stirred: 0.0 }
    }

    fn level(stage: &Stage, sum: &Totals) -> f64 {
        sum.energy() + 0.05 * sum.lively + if stage.in_room { sum.mass * f64::from(G) * 0.05 } else { 0.0 }
    }

    fn lower(&mut self, stage: &Stage, sum: &Totals) {
        self.levels.rotate_left(1);
        self.levels[3] = Self::level(stage, sum) - self.supplied;
        self.lowest = self.lowest.min(self.levels.into_iter().fold(f64::NEG_INFINITY, f64::max));
    }

    fn excess(&mut self, sum: &Totals, supply: f32) -> f64 {
        self.supplied += f64::from(supply);
        self.most_stirred = self.most_stirred.max((sum.stirred - self.first_stirred).abs());
        sum.energy() - self.supplied - 0.05 * self.most_stirred - self.lowest
    }
}

struct Play {
    stage: Stage,
    first: Totals,
    sum: Totals,
    ceiling: Ceiling,
    /// In seconds, for each piece's joint.
    open_for: Vec<f32>,
    breaches: BTreeMap<Law, String>,
}

/// Gives each law that the scene breaks, with when and how it first does.
pub fn play(stage: Stage) -> BTreeMap<Law, String> {
    assert!(stage.deepest_overlap().0 <= GREATEST_OVERLAP, "a scene starts with an overlap: {stage}");
    let (sum, open_for) = (stage.totals(), vec![0.0; stage.pieces.len()]);
    let ceiling = Ceiling::new(&stage, &sum);
    let mut play = Play { stage, first: sum, sum, ceiling, open_for, breaches: BTreeMap::new() };
    let replay_frame = play.stage.pick(2 * play.stage.hertz);
    play.frames(replay_frame);
    play.check_replay();
    if play.stage.in_room {
        play.frames(LIVELY_TIME * play.stage.hertz - replay_frame);
        play.damp();
        if play.stage.extra == Extra::Water {
            play.check_calm()
        } else {
            play.check_rest()
        }
        play.check_overlap();
    } else {
        play.frames(4 * play.stage.hertz - replay_frame);
    }
    play.breaches
}

impl Play {
    fn breach(&mut self, law: Law, how: impl FnOnce(&Stage) -> String) {
        self.breaches
            .entry(law)
            .or_insert_with(|| format!("at {:.3} s, {}", self.stage.scene.time(), how(&self.stage)));
    }

    /// The steps of one frame.
    fn cut_frame(&mut self) -> Vec<f32> {
        let mut steps = vec![1.0 / self.stage.hertz as f32];
        for _ in 0..if self.stage.extra == Extra::UnevenSteps { self.stage.pick(3) } else { 0 } {
            let part = steps[0] * self.stage.log_range(1e-5, 0.5);
            steps[0] -= part;
            steps.push(part);
        }
        steps
    }

    fn frames(&mut self, count: usize) {
        for _ in 0..count {
            if !self.sum.is_awake {
                return;
            }
            // Still water gives back what it took, so it holds things that began dry only to their first level.
            if self.stage.extra != Extra::Water {
                self.ceiling.lower(&self.stage, &self.sum);
            }
            for dt in self.cut_frame() {
                self.stage.scene.step(dt).unwrap();
                self.sum = self.stage.totals();
                self.check_totals(dt);
                self.check_pieces(dt);
            }
        }
    }

    fn check_totals(&mut self, dt: f32) {
        if self.stage.scene.events().bodies.iter().any(|event| event.kind == BodyEventKind::Fault) {
            self.breach(Law::Finite, |_| "a body was put back and disabled".into());
        }
        let excess = self.ceiling.excess(&self.sum, self.stage.power * dt);
        if excess > 0.0 && !self.stage.water_is_restless {
            self.breach(Law::Energy, |_| format!("{excess:.4} J past the tolerance"));
        }
        if self.stage.carrier != WORLD {
            return;
        }
        let drift = (self.sum.momentum - self.first.momentum).length() / self.first.momentum_scale;
        if drift > 0.01 {
            self.breach(Law::Momentum, |_| format!("a share of {drift:.4} has changed"));
        }
        let twist = (self.sum.spin - self.first.spin).length() / self.first.spin_scale;
        if twist > 0.02 {
            self.breach(Law::Spin, |_| format!("a share of {twist:.4} has changed"));
        }
    }

    fn check_pieces(&mut self, dt: f32) {
        for index in 0..self.stage.pieces.len() {
            let piece = &self.stage.pieces[index];
            let outside = if self.stage.in_room { self.stage.outside(piece) } else { 0.0 };
            let gap = piece.joint.map_or(0.0, |(joint, _)| {
                let [first, second] = self.stage.scene.reading(joint).frames;
                (first.position - second.position).length()
            });
            if outside >= 0.5 {
                self.breach(Law::Escape, |stage| format!("{} is {outside:.2} m outside", stage.describe(index)));
            }
            self.open_for[index] = if gap > 0.05 { self.open_for[index] + dt } else { 0.0 };
            if self.open_for[index] > 0.101 {
                self.breach(Law::Joint, |stage| format!("{} still has a gap of {gap:.3} m", stage.describe(index)));
            }
        }
    }

    fn check_replay(&mut self) {
        let (steps, mut snapshot): (Vec<_>, _) = ((0..20).flat_map(|_| self.cut_frame()).collect(), Snapshot::new());
        let scene = &mut self.stage.scene;
        scene.save(&mut snapshot).unwrap();
        let [first, second] = [(); 2].map(|()| {
            steps.iter().for_each(|&dt| scene.step(dt).unwrap());
            let hash = scene.state_hash();
            scene.restore(&snapshot).unwrap();
            hash
        });
        if first != second {
            self.breach(Law::Replay, |_| format!("20 frames gave {first:x} and then {second:x}"));
        }
    }

    /// Stops the room without a jolt to what is in it, turns motors into brakes, and damps every body.
    fn damp(&mut self) {
        let stage = &mut self.stage;
        if stage.extra == Extra::Kinematics {
            let frame = stage.frame();
            stage.boost(-frame.linear_velocity, -frame.angular_velocity);
            stage.scene.set_body_state(stage.carrier, &BodyState { pose: frame.pose, ..BodyState::default() }).unwrap();
            self.sum = stage.totals();
            self.ceiling = Ceiling::new(stage, &self.sum);
        }
        for piece in &stage.pieces {
            stage.scene.edit_body(piece.body, |def| (def.linear_damping, def.angular_damping) = (1.0, 1.0));
            if let Some((joint, _)) = piece.joint.filter(|_| stage.power > 0.0) {
                stage.scene.edit_joint(joint, |def| def.angular[0].drive.target_velocity = 0.0);
            }
        }
        stage.power = 0.0;
        self.sum.is_awake = true;
    }

    /// The index of the piece that is awake and moves fastest, and its speed at about its rim.
    fn fastest(&self) -> Option<(usize, f32)> {
        let awake = self.stage.pieces.iter().enumerate().filter(|(_, piece)| self.stage.scene.awake(piece.body));
        let speeds = awake.map(|(index, piece)| {
            let state = self.stage.scene.state(piece.body);
            (index, state.linear_velocity.length() + state.angular_velocity.length() * piece.size / 2.0)
        });
        speeds.max_by(|a, b| a.1.total_cmp(&b.1))
    }

    fn check_rest(&mut self) {
        self.frames(22 * self.stage.hertz);
        let earlier: Vec<_> = self.stage.pieces.iter().map(|piece| self.stage.center_of(piece)).collect();
        self.frames(3 * self.stage.hertz);
        // What is on its way downhill may keep others awake.
        let is_downhill = self.stage.pieces.iter().zip(earlier).any(|(piece, earlier)| {
            let went = self.stage.center_of(piece) - earlier;
            self.stage.scene.awake(piece.body) && went.y < 0.0 && went.length() > 0.025
        });
        if let Some((index, speed)) = self.fastest().filter(|_| !is_downhill) {
            self.breach(Law::Rest, |stage| format!("{} is awake, at {speed:.4} m/s", stage.describe(index)));
        }
    }

    /// What floats may rise, drift or roll over for a long time, so it need not sleep.
    fn check_calm(&mut self) {
        self.frames(10 * self.stage.hertz);
        let limit = if self.stage.water_is_restless { 5.0 } else { 1.0 };
        if let Some((index, speed)) = self.fastest().filter(|&(_, speed)| speed > limit) {
            self.breach(Law::Calm, |stage| format!("{} moves at {speed:.2} m/s", stage.describe(index)));
        }
    }

    fn check_overlap(&mut self) {
        let (depth, index, other) = self.stage.deepest_overlap();
        if depth > GREATEST_OVERLAP {
            self.breach(Law::Overlap, |stage| {
                let other = stage.pieces.iter().position(|piece| piece.body == other);
                let other = other.map_or("the room".into(), |other| stage.describe(other));
                format!("{} is {depth:.3} m inside {other}", stage.describe(index))
            });
        }
    }
}
