//! A character's view of the world: the casts and overlaps of its capsule.

use super::{Character, CharacterDef, MAX_HITS};
use crate::base::id::NONE;
use crate::base::math::{Aabb, Position, Vec3};
use crate::base::simd::Real;
use crate::collision::narrow::shape_query::{QueryGoal, QueryTouch, ShapeQuery};
use crate::geometry::shape::Convex;
use crate::query::QueryScene;
use crate::state::body::BodyType;
use crate::state::contact::Rules;
use core::cell::Cell;
use smallvec::SmallVec;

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
    pub(super) scene: QueryScene<'a>,
    rules: &'a Rules,
    pub(super) character: &'a Character,
    pub(super) def: &'a CharacterDef,
    /// Its own collider.
    own: u32,
    /// The capsule with its skin.
    shape_query: ShapeQuery<'static>,
    pub(super) up: Position,
    /// The least height of a unit normal that it can stand on.
    pub(super) least_rise: f64,
    /// A body that it passes through for now, or `NONE`.
    pub(super) passed: Cell<u32>,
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

    /// Whether it could grow by `rise` without its head meeting anything.
    pub fn has_headroom(&self, rise: f32) -> bool {
        self.cast(self.feet(), self.up, rise.into()).is_none()
    }

    /// A box around all that has been looked at. Nothing outside it had a part in the result.
    pub fn seen(&self) -> Aabb {
        self.seen.get()
    }

    pub(super) fn feet(&self) -> Position {
        self.scene.bodies[self.scene.colliders[self.own].body].pose().position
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
    pub(super) fn deepest(&self, feet: Position) -> Option<Obstacle> {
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
