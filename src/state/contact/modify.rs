//! Lets the host change contacts before they are solved.

use super::MAX_POINTS;
use super::manifold::{CachedManifold, CachedPoint};
use crate::base::error::check;
use crate::base::id::{BodyId, ColliderId};
use crate::base::math::{Position, Vec3};
use crate::base::simd::Real;
use crate::state::body::Bodies;
use crate::state::collider::Colliders;
use std::sync::Arc;

/// One point of a [`ContactEdit`].
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct ContactPointEdit {
    /// Read only.
    pub position: Position,
    /// Negative is depth.
    pub separation: f32,
    /// Clear it to drop the point.
    pub enabled: bool,
}

/// One manifold, as a contact modifier sees it. A change to a value that is not finite, or is negative, is ignored.
#[derive(Debug)]
#[non_exhaustive]
pub struct ContactEdit {
    /// Read only.
    pub colliders: [ColliderId; 2],
    /// Read only.
    pub bodies: [BodyId; 2],
    /// The colliders'. Read only.
    pub user_data: [u64; 2],
    /// Of the second body relative to the first, at the first point. Read only.
    pub relative_velocity: Vec3,
    /// From the first collider to the second.
    pub normal: Vec3,
    /// What the relative velocity is driven to: by friction along the surface, and at the least along the normal.
    pub target_velocity: Vec3,
    /// As the two materials combine it.
    pub static_friction: f32,
    /// As the two materials combine it.
    pub dynamic_friction: f32,
    /// As the two materials combine it.
    pub restitution: f32,
    /// The most that each point may push in the step, in N·s.
    pub max_impulse: f32,
    pub(crate) points: [ContactPointEdit; MAX_POINTS],
    pub(crate) point_count: usize,
}

impl ContactEdit {
    /// Its points, from one to four.
    pub fn points(&self) -> &[ContactPointEdit] {
        &self.points[..self.point_count]
    }

    /// Its points, to change.
    pub fn points_mut(&mut self) -> &mut [ContactPointEdit] {
        &mut self.points[..self.point_count]
    }
}

/// Changes a manifold of a pair that has [`PairFlags::MODIFY`](super::PairFlags::MODIFY), in each step that it has one.
pub type ContactModifier = Arc<dyn Fn(&mut ContactEdit) + Send + Sync>;

/// Runs the modifier on a manifold whose first body has its centre of mass at `center`.
pub(crate) fn modify(
    modifier: &ContactModifier,
    manifold: &mut CachedManifold,
    pair: [u32; 2],
    center: Position,
    (bodies, colliders): (&Bodies, &Colliders),
) {
    let [a, b] = pair.map(|collider| colliders[collider].body);
    let seen = |point: CachedPoint| ContactPointEdit {
        position: center.offset(point.anchor),
        separation: point.separation,
        enabled: true,
    };
    let points = manifold.points.map(seen);
    let mut edit = ContactEdit {
        colliders: pair.map(|collider| colliders.items.handle(collider)),
        bodies: [a, b].map(|body| bodies.items.handle(body)),
        user_data: pair.map(|collider| colliders[collider].def.user_data),
        relative_velocity: bodies[b].velocity_at(points[0].position) - bodies[a].velocity_at(points[0].position),
        normal: manifold.face.normal,
        target_velocity: manifold.surface.target_velocity,
        static_friction: manifold.surface.static_friction,
        dynamic_friction: manifold.surface.dynamic_friction,
        restitution: manifold.surface.restitution,
        max_impulse: manifold.face.max_impulse,
        points,
        point_count: manifold.points().len(),
    };
    modifier(&mut edit);
    apply(&edit, manifold);
}

fn apply(edit: &ContactEdit, manifold: &mut CachedManifold) {
    const MAX: f32 = 1e6;
    let sane = |new: f32, old: f32, limit: f32| if new >= 0.0 { new.at_most(limit) } else { old };
    let CachedManifold { face, surface, .. } = manifold;
    if edit.normal != face.normal {
        face.normal = check::direction("normal", edit.normal).unwrap_or(face.normal);
    }
    if edit.target_velocity.length() <= MAX {
        surface.target_velocity = edit.target_velocity;
    }
    face.max_impulse = sane(edit.max_impulse, face.max_impulse, f32::MAX);
    surface.static_friction = sane(edit.static_friction, surface.static_friction, MAX);
    surface.dynamic_friction = sane(edit.dynamic_friction, surface.dynamic_friction, MAX);
    surface.restitution = sane(edit.restitution, surface.restitution, 1.0);

    let (old, mut kept) = (core::mem::take(&mut manifold.points), 0);
    for (point, edit) in old.into_iter().zip(edit.points()).filter(|(_, edit)| edit.enabled) {
        let separation = if edit.separation.abs() <= MAX { edit.separation } else { point.separation };
        manifold.points[kept] = CachedPoint { separation, ..point };
        kept += 1;
    }
    manifold.face.count = kept as f32;
}
