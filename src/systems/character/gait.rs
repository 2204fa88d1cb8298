//! The parts of a character's velocity, and how the moves and the step hand them to each other.

use super::CharacterDef;
use crate::base::math::{Position, Vec3};
use crate::base::simd::Real;
use crate::state::body::MAX_SPEED;

/// Its body's velocity is `own + carried + slip`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Gait {
    /// What its moves make.
    pub own: Vec3,
    /// That of its ground, or of the ground that it left. It takes this on at once, as precise control needs.
    pub carried: Vec3,
    /// What blows and forces have added. Only friction takes it away.
    pub slip: Vec3,
    /// The sum as last written to its body. Any difference is the host's doing.
    pub written: Vec3,
    /// The speed upward of a jump or a fall, which the next move goes on with.
    pub rise: f32,
    /// How far its moves have taken it that no step has replayed, and over how long.
    pub trail: Vec3,
    pub trail_time: f32,
    /// The same upward, for a jump or fall that a dynamic body cut short. The solver decides how that ends.
    pub plunge: f32,
    /// What the last move asked for.
    pub wish: Vec3,
    /// `own`, in the last replay.
    pub replayed: Vec3,
    /// The change of level velocity that it has taken for itself, and has yet to push its ground back for.
    pub unpaid: Vec3,
    /// Whether a fluid bore on it in the last step. Gravity is then the step's, and not the moves'.
    pub is_wet: bool,
}

/// One character in one step.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Replay {
    pub character: u32,
    /// Its centre of mass as the step begins.
    pub start: Position,
    /// The part of its body's velocity that stands for its moves.
    pub own: Vec3,
    /// The support at its feet, if it needs one.
    pub foot: Option<u32>,
    /// Whether the host has put a force on it.
    pub is_forced: bool,
}

impl Gait {
    pub fn drift(&self) -> Vec3 {
        self.carried + self.slip
    }

    /// Takes in whatever has changed its body's velocity.
    pub fn notice(&mut self, velocity: Vec3) {
        self.slip += velocity - self.written;
        self.written = velocity;
    }

    /// The velocity to give its body.
    pub fn write(&mut self) -> Vec3 {
        self.written = (self.own + self.drift()).capped(MAX_SPEED);
        self.written
    }

    /// Its body has been stopped.
    pub fn rest(&mut self) {
        *self = Self { rise: self.rise, is_wet: self.is_wet, ..Self::default() };
    }

    /// The velocity at which a step of `dt` replays its trail, and how far behind it that begins.
    ///
    /// On ground with this `normal` the replay runs along it, at the higher end of the trail. A stair is then no leap
    /// that would fling what it carries.
    pub fn replay(&self, up: Vec3, normal: Option<Vec3>, dt: f32) -> (Vec3, Vec3) {
        let level = self.trail - up * self.trail.dot(up);
        let path = normal.map_or(self.trail, |normal| level - up * (normal.dot(level) / normal.dot(up)));
        let dropped = (path - self.trail).dot(up).at_least(0.0);
        ((path / self.trail_time.at_least(dt)).capped(MAX_SPEED), path + up * (self.plunge - dropped))
    }

    /// Forgets the part of its trail that a step of `dt` has replayed.
    pub fn spend_trail(&mut self, dt: f32) {
        let left = (self.trail_time - dt).at_least(0.0);
        (self.trail, self.trail_time, self.plunge) = (self.trail * (left * self.trail_time.recip_or_zero()), left, 0.0);
    }

    /// Takes on the velocity of its ground, by the `share` that the ground's mass allows. What a blow has left of its
    /// slip stays. If it `lands`, its speed toward the ground is left for the solver to stop.
    pub fn adopt(&mut self, velocity: Vec3, share: f32, up: Vec3, lands: bool) {
        if velocity == self.carried {
            return;
        }
        let (before, relative) = (self.drift(), self.drift() - velocity);
        let kept = self.slip * (relative.dot(self.slip) * self.slip.length_squared().recip_or_zero()).within(0.0, 1.0);
        let taken = relative - kept;
        let taken = taken - up * taken.dot(up).masked(lands);
        (self.carried, self.slip) = (velocity, if share < 1.0 { relative - taken * share } else { kept });
        self.owe(self.drift() - before, up);
    }

    pub fn owe(&mut self, change: Vec3, up: Vec3) {
        self.unpaid += change - up * change.dot(up);
    }

    /// Loses the drift that leads into a surface. A character in the air has nothing to carry it any farther.
    pub fn stop_at(&mut self, normal: Vec3, velocity: Vec3, is_airborne: bool) {
        let closing = normal.dot(velocity - self.drift()).at_least(0.0);
        let of_carried = normal.dot(velocity - self.carried).within(0.0, closing).masked(is_airborne);
        self.carried += normal * of_carried;
        self.slip += normal * (closing - of_carried);
    }

    /// Hands its speed along the up axis to whichever applies gravity.
    pub fn hand_over_rise(&mut self, def: &CharacterDef) {
        let gain = if self.is_wet { -self.rise } else { self.slip.dot(def.up).masked(def.falls()) };
        self.rise += gain;
        self.own += def.up * gain;
        self.slip -= def.up * gain;
    }
}
