//! One move of one character: get clear, rise, walk, and come down.

use super::ground::GroundSupport;
use super::mover::{CharacterMover, MoveProgress, Obstacle, Obstacles};
use super::{Bump, Character, CharacterMove, Gait, Ground, MAX_HITS, Stance};
use crate::base::error::check::MAX_COORDINATE;
use crate::base::id::NONE;
use crate::base::math::{Position, Vec3};
use crate::base::simd::Real;
use crate::query::QueryScene;
use crate::state::body::{BodyType, MAX_SPEED};

/// Each takes it out of the collider that it is deepest in.
const RECOVERY_ROUNDS: usize = 4;

/// What a move, or being carried, comes to. Working it out only reads the world.
#[derive(Clone)]
pub(crate) struct MoveResult {
    pub progress: MoveProgress,
    pub stance: Option<Stance>,
    pub gait: Gait,
    pub is_crushed: bool,
}

impl CharacterMover<'_> {
    /// A move of `dt` seconds, under gravity of this strength.
    pub fn run(&self, order: &CharacterMove, gravity: f32, dt: f32) -> MoveResult {
        let (def, up, mut gait) = (self.def, self.def.up, self.character.gait);
        let mut progress = MoveProgress::at(self.feet());
        let travel = 2.0 * (order.velocity.length() + gait.rise.abs()) * dt + def.snap_distance + 2.0 * def.skin_width;
        if !self.is_in_clearing(travel) {
            self.part_from_others(&mut progress, dt);
        }
        let (is_crushed, start) = (def.overlap_recovery && self.recover(&mut progress), progress.feet);

        if order.jump_speed > 0.0 && def.falls() {
            gait.rise = order.jump_speed;
            gait.slip -= up * gait.slip.dot(up);
            gait.carried -= up * gait.carried.dot(up).masked(self.character.stance.is_none());
        }
        // Half of the gain before the move and half after it makes a jump the same height at any rate.
        let half_gain = (0.5 * gravity * def.gravity_scale * dt).masked(!gait.is_wet);
        gait.wish = order.velocity + up * (gait.rise - half_gain + order.jump_speed.masked(!def.falls()));
        gait.rise = (gait.rise - 2.0 * half_gain).within(-MAX_SPEED, MAX_SPEED);
        let is_climbing = (gait.slip + gait.wish).dot(up) > 0.0;
        let footing = self.travel(&mut progress, (gait.wish * dt).to_f64(), is_climbing);

        let mut shift = progress.feet.relative_to(start);
        let lands = footing.filter(|_| self.character.stance.is_none()).map(|footing| footing.obstacle.collider);
        let stopper = lands.or(progress.ceiling.filter(|_| gait.rise > 0.0));
        if stopper.is_some_and(|collider| self.gives_way(collider)) {
            gait.slip += up * gait.rise;
            gait.plunge += shift.dot(up);
            shift -= up * shift.dot(up);
        } else if lands.is_some() {
            gait.slip -= up * (gait.slip.dot(up) - (gait.slip + gait.wish).dot(up).at_least(0.0));
        }
        gait.rise = gait.rise.masked(footing.is_none() && stopper.is_none());
        (gait.own, gait.trail, gait.trail_time) = (shift / dt, gait.trail + shift, gait.trail_time.at_least(dt));
        MoveResult { is_crushed, ..self.settled(progress, footing, gait) }
    }

    /// The character where its body is, on the ground if that is within its skin.
    pub fn placed(&self) -> MoveResult {
        let (progress, gait) = (MoveProgress::at(self.feet()), self.character.gait);
        let footing = self.descend(&mut progress.clone(), self.def.skin_width.into());
        let stance = footing.map(|footing| self.stance_on(&footing));
        let mut gait = Gait { trail: Vec3::ZERO, plunge: 0.0, ..gait };
        if let Some(stance) = &stance {
            gait.adopt(stance.ground.velocity, 1.0, self.def.up, false);
        }
        MoveResult { progress, stance, gait: Gait { unpaid: Vec3::ZERO, ..gait }, is_crushed: false }
    }

    /// Whether the solver shares a blow between the character and this collider.
    fn gives_way(&self, collider: u32) -> bool {
        self.def.is_pushable() && self.scene.colliders[collider].filtered_type() == BodyType::Dynamic
    }

    /// Moves out of the scenery that overlaps it, by casts, so that no wall is passed. Returns whether it is crushed.
    fn recover(&self, progress: &mut MoveProgress) -> bool {
        for _ in 0..RECOVERY_ROUNDS {
            let Some(deepest) = self.deepest(progress.feet) else { return false };
            progress.note(&deepest);
            let way_out = deepest.touch.normal.to_f64() * -deepest.touch.distance;
            self.among(Obstacles::Bodies, || self.glide(progress, way_out));
        }
        self.deepest(progress.feet).is_some_and(|deepest| -deepest.touch.distance > self.def.skin_width.into())
    }

    pub(super) fn settled(
        &self,
        mut progress: MoveProgress,
        footing: Option<GroundSupport>,
        mut gait: Gait,
    ) -> MoveResult {
        let stance = footing.map(|footing| self.stance_on(&footing));
        if let Some(stance) = &stance {
            let lands = self.character.stance.is_none();
            gait.adopt(stance.ground.velocity, self.share_of(stance), self.def.up, lands);
        }
        progress.feet = progress.feet.max(Position::splat(-MAX_COORDINATE)).min(Position::splat(MAX_COORDINATE));
        MoveResult { progress, stance, gait, is_crushed: self.character.is_crushed }
    }

    /// The ground's share of the mass of the two.
    fn share_of(&self, stance: &Stance) -> f32 {
        let mass = self.scene.bodies[stance.body].mass.value;
        if self.gives_way(stance.collider) { mass / (mass + self.def.mass) } else { 1.0 }
    }

    fn stance_on(&self, &GroundSupport { obstacle, normal, tread }: &GroundSupport) -> Stance {
        let (hit, collider) =
            (self.scene.hit(obstacle.collider, &obstacle.touch), &self.scene.colliders[obstacle.collider]);
        let ground = Ground {
            body: hit.body,
            collider: hit.collider,
            point: hit.point,
            normal,
            velocity: Vec3::ZERO,
            material: hit.material,
        };
        let (body, pose) = (collider.body, collider.pose);
        let mut stance = Stance { ground, collider: obstacle.collider, body, pose, part: obstacle.part(), tread };
        stance.ground.velocity = stance.velocity(&self.scene);
        stance
    }
}

