//! One move of one character: ride the platform, get clear, rise, walk, and come down.

use super::ground::GroundSupport;
use super::{Character, CharacterDef, CharacterMove, CharacterState, Ground, MAX_HITS};
use crate::base::error::check::MAX_COORDINATE;
use crate::base::id::NONE;
use crate::base::math::{Aabb, Position, Vec3};
use crate::base::simd::Real;
use crate::collision::narrow::shape_query::{QueryGoal, QueryTouch, ShapeQuery};
use crate::geometry::shape::Convex;
use crate::query::QueryScene;
use crate::state::body::{BodyType, MAX_SPEED};
use crate::state::contact::Rules;
use core::cell::Cell;
use smallvec::SmallVec;

/// Each takes it out of the collider that it is deepest in.
const RECOVERY_ROUNDS: usize = 4;
/// The share of the skin by which it may sink before it is moved out. Casts alone never sink it that far.
const SINK_SHARE: f64 = 0.02;

/// A collider, by its index, and where the capsule meets it.
#[derive(Clone, Copy)]
pub(super) struct Obstacle {
    pub collider: u32,
    pub touch: QueryTouch,
}

/// How far a move has come. An attempt that may be given up works on a copy.
#[derive(Clone, Default)]
pub(super) struct MoveProgress {
    pub feet: Position,
    pub hit_side: bool,
    pub hit_ceiling: bool,
    pub obstacles: SmallVec<[Obstacle; MAX_HITS]>,
}

impl MoveProgress {
    pub fn at(feet: Position) -> Self {
        Self { feet, ..Self::default() }
    }

    pub fn note(&mut self, obstacle: &Obstacle) {
        if self.obstacles.len() < MAX_HITS && self.obstacles.iter().all(|other| other.collider != obstacle.collider) {
            self.obstacles.push(*obstacle);
        }
    }
}

/// A character, and the world as it sees it.
pub(crate) struct CharacterMover<'a> {
    scene: QueryScene<'a>,
    rules: &'a Rules,
    character: &'a Character,
    pub(super) def: &'a CharacterDef,
    /// Its own collider.
    own: u32,
    /// The capsule with its skin.
    shape_query: ShapeQuery<'static>,
    pub(super) up: Position,
    /// The least height of a unit normal that it can stand on.
    pub(super) least_rise: f64,
    /// A body that it passes through for now, or `NONE`.
    passed: Cell<u32>,
    /// Holds all that it has looked at.
    seen: Cell<Aabb>,
}

impl<'a> CharacterMover<'a> {
    pub fn new(scene: QueryScene<'a>, rules: &'a Rules, character: &'a Character, own: u32) -> Self {
        /// Lets it stand on a slope that is at the limit but for rounding, and never on a wall.
        const SLOPE_ROUNDING: f64 = 1e-5;
        const WALL_RISE: f64 = 0.01;
        let (def, half_height) = (&character.def, character.def.half_height());
        let capsule = Convex::Segment { half_height, radius: def.radius + def.skin_width };
        let shape_query = ShapeQuery::new(scene.backend, capsule, Aabb::around(Vec3::ZERO, Vec3::Y * half_height));
        Self {
            scene,
            rules,
            character,
            def,
            own,
            shape_query: ShapeQuery { pose: def.pose(), back_faces: false, ..shape_query },
            up: def.up.to_f64().normalized(),
            least_rise: (libm::cos(def.slope_limit.into()) - SLOPE_ROUNDING).at_least(WALL_RISE),
            passed: Cell::new(NONE),
            seen: Cell::new(Aabb::EMPTY),
        }
    }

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

    /// Whether it could grow by `rise` without its head meeting anything.
    pub fn has_headroom(&self, rise: f32) -> bool {
        self.cast(self.feet(), self.up, rise.into()).is_none()
    }

    /// A box around all that has been looked at. Nothing outside it had a part in the result.
    pub fn seen(&self) -> Aabb {
        self.seen.get()
    }

