//! A blast, which pushes each body by the area that it turns toward it.
//!
//! The solid angle of each collider's box is cut into cells, and a ray goes through each. One that reaches the collider
//! before anything else gives it that cell's share of the blast.

use super::World;
use crate::base::error::{Result, check};
use crate::base::math::{Aabb, Pose, Position, Vec3};
use crate::base::simd::{Real, StandardFloats};
use crate::collision::narrow::shape_query::{QueryGoal, STOP, ShapeQuery};
use crate::state::collider::Collider;

/// About how many rays a collider gets, if it fills little of the view.
const RAYS: f64 = 100.0;
/// In steradians: no cell is greater, unless it has been halved this many times.
const WIDEST_CELL: f64 = 0.02;
const MOST_HALVINGS: u32 = 12;
/// Colliders in one task.
const CHUNK: usize = 4;

/// A burst of momentum from a point. What is in its way takes it, and shields what is behind.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Blast {
    /// Where it goes off. A collider that holds this point is passed over.
    pub center: Position,
    /// In N·s on each square metre that faces it, a metre away. That falls with the square of the distance.
    pub impulse: f32,
    /// It also fades evenly to nothing here.
    pub radius: f32,
    /// In m/s: the speed of its gas, beyond which it throws nothing, however light.
    pub max_speed: f32,
    /// A bit for each layer that it pushes.
    pub layers: u64,
    /// A bit for each layer that gives cover.
    pub cover_layers: u64,
}

impl Blast {
    /// One that every layer feels and stops. A hand grenade's impulse is about 200.
    pub fn new(center: Position, radius: f32, impulse: f32) -> Self {
        Self { center, impulse, radius, max_speed: 300.0, layers: !0, cover_layers: !0 }
    }
}

/// A rectangle, as a corner and two sides, seen from the origin.
#[derive(Clone, Copy)]
struct Patch([Position; 3]);

impl Patch {
    /// By Van Oosterom and Strackee's formula for each half.
    fn solid_angle(&self) -> f64 {
        let [corner, u, v] = self.0;
        let triangle = |[a, b, c]: [Position; 3]| {
            let [x, y, z] = [a, b, c].map(Position::length);
            2.0 * libm::atan2(a.dot(b.cross(c)).abs(), x * y * z + a.dot(b) * z + a.dot(c) * y + b.dot(c) * x)
        };
        triangle([corner, corner + u, corner + u + v]) + triangle([corner, corner + u + v, corner + v])
    }

    /// Visits the middle and the solid angle of each of `count` by `count` cells, or of their parts if they are wide.
    fn for_each_cell(&self, count: u32, halvings: u32, visit: &mut dyn FnMut(Position, f64)) {
        let [corner, u, v] = self.0;
        let (u, v) = (u / f64::from(count), v / f64::from(count));
        for index in 0..count * count {
            let cell = Self([corner + u * f64::from(index % count) + v * f64::from(index / count), u, v]);
            match cell.solid_angle() {
                angle if angle > WIDEST_CELL && halvings < MOST_HALVINGS => cell.for_each_cell(2, halvings + 1, visit),
                angle => visit(cell.0[0] + (u + v) * 0.5, angle),
            }
        }
    }

    /// The faces of a collider's box that rays from `origin` enter it by, or from within it leave by.
    fn facing(collider: &Collider, origin: Position) -> impl Iterator<Item = Self> + Clone {
        let (bounds, eye) = (collider.shape().bounds(), collider.pose.unapply(origin));
        let (rotation, is_within) = (collider.pose.rotation, bounds.contains(&Aabb::new(eye, eye)));
        let faces = (0..6).map(move |face| (face / 2, [bounds.min, bounds.max][face % 2][face / 2], face % 2 == 1));
        faces.filter(move |&(axis, level, is_high)| is_within || (eye[axis] > level) == is_high).map(
            move |(axis, level, _)| {
                let (mut corner, mut sides) = (bounds.min, [Vec3::ZERO; 2]);
                corner[axis] = level;
                for (side, along) in sides.iter_mut().zip([(axis + 1) % 3, (axis + 2) % 3]) {
                    side[along] = bounds.max[along] - bounds.min[along];
                }
                Self([corner - eye, sides[0], sides[1]].map(|it| rotation.rotate(it).to_f64()))
            },
        )
    }
}