impl Obstacle {
    fn part(&self) -> u32 {
        [self.touch.child, self.touch.triangle].into_iter().find(|&part| part != NONE).unwrap_or(0)
    }
}

impl Character {
    /// Adds what it has met to its bumps. Call it before its gait is replaced by the result's.
    pub fn note_bumps(&mut self, result: &MoveResult, wish: Vec3, scene: &QueryScene) {
        for obstacle in &result.progress.obstacles {
            let stance = result.stance.as_ref().filter(|stance| stance.collider == obstacle.collider);
            let is_underfoot = stance.is_some_and(|stance| stance.ground.point == obstacle.touch.point);
            if is_underfoot && self.stance.is_some() {
                continue;
            }
            let (point, normal) = (obstacle.touch.point, obstacle.touch.normal);
            let velocity = scene.bodies[scene.colliders[obstacle.collider].body].velocity_at(point);
            let bump = Bump {
                collider: scene.colliders.items.handle(obstacle.collider),
                point,
                normal,
                part: obstacle.part(),
                wish,
                approach_speed: normal.dot(velocity - self.gait.drift() - wish).at_least(0.0),
                impulse: self.def.mass * normal.dot(velocity - self.gait.written).at_least(0.0),
            };
            let count = self.bumps.len();
            match self.bumps.iter_mut().find(|old| old.collider == bump.collider) {
                Some(old) if old.approach_speed < bump.approach_speed => *old = bump,
                None if count < MAX_HITS => self.bumps.push(bump),
                _ => {}
            }
        }
    }
}