    fn feet(&self) -> Position {
        self.scene.bodies[self.scene.colliders[self.own].body].pose().position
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

    /// Where the capsule's axis pierces a triangle, the shortest way off that one may lead only onto the next.
    fn squared_up(&self, feet: Position, touch: &QueryTouch) -> QueryTouch {
        let radius = f64::from(self.shape_query.convex.radius());
        if touch.triangle == NONE || -touch.distance < radius {
            return *touch;
        }
        let normal = touch.face_normal.to_f64();
        let reach = radius + f64::from(self.def.half_height()) * normal.dot(self.up).abs();
        QueryTouch {
            distance: normal.dot(self.center(feet) - touch.point) - reach,
            normal: touch.face_normal,
            ..*touch
        }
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

    /// The height above its feet from which a step up is measured, if it began the move on the ground.
    pub(super) fn last_tread(&self) -> Option<f64> {
        self.character.state.ground.map(|_| self.character.tread)
    }

    fn center(&self, feet: Position) -> Position {
        feet + self.up * f64::from(self.def.center_height())
    }

    /// The first thing in the way. Something that it already overlaps is in the way only of going deeper.
    pub(super) fn cast(&self, feet: Position, direction: Position, distance: f64) -> Option<Obstacle> {
        /// The sine below which a motion runs along a surface that it overlaps.
        const ALONG: f64 = 1e-5;
        let shape_query = ShapeQuery { goal: QueryGoal::Cast, direction, ..self.shape_query };
        let blocks = |touch: &QueryTouch| {
            touch.distance >= 0.0 || self.squared_up(feet, touch).normal.to_f64().dot(direction) < -ALONG
        };
        let first = self.first(shape_query, feet, distance, true, blocks)?;
        Some(Obstacle { touch: QueryTouch { distance: first.touch.distance.at_least(0.0), ..first.touch }, ..first })
    }

    /// Dynamic bodies are left out: the solver moves those out of the character.
    fn deepest(&self, feet: Position) -> Option<Obstacle> {
        let sink = (SINK_SHARE * f64::from(self.def.skin_width)).at_least(2.0 * self.shape_query.touch_depth());
        self.first(self.shape_query, feet, -sink, false, |_| true)
    }

    fn first(
        &self,
        mut shape_query: ShapeQuery,
        feet: Position,
        limit: f64,
        meets_dynamic: bool,
        accept: impl Fn(&QueryTouch) -> bool,
    ) -> Option<Obstacle> {
        shape_query.pose.position = self.center(feet);
        let path = shape_query.region(self.def.skin_width).swept((shape_query.direction * limit).to_f32());
        self.seen.set(self.seen.get().union(&path));
        let (colliders, mut first) = (self.scene.colliders, None::<Obstacle>);
        self.scene.for_each_near(&shape_query, limit, &mut |index, limit| {
            let collider = &colliders[index];
            if !self.meets(index) || (collider.body_type == BodyType::Dynamic && !meets_dynamic) {
                return limit;
            }
            let Some(touch) = shape_query.first_touch(collider.shape(), &collider.pose, limit, &accept) else {
                return limit;
            };
            if first.is_none_or(|first| (touch.distance, index) < (first.touch.distance, first.collider)) {
                first = Some(Obstacle { collider: index, touch });
            }
            touch.distance.at_least(0.0).at_most(limit)
        });
        first.map(|first| Obstacle { touch: self.squared_up(feet, &first.touch), ..first })
    }

    fn meets(&self, index: u32) -> bool {
        let (own, other) = (&self.scene.colliders[self.own], &self.scene.colliders[index]);
        other.body != own.body
            && other.body != self.passed.get()
            && !other.def.is_trigger
            && self.rules.matrix.objection(&own.def.filter, &other.def.filter).is_none()
            && !self.rules.is_ignored([self.own, index])
    }
}
