//! A character's view of the world: the casts and overlaps of its capsule.

use super::{Character, CharacterDef, MAX_HITS};
use crate::base::id::NONE;
use crate::base::math::{Aabb, Position, Vec3};
use crate::base::simd::Real;
use crate::collision::narrow::shape_query::{HasLeaves, QueryGoal, QueryTouch, ShapeQuery};
use crate::geometry::shape::Convex;
use crate::query::QueryScene;
use crate::state::body::BodyType;
use crate::state::collider::Collider;
use crate::state::contact::Rules;
use core::cell::Cell;
use smallvec::SmallVec;

/// The share of the skin by which it may sink before it is moved out. Casts alone never sink it that far.
const SINK_SHARE: f64 = 0.02;

/// A collider, by its index, and where the capsule meets it.
#[derive(Clone, Copy)]
pub(crate) struct Obstacle {
    pub collider: u32,
    pub touch: QueryTouch,
}

/// What its casts meet.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Obstacles {
    Statics,
    /// Static and kinematic bodies, other than characters.
    Scenery,
    SceneryAndGround,
    /// All but characters.
    Bodies,
    All,
}

/// How far a move has come. An attempt that may be given up works on a copy.
#[derive(Clone, Default)]
pub(crate) struct MoveProgress {
    pub feet: Position,
    pub hit_side: bool,
    /// The collider that it hit its head on.
    pub ceiling: Option<u32>,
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
    /// The capsule with its skin.
    shape_query: ShapeQuery<'static>,
    pub(super) up: Position,
    /// The least height of a unit normal that it can stand on.
    pub(super) least_rise: f64,
    pub(super) obstacles: Cell<Obstacles>,
    /// A box that is known to hold no other character.
    pub(super) clearing: Cell<Aabb>,
    /// Holds all that it has looked at.
    seen: Cell<Aabb>,
}

impl<'a> CharacterMover<'a> {
    pub fn new(scene: QueryScene<'a>, rules: &'a Rules, character: &'a Character) -> Self {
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
            shape_query: ShapeQuery { pose: def.pose(), back_faces: false, ..shape_query },
            up: def.up.to_f64().normalized(),
            least_rise: (libm::cos(def.slope_limit.into()) - SLOPE_ROUNDING).at_least(WALL_RISE),
            obstacles: Cell::new(Obstacles::All),
            clearing: Cell::new(Aabb::EMPTY),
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
        self.def.position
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
        self.character.stance.map(|stance| stance.tread)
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
        let first = self.first(shape_query, feet, distance, blocks)?;
        Some(Obstacle { touch: QueryTouch { distance: first.touch.distance.at_least(0.0), ..first.touch }, ..first })
    }

    /// Of the scenery. The solver parts it from dynamic bodies.
    pub(super) fn deepest(&self, feet: Position) -> Option<Obstacle> {
        self.among(Obstacles::Scenery, || self.first(self.shape_query, feet, -self.sink(), |_| true))
    }

    /// How deep in its skin a thing may be left.
    pub(super) fn sink(&self) -> f64 {
        (SINK_SHARE * f64::from(self.def.skin_width)).at_least(2.0 * self.shape_query.touch_depth())
    }

    pub(super) fn among<R>(&self, obstacles: Obstacles, job: impl FnOnce() -> R) -> R {
        let before = self.obstacles.replace(obstacles);
        let result = job();
        self.obstacles.set(before);
        result
    }

    /// Asks for distances from the capsule, of up to `reach`.
    pub(super) fn query_at(&self, feet: Position, reach: f64) -> ShapeQuery<'static> {
        let mut shape_query = self.shape_query;
        shape_query.pose.position = self.center(feet);
        self.seen.set(self.seen.get().union(&self.scene.region(&shape_query, self.def.skin_width + reach as f32)));
        shape_query
    }

    fn first(
        &self,
        mut shape_query: ShapeQuery,
        feet: Position,
        limit: f64,
        accept: impl Fn(&QueryTouch) -> bool,
    ) -> Option<Obstacle> {
        shape_query.pose.position = self.center(feet);
        let path = self.scene.region(&shape_query, self.def.skin_width).swept((shape_query.direction * limit).to_f32());
        self.seen.set(self.seen.get().union(&path));
        let mut first = None::<Obstacle>;
        self.for_each_near(&shape_query, limit, !self.clearing.get().contains(&path), &mut |index, limit| {
            let collider = &self.scene.colliders[index];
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

    /// Visits the obstacles whose boxes the query meets. The visitor returns the limit from then on.
    pub(super) fn for_each_near(
        &self,
        shape_query: &ShapeQuery,
        mut limit: f64,
        may_meet_characters: bool,
        visit: &mut dyn FnMut(u32, f64) -> f64,
    ) {
        let (obstacles, ground) = (self.obstacles.get(), self.character.stance.map_or(NONE, |stance| stance.body));
        let counts = |collider: &Collider| match obstacles {
            Obstacles::All => true,
            _ if collider.is_on_character => false,
            Obstacles::Bodies => true,
            Obstacles::SceneryAndGround if collider.body == ground => true,
            _ => collider.body_type != BodyType::Dynamic,
        };
        let classes = match obstacles {
            Obstacles::Statics => 1,
            Obstacles::All if may_meet_characters => 3,
            _ => 2,
        };
        let shape_query = shape_query.measured_from(self.scene.broad.origin());
        for tree in self.scene.broad.trees().into_iter().take(classes).filter(|tree| tree.len() > 0) {
            limit = shape_query.walk(HasLeaves::Tree(tree), limit, &mut |index, limit| {
                if counts(&self.scene.colliders[index]) && self.meets(index) { visit(index, limit) } else { limit }
            });
        }
    }

    pub(super) fn meets(&self, index: u32) -> bool {
        let other = &self.scene.colliders[index];
        other.body != self.character.body
            && !other.def.is_trigger
            && self.rules.objection_of_host(self.scene.colliders, [self.character.collider, index]).is_none()
    }
}
