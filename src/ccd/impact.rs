//! The impulses of one impact.
//!
//! First the approach is stopped, with friction. Then the bodies are sent apart along the normals alone. In that order
//! no impact can gain energy, however far off centre it is.

use crate::body::Mobility;
use crate::contact::Patch;
use crate::event::ContactPoint;
use crate::math::{Position, Vec3};
use crate::simd::Real;
use smallvec::SmallVec;

/// For several points, enough that a flat landing does not set a body spinning.
const ITERATIONS: usize = 12;

/// One of the two bodies, at the moment of impact.
#[derive(Clone, Copy)]
pub(super) struct Party {
    pub center: Position,
    pub mobility: Mobility,
    pub linear: Vec3,
    pub angular: Vec3,
}

struct Row<'a> {
    patch: &'a Patch,
    anchors: [Vec3; 2],
    separation: f32,
    mass: f32,
    approach: f32,
    impulse: f32,
    friction: Vec3,
}

pub(super) struct Collision<'a> {
    pub parties: [Party; 2],
    rows: SmallVec<[Row<'a>; 8]>,
}

impl<'a> Collision<'a> {
    /// Takes the points that are within `band` of the deepest, or of touching.
    pub fn new(parties: [Party; 2], patches: &'a [Patch], band: f32) -> Self {
        let deepest = patches.iter().fold(f32::INFINITY, |least, patch| least.at_most(patch.least_separation()));
        let mut collision = Self { parties, rows: SmallVec::new() };
        for patch in patches {
            for point in patch.points().iter().filter(|point| point.separation <= deepest.at_least(0.0) + band) {
                let (anchors, separation) = ([point.anchor, point.anchor - patch.face.offset], point.separation);
                let mut row =
                    Row { patch, anchors, separation, mass: 0.0, approach: 0.0, impulse: 0.0, friction: Vec3::ZERO };
                row.mass = mass_along(&parties, &row, patch.face.normal);
                row.approach = -velocity_at(&parties, &row).dot(patch.face.normal);
                collision.rows.push(row);
            }
        }
        collision
    }

    pub fn is_closing(&self) -> bool {
        self.rows.iter().any(|row| row.approach > 0.0)
    }

    pub fn resolve(&mut self, bounce_threshold: f32) {
        let is_simple = self.rows.len() == 1 && self.rows[0].patch.surface.dynamic_friction == 0.0;
        for _ in 0..if is_simple { 1 } else { ITERATIONS } {
            for row in &mut self.rows {
                row.rub(&mut self.parties);
                row.push(&mut self.parties, 0.0);
            }
        }
        if self.rows.iter().any(|row| row.approach > bounce_threshold && row.patch.surface.restitution > 0.0) {
            for _ in 0..if self.rows.len() == 1 { 1 } else { ITERATIONS } {
                for row in &mut self.rows {
                    row.push(&mut self.parties, row.patch.surface.restitution * row.approach.at_least(0.0));
                }
            }
        }
    }

    /// Moves the first body out of overlap by up to `limit`, so that a run of impacts cannot work it ever deeper.
    pub fn back_off(&mut self, limit: f32) {
        if let Some(deepest) = self.rows.iter().min_by(|a, b| a.separation.total_cmp(&b.separation)) {
            let Party { center, mobility, .. } = &mut self.parties[0];
            let free =
                mobility.linear * deepest.patch.face.normal * mobility.linear.diagonal().greatest().recip_or_zero();
            *center = center.offset(free * deepest.separation.within(-limit, 0.0));
        }
    }

    /// Each point, with its friction impulse.
    pub fn points(&self) -> impl Iterator<Item = (ContactPoint, Vec3)> {
        self.rows.iter().map(|row| {
            let point = ContactPoint {
                position: self.parties[0].center.offset(row.anchors[0]),
                normal: row.patch.face.normal,
                separation: row.separation.at_most(0.0),
                impulse: row.impulse,
                approach_speed: row.approach,
                parts: row.patch.tally.parts,
            };
            (point, row.friction)
        })
    }
}

impl Row<'_> {
    fn push(&mut self, parties: &mut [Party; 2], goal: f32) {
        let normal = self.patch.face.normal;
        let wanted = self.impulse + self.mass * (goal - velocity_at(parties, self).dot(normal));
        let impulse = wanted.within(0.0, self.patch.face.max_impulse);
        self.apply(parties, normal * (impulse - self.impulse));
        self.impulse = impulse;
    }

    fn rub(&mut self, parties: &mut [Party; 2]) {
        let limit = self.patch.surface.dynamic_friction * self.impulse;
        if limit == 0.0 && self.friction == Vec3::ZERO {
            return;
        }
        let (velocity, normal) = (velocity_at(parties, self), self.patch.face.normal);
        let slip = velocity - normal * velocity.dot(normal);
        let friction = (self.friction - slip * mass_along(parties, self, slip.normalized())).capped(limit);
        self.apply(parties, friction - self.friction);
        self.friction = friction;
    }

    fn apply(&self, parties: &mut [Party; 2], impulse: Vec3) {
        for ((party, anchor), impulse) in parties.iter_mut().zip(self.anchors).zip([-impulse, impulse]) {
            party.linear += party.mobility.linear * impulse;
            party.angular += party.mobility.angular * anchor.cross(impulse);
        }
    }
}

/// Of the second body relative to the first, less the target.
fn velocity_at([a, b]: &[Party; 2], row: &Row) -> Vec3 {
    let first = a.linear + a.angular.cross(row.anchors[0]);
    b.linear + b.angular.cross(row.anchors[1]) - first - row.patch.surface.target_velocity
}

fn mass_along(parties: &[Party; 2], row: &Row, direction: Vec3) -> f32 {
    let response = |side: usize| {
        let (mobility, arm) = (parties[side].mobility, row.anchors[side].cross(direction));
        direction.dot(mobility.linear * direction) + arm.dot(mobility.angular * arm)
    };
    (response(0) + response(1)).recip_or_zero()
}
