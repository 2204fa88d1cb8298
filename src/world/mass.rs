//! Keeps a body's mass and sizes in step with its colliders.

use super::World;
use crate::state::body::{Extent, Mass};
use crate::state::collider::TallyTree;

/// What spares a run of edits to a body with many colliders from visiting them all each time. It lasts until a step.
pub(super) struct Refitted {
    tallies: TallyTree,
    /// Whether its contacts and joints have been told that its centre has moved.
    is_disturbed: bool,
}

impl World {
    /// Derives a body's mass and sizes from its colliders. Its material goes on moving as it did.
    pub(super) fn update_mass(&mut self, index: u32) {
        self.scratch.refitted.remove(&index);
        let body = &self.bodies[index];
        let measures = if body.is_static() { (body.mass, Extent::EMPTY) } else { self.colliders.measure(body) };
        if self.set_measures(index, measures) {
            self.disturb_anchors(index);
        }
    }

    /// The same, for when only one collider has come, changed or gone.
    pub(super) fn update_mass_for(&mut self, index: u32, collider: u32) {
        let (body, colliders) = (&self.bodies[index], &self.colliders);
        if body.is_static() || !colliders.are_many_on(body) {
            return self.update_mass(index);
        }
        let fresh = || Refitted { tallies: TallyTree::new(colliders, body), is_disturbed: false };
        let refitted = self.scratch.refitted.entry(index).or_insert_with(fresh);
        refitted.tallies.update(colliders, collider);
        let measures = refitted.tallies.measure(body);
        let is_news = measures.0.center != body.mass.center && !core::mem::replace(&mut refitted.is_disturbed, true);
        self.set_measures(index, measures);
        if is_news {
            self.disturb_anchors(index);
        }
    }

    /// Returns whether its centre has moved.
    fn set_measures(&mut self, index: u32, (mass, extent): (Mass, Extent)) -> bool {
        self.water.forget_colliders(index);
        let body = &mut self.bodies.items[index];
        let has_moved = mass.center != body.mass.center;
        (body.mass, body.extent) = (mass, extent);
        body.set_spindle(self.colliders.spindle_of(body));
        if has_moved {
            body.set_velocities(body.velocity_at(body.pose().apply(mass.center)), body.def.state.angular_velocity);
            body.set_pose(*body.pose());
        }
        self.bodies.summarize(index);
        has_moved
    }

    /// Anchors are measured from the centre of mass. Doing this again before a step changes nothing.
    fn disturb_anchors(&mut self, index: u32) {
        self.for_each_collider_of(index, |world, collider| world.disturb_pairs_of(collider, |_, _| true));
        self.for_each_joint_of(index, Self::disturb_joint);
    }
}
