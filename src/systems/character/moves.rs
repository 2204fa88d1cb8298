//! One move of one character: ride the platform, get clear, rise, walk, and come down.

use super::ground::GroundSupport;
use super::mover::{CharacterMover, MoveProgress, Obstacle};
use super::{Character, CharacterMove, CharacterState, Ground};
use crate::base::error::check::MAX_COORDINATE;
use crate::base::id::NONE;
use crate::base::math::{Position, Vec3};
use crate::base::simd::Real;
use crate::collision::narrow::shape_query::QueryTouch;
use crate::state::body::MAX_SPEED;

/// Each takes it out of the collider that it is deepest in.
const RECOVERY_ROUNDS: usize = 4;

impl CharacterMover<'_> {
    /// The character after a move of `dt` seconds, under gravity of this strength.
    pub fn run(&self, order: &CharacterMove, gravity: f32, dt: f32) -> Character {
        let (last, up, start) = (self.character, self.def.up, self.feet());
        let mut progress = MoveProgress::at(start);
        let turn = self.ride(&mut progress, dt);
        let is_crushed = self.def.overlap_recovery && self.recover(&mut progress);

        let mut momentum = last.momentum;
        let carried =
            last.state.ground.map_or(Vec3::ZERO, |ground| ground.velocity).masked(self.def.gravity_scale > 0.0);
        if order.jump_speed > 0.0 && self.def.gravity_scale > 0.0 {
            momentum += carried + up * (order.jump_speed - momentum.dot(up));
        }
        // Half of the gain before the move and half after it makes a jump the same height at any rate.
        let half_gain = up * (0.5 * gravity * self.def.gravity_scale * dt);
        let jump = (up * order.jump_speed).masked(self.def.gravity_scale == 0.0);
        // The platform has already carried it through this move.
        let own = momentum - half_gain - carried.masked(order.jump_speed > 0.0);
        let footing = self.travel(&mut progress, ((order.velocity + own + jump) * dt).to_f64());

        momentum -= half_gain * 2.0;
        if footing.is_some() {
            momentum = Vec3::ZERO;
        } else if progress.hit_ceiling {
            momentum -= up * momentum.dot(up).at_least(0.0);
        } else if order.jump_speed == 0.0 {
            momentum += carried;
        }
        let mut next = self.settled(&progress, footing);
        let velocity = next.state.position.relative_to(start) / dt;
        next.state = CharacterState { velocity, turn, is_crushed, ..next.state };
        Character { momentum: momentum.capped(MAX_SPEED), ..next }
    }

    /// The character at rest where its body is, on the ground if that is within its skin.
    pub fn placed(&self) -> Character {
        let progress = MoveProgress::at(self.feet());
        self.settled(&progress, self.descend(&mut progress.clone(), self.def.skin_width.into()))
    }

    /// Follows what the ground has done since the last move, and returns the angle by which that turned it.
    fn ride(&self, progress: &mut MoveProgress, dt: f32) -> f32 {
        let Some(ground) = self.character.state.ground else { return 0.0 };
        let Some(collider) = self.scene.colliders.items.find(ground.collider) else { return 0.0 };
        let (body, then) = (self.scene.colliders[collider].body, &self.character.ground_pose);
        let (now, belt) = (self.scene.bodies[body].pose(), self.belt_velocity(collider, ground.material));
        if now == then && belt == Vec3::ZERO {
            return 0.0;
        }
        let turn = now.rotation.to_unit_f64() * then.rotation.to_unit_f64().inverse();
        let target = now.position + turn.rotate(progress.feet - then.position) + (belt * dt).to_f64();
        // The platform is already where it is taking the character, and may be in the way of getting there.
        self.passed.set(body);
        self.glide(progress, target - progress.feet);
        self.passed.set(NONE);
        (now.rotation * then.rotation.inverse()).to_rotation_vector().dot(self.def.up)
    }

    fn belt_velocity(&self, collider: u32, material: u16) -> Vec3 {
        let collider = &self.scene.colliders[collider];
        collider.pose.rotation.rotate(collider.material(material).surface_velocity)
    }

    /// Moves out of what overlaps it, by casts, so that no wall is passed. Returns whether it is crushed.
    fn recover(&self, progress: &mut MoveProgress) -> bool {
        for _ in 0..RECOVERY_ROUNDS {
            let Some(deepest) = self.deepest(progress.feet) else { return false };
            progress.note(&deepest);
            self.glide(progress, deepest.touch.normal.to_f64() * -deepest.touch.distance);
        }
        self.deepest(progress.feet).is_some_and(|deepest| -deepest.touch.distance > self.def.skin_width.into())
    }

    fn settled(&self, progress: &MoveProgress, footing: Option<GroundSupport>) -> Character {
        let ground = footing.map(|GroundSupport { obstacle: Obstacle { collider, touch }, normal, .. }| {
            let (hit, body) =
                (self.scene.hit(collider, &touch), &self.scene.bodies[self.scene.colliders[collider].body]);
            let velocity = body.velocity_at(touch.point) + self.belt_velocity(collider, touch.material);
            let QueryTouch { point, material, .. } = touch;
            (Ground { body: hit.body, collider: hit.collider, point, normal, velocity, material }, *body.pose())
        });
        let MoveProgress { feet, hit_side, hit_ceiling, .. } = *progress;
        let position = feet.max(Position::splat(-MAX_COORDINATE)).min(Position::splat(MAX_COORDINATE));
        let CharacterState { body, collider, .. } = self.character.state;
        let state = CharacterState { position, hit_side, hit_ceiling, body, collider, ..Default::default() };
        Character {
            def: *self.def,
            state: CharacterState { ground: ground.map(|ground| ground.0), ..state },
            momentum: Vec3::ZERO,
            ground_pose: ground.map(|ground| ground.1).unwrap_or_default(),
            moves: self.character.moves.wrapping_add(1),
            tread: footing.map_or(0.0, |footing| footing.tread),
            hits: progress
                .obstacles
                .iter()
                .map(|obstacle| self.scene.hit(obstacle.collider, &obstacle.touch))
                .collect(),
        }
    }
}
