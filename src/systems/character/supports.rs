//! What the solver is told of a character's surroundings, and of what it pushes.
//!
//! Each support takes the replayed velocity as rest. So it resists only what is done to the character, and never what
//! its moves have already found room for.

use super::mover::{CharacterMover, Obstacles};
use super::{Bump, Characters, Replay, Stance};
use crate::base::id::NONE;
use crate::base::math::{Position, Vec3};
use crate::base::simd::Real;
use crate::collision::narrow::shape_query::QueryTouch;
use crate::state::body::BodyType;
use crate::state::link::Support;
use smallvec::SmallVec;

/// The most walls that hold one character.
const MAX_WALLS: usize = 4;
/// Normals with a greater cosine belong to one wall.
const SAME_WALL: f32 = 0.99;

impl CharacterMover<'_> {
    /// The coefficient of friction under its feet.
    pub fn grip(&self, stance: &Stance) -> f32 {
        let [own, ground] = [self.character.collider, stance.collider].map(|index| &self.scene.colliders[index]);
        own.def.material.blend(ground.material(stance.ground.material)).dynamic_friction
    }

    fn arm(&self, body: u32, point: Position) -> Vec3 {
        point.relative_to(self.scene.bodies[body].center)
    }

    /// The ground holds it straight up, so it does not slide on any slope that it can stand on.
    pub fn foot(&self, stance: &Stance, replay: &Replay, weight: f32) -> Support {
        let velocity = replay.own + stance.belt_velocity(&self.scene);
        Support {
            arms: [self.arm(stance.body, stance.ground.point), Vec3::ZERO],
            gap: -self.character.gait.plunge,
            friction: self.grip(stance),
            first_force: weight,
            ..Support::new([stance.body, self.character.body], self.def.up, velocity)
        }
    }

    /// The weight of one that nothing pushes. It takes the ground down no faster than it would fall.
    pub fn burden(&self, stance: &Stance, gravity: f32, dt: f32) -> Support {
        let (down, gravity) = (-self.def.up, gravity * self.def.weight_scale());
        let velocity = self.scene.bodies[stance.body].velocity_at(stance.ground.point) + down * (gravity * dt);
        Support {
            arms: [Vec3::ZERO, self.arm(stance.body, stance.ground.point)],
            max_force: self.def.mass * gravity,
            ..Support::new([NONE, stance.body], down, velocity)
        }
    }

    /// A swimmer that strikes downward holds itself against its buoyancy, with up to its weight.
    pub fn dive(&self, replay: &Replay, weight: f32) -> Option<Support> {
        let (gait, down) = (&self.character.gait, -self.def.up);
        let dives =
            gait.is_wet && self.character.has_moved && self.character.stance.is_none() && gait.wish.dot(down) > 0.0;
        dives.then(|| Support { max_force: weight, ..Support::new([NONE, self.character.body], down, replay.own) })
    }

    /// Brings a dynamic body that it ran into up to its speed, as far as its strength allows. Its legs pass the push
    /// back to its ground.
    pub fn push(&self, bump: &Bump) -> Option<Support> {
        let collider = &self.scene.colliders[self.scene.colliders.items.find(bump.collider)?];
        let (stance, rise) = (self.character.stance, bump.normal.dot(self.def.up));
        let is_ground = stance.is_some_and(|stance| stance.body == collider.body);
        if collider.filtered_type() != BodyType::Dynamic
            || is_ground
            || self.is_gentle(bump.normal)
            || self.def.push_force == 0.0
        {
            return None;
        }
        let way = -(bump.normal - self.def.up * rise.masked(!self.is_ceiling(rise.into()))).normalized();
        let (base, arm, velocity) = match stance {
            Some(stance) => {
                (stance.body, self.arm(stance.body, stance.ground.point), stance.belt_velocity(&self.scene))
            }
            None => (NONE, Vec3::ZERO, self.character.gait.drift()),
        };
        let is_headed = self.def.is_pushable() && self.character.gait.plunge > 0.0;
        (way.dot(bump.wish) > 0.0 && !is_headed).then(|| Support {
            arms: [arm, self.arm(collider.body, bump.point)],
            max_force: self.def.push_force,
            ..Support::new([base, collider.body], way, velocity + bump.wish)
        })
    }

    /// Where its jump has met a dynamic body.
    pub fn head(&self, bump: &Bump, replay: &Replay) -> Option<Support> {
        let (plunge, rise) = (self.character.gait.plunge, bump.normal.dot(self.def.up));
        let body = self.scene.colliders[self.scene.colliders.items.find(bump.collider)?].body;
        (plunge > 0.0 && rise < 0.0).then(|| Support {
            arms: [self.arm(body, bump.point), Vec3::ZERO],
            gap: -rise * plunge,
            ..Support::new([body, self.character.body], bump.normal, replay.own)
        })
    }

    /// The scenery and the other characters within a radius of its body, which it may be pushed into.
    pub fn walls(&self, replay: &Replay, characters: &Characters, dt: f32) -> impl Iterator<Item = Support> {
        let feet = self.scene.bodies[self.character.body].pose().position;
        let (shape_query, reach) = (self.query_at(feet, self.def.radius.into()), f64::from(self.def.radius));
        let mut found = SmallVec::<[(u32, QueryTouch); 16]>::new();
        self.among(Obstacles::Scenery, || {
            self.for_each_near(&shape_query, reach, false, &mut |index, _| {
                let collider = &self.scene.colliders[index];
                shape_query.for_each_touch(collider.shape(), &collider.pose, reach, &mut |touch| {
                    found.push((index, *touch));
                    reach
                })
            })
        });
        if let Some(neighbors) = self.neighbors(&shape_query, reach) {
            found.extend(neighbors);
        }
        found.sort_unstable_by(|(a, first), (b, second)| {
            first.distance.total_cmp(&second.distance).then((a, first.child, first.triangle).cmp(&(
                b,
                second.child,
                second.triangle,
            )))
        });
        let mut walls = SmallVec::<[Support; MAX_WALLS]>::new();
        for (index, touch) in found {
            let normal = if self.character.stance.is_some() { self.as_wall(feet, &touch) } else { Some(touch.normal) };
            let is_new = |normal: &Vec3| {
                walls.len() < MAX_WALLS && walls.iter().all(|wall| wall.normal.dot(*normal) < SAME_WALL)
            };
            let Some(normal) = normal.filter(is_new) else { continue };
            let body = self.scene.colliders[index].body;
            let other = characters.slots().get(self.scene.bodies[body].character as usize);
            let velocity = replay.own - other.map_or(Vec3::ZERO, |other| other.gait.own);
            walls.push(Support {
                arms: [self.arm(body, touch.point), Vec3::ZERO],
                gap: (touch.distance as f32 + normal.dot(velocity) * dt).at_least(0.0),
                ..Support::new([body, self.character.body], normal, velocity)
            });
        }
        walls.into_iter()
    }
}