impl World {
    /// Pushes every dynamic body that the blast can see, at once.
    pub fn blast(&mut self, blast: &Blast) -> Result<()> {
        let _floats = StandardFloats::enter();
        let (center, radius) =
            (check::position("center", blast.center)?, check::between("radius", blast.radius, 1e-6, 1e9)?);
        check::finite("impulse", blast.impulse).and(check::limit("max_speed", blast.max_speed))?;
        let mut near = Vec::new();
        self.broad.for_each_movable(
            self.backend,
            &self.broad.place(&Aabb::around(Vec3::ZERO, Vec3::splat(radius)), center),
            &mut |index| {
                let collider = &self.colliders[index];
                let is_pushed =
                    self.bodies.is_dynamic(collider.body) && collider.def.filter.layer_bit() & blast.layers != 0;
                near.extend(
                    (is_pushed && !collider.def.is_trigger).then_some(([collider.body, index], [Vec3::ZERO; 2])),
                );
            },
        );
        near.sort_unstable_by_key(|hit| hit.0);
        self.workers.for_each_chunk(&mut near, CHUNK, |_, chunk| {
            chunk.iter_mut().for_each(|hit| hit.1 = self.blast_on(blast, hit.0[1]))
        });
        for hits in near.chunk_by(|a, b| a.0[0] == b.0[0]) {
            let [linear, angular] = [0, 1].map(|kind| hits.iter().fold(Vec3::ZERO, |sum, hit| sum + hit.1[kind]));
            let body = hits[0].0[0];
            let share = (blast.max_speed * self.bodies[body].mass.value / linear.length()).at_most(1.0);
            self.add_wrench(body, linear * share, angular * share, true);
        }
        Ok(())
    }

    /// The impulse on a collider, and its moment about the body's centre of mass.
    fn blast_on(&self, blast: &Blast, index: u32) -> [Vec3; 2] {
        let (collider, mut sum) = (&self.colliders[index], Position::ORIGIN);
        let (faces, radius) = (Patch::facing(collider, blast.center), f64::from(blast.radius));
        let total: f64 = faces.clone().map(|face| face.solid_angle()).sum();
        let point =
            ShapeQuery { goal: QueryGoal::Cast, pose: Pose::at(blast.center), ..ShapeQuery::ball(self.backend, 0.0) };
        for face in faces.filter(|_| total > 0.0) {
            face.for_each_cell((RAYS * face.solid_angle() / total).sqrt().ceil() as u32, 0, &mut |middle, angle| {
                let ray = ShapeQuery { direction: middle.normalized(), ..point };
                let touch =
                    ray.first_touch(collider.shape(), &collider.pose, radius, |_| true).filter(|it| it.distance > 0.0);
                if let Some(touch) = touch.filter(|touch| !self.is_covered(blast, &ray, index, touch.distance)) {
                    sum += ray.direction * (angle * (1.0 - touch.distance / radius));
                }
            });
        }
        // Every ray's line passes through the blast's centre.
        let impulse = sum * f64::from(blast.impulse);
        [impulse.to_f32(), (blast.center - self.bodies[collider.body].center).cross(impulse).to_f32()]
    }

    fn is_covered(&self, blast: &Blast, ray: &ShapeQuery, target: u32, distance: f64) -> bool {
        let mut is_covered = false;
        self.scene().for_each_near(ray, distance, &mut |index, limit| {
            let collider = &self.colliders[index];
            let is_own = collider.body == self.colliders[target].body;
            let covers = index != target
                && !collider.def.is_trigger
                && (is_own || collider.def.filter.layer_bit() & blast.cover_layers != 0);
            let is_before = |found: f64| found > 0.0 && (found, index) < (distance, target);
            is_covered |= covers
                && ray.first_touch(collider.shape(), &collider.pose, limit, |it| is_before(it.distance)).is_some();
            if is_covered { STOP } else { limit }
        });
        is_covered
    }
}
