//! Takes a character where a step has taken its body, as far as the scenery lets it.

use super::mover::{CharacterMover, MoveProgress, Obstacles};
use super::{Gait, MoveResult, Replay, Stance};
use crate::base::math::{Position, Vec3};
use crate::base::simd::Real;
use crate::state::link::SupportLoad;

impl CharacterMover<'_> {
    /// Call it while the body is where the step left it. `foot` is what its feet bore. Returns the result, and the
    /// angle by which its ground has turned it.
    pub fn carried(&self, replay: &Replay, foot: Option<SupportLoad>, gravity: f32, dt: f32) -> (MoveResult, f32) {
        let (body, mut gait, up) = (&self.scene.bodies[self.character.body], self.character.gait, self.def.up);
        let is_disturbed = body.def.state.linear_velocity != gait.written;
        gait.notice(body.def.state.linear_velocity);
        let shift = match is_disturbed {
            true => body.center.relative_to(replay.start) - replay.own * dt,
            false => gait.drift() * dt,
        } - up * gait.plunge;

        let mut progress = MoveProgress::at(self.feet());
        let (mut stance, mut ride, mut turn) = (self.character.stance, (gait.carried * dt).to_f64(), 0.0);
        if let Some(stance) = &mut stance {
            (ride, turn) = self.ride(stance, dt);
        }
        let mut stray = shift - ride.to_f32();
        let mut is_lifted = false;
        if let Some(stance) = &stance {
            (stray, is_lifted) = self.slip_on(stance, &mut gait, (stray, foot), gravity, dt);
        }
        // Whatever else moves has gone on ahead, and may be in the way of getting there.
        self.among(Obstacles::Statics, || self.glide(&mut progress, ride));
        let mut footing = None;
        if stray != Vec3::ZERO {
            let is_climbing = is_lifted || (stance.is_none() && gait.rise + gait.slip.dot(up) > 0.0);
            footing =
                self.among(Obstacles::SceneryAndGround, || self.travel(&mut progress, stray.to_f64(), is_climbing));
            stance = None;
        }
        self.stop_at_obstacles(&progress, &mut gait, stance.is_none() && footing.is_none());
        if footing.is_some() && self.character.stance.is_none() {
            (gait.rise, gait.slip) = (0.0, gait.slip - up * gait.slip.dot(up).at_most(0.0));
        }
        let result = self.settled(progress, footing, gait);
        (MoveResult { stance: result.stance.or(stance), ..result }, turn)
    }

    /// Brings the stance to where its ground now is. Returns how far that takes the feet, and how far it turns them.
    fn ride(&self, stance: &mut Stance, dt: f32) -> (Position, f32) {
        let (now, then) = (self.scene.colliders[stance.collider].pose, stance.pose);
        let turn = now.rotation.to_unit_f64() * then.rotation.to_unit_f64().inverse();
        let belt = (stance.belt_velocity(&self.scene) * dt).to_f64();
        let moved =
            |point: Position| (now.position + turn.rotate(point - then.position) - point).masked(now != then) + belt;
        // On what tips or rolls, it is the point of support that it goes with.
        let is_dynamic = self.scene.bodies[stance.body].is_dynamic();
        let ride = moved(if is_dynamic { stance.ground.point } else { self.feet() });
        (stance.ground.point, stance.pose) = (stance.ground.point + ride, now);
        stance.ground.velocity = stance.velocity(&self.scene);
        (ride, (now.rotation * then.rotation.inverse()).to_rotation_vector().dot(self.def.up))
    }

    /// Splits its drift into the ground's and its slip. Returns how far it strays over the ground, and whether it is
    /// lifted off.
    fn slip_on(
        &self,
        stance: &Stance,
        gait: &mut Gait,
        (stray, foot): (Vec3, Option<SupportLoad>),
        gravity: f32,
        dt: f32,
    ) -> (Vec3, bool) {
        let (up, gain) = (self.def.up, self.def.weight_scale() * gravity * dt);
        let (slip, stray) = match foot {
            Some(SupportLoad { has_held, .. }) => {
                let slip = gait.drift() - stance.ground.velocity;
                (slip, stray.masked(!has_held || self.def.is_slipping(slip)))
            }
            // It was not in the solver's hands.
            None => {
                let level = gait.slip - up * gait.slip.dot(up);
                let slip = level - level.capped(self.grip(stance) * gain)
                    + up * gait.slip.dot(up).masked(gait.slip.dot(up) > gain);
                (slip, ((gait.slip + slip) * (0.5 * dt)).masked(slip != Vec3::ZERO))
            }
        };
        let is_lifted = slip.dot(up) > gain;
        (gait.carried, gait.slip) = (stance.ground.velocity, slip);
        (stray - up * stray.dot(up).masked(!is_lifted), is_lifted)
    }

    fn stop_at_obstacles(&self, progress: &MoveProgress, gait: &mut Gait, is_airborne: bool) {
        for obstacle in &progress.obstacles {
            let body = &self.scene.bodies[self.scene.colliders[obstacle.collider].body];
            let normal =
                if is_airborne { Some(obstacle.touch.normal) } else { self.as_wall(progress.feet, &obstacle.touch) };
            if let Some(normal) = normal {
                gait.stop_at(normal, body.velocity_at(obstacle.touch.point), is_airborne);
            }
        }
    }
}
