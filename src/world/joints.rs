//! Makes, changes, reads and breaks joints.

use super::{Scratch, World};
use crate::base::error::{Result, check};
use crate::base::id::{BodyId, JointId, NONE};
use crate::base::math::Pose;
use crate::base::simd::StandardFloats;
use crate::state::event::{JointEvent, JointEventKind};
use crate::state::joint::{Fit, Joint, JointDef, JointKind, JointState, JointTarget, body_at};

impl World {
    /// Describes a joint of a named kind between two bodies as they now stand. `frames` are given in the world.
    ///
    /// ```
    /// use keel::*;
    ///
    /// let mut world = World::new(&Default::default())?;
    /// let door = world.create_body(&BodyDef::new(BodyType::Dynamic, Position::new(0.5, 1.0, 0.0)))?;
    /// let post = Pose::new(Position::new(0.0, 1.0, 0.0), Quat::between(Vec3::X, Vec3::Y));
    /// let mut hinge = world.joint_preset(JointKind::Hinge, [BodyId::NONE, door], [post; 2])?;
    /// hinge.angular[0] = JointAxis::limited(0.0, 1.5);
    /// hinge.angular[0].drive = Drive::motor(2.0, 50.0);
    /// let hinge = world.create_joint(&hinge)?;
    ///
    /// for _ in 0..60 {
    ///     world.step(1.0 / 60.0)?;
    /// }
    /// assert!((world.joint_state(hinge)?.angular.x - 1.5).abs() < 0.01);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn joint_preset(&self, kind: JointKind, bodies: [BodyId; 2], frames: [Pose; 2]) -> Result<JointDef> {
        let _floats = StandardFloats::enter();
        let ends = self.resolve_ends(bodies)?.map(|index| body_at(&self.bodies, index));
        let frames = [check::pose("frames[0]", frames[0])?, check::pose("frames[1]", frames[1])?];
        let fit = Fit {
            distance: frames[1].position.relative_to(frames[0].position).length(),
            masses: ends.map(|body| body.filter(|body| body.is_dynamic()).map_or(0.0, |body| body.mass.value)),
            length_scale: self.settings.length_scale,
        };
        let frames = [0, 1].map(|side| {
            let local = ends[side].map(|body| frames[side].relative_to(body.pose()));
            local.map_or(frames[side], |local| Pose::new(local.translation.to_f64(), local.rotation))
        });
        Ok(JointDef { bodies, frames, ..kind.def(&fit) })
    }

    /// Adds a joint, and wakes its bodies. If they are out of place, it draws them in without giving them speed.
    pub fn create_joint(&mut self, def: &JointDef) -> Result<JointId> {
        let _floats = StandardFloats::enter();
        let (def, bodies) = self.check_joint(def)?;
        self.joints.defs.reserve(1)?;
        let index = self.joints.insert();
        self.change_joint(index, &def, bodies);
        Ok(self.joints.defs.handle(index))
    }

    /// Removes a joint, and wakes its bodies.
    pub fn destroy_joint(&mut self, joint: JointId) -> Result<()> {
        let _floats = StandardFloats::enter();
        self.free_joint(self.joints.defs.resolve(joint)?);
        Ok(())
    }

    /// Every joint.
    pub fn joints(&self) -> impl Iterator<Item = JointId> {
        self.joints.defs.iter().map(|(index, _)| self.joints.defs.handle(index))
    }

    /// The joints on a body.
    pub fn joints_of(&self, body: BodyId) -> Result<impl Iterator<Item = JointId>> {
        Ok(self.joints.of(self.bodies.items.resolve(body)?, 0).map(|index| self.joints.defs.handle(index)))
    }

    /// A joint's description. One that has broken is not `enabled`.
    pub fn joint(&self, joint: JointId) -> Result<JointDef> {
        Ok(self.joints.def(self.joints.defs.resolve(joint)?))
    }

    /// Replaces a joint's description. A change to anything but `user_data` wakes its bodies.
    pub fn set_joint(&mut self, joint: JointId, def: &JointDef) -> Result<()> {
        let _floats = StandardFloats::enter();
        let (index, (def, bodies)) = (self.joints.defs.resolve(joint)?, self.check_joint(def)?);
        self.joints.defs[index].user_data = def.user_data;
        if self.joints.def(index) != def {
            self.change_joint(index, &def, bodies);
        }
        Ok(())
    }

    /// Changes only what one drive of a joint aims at. A change wakes its bodies.
    pub fn set_joint_target(&mut self, joint: JointId, target: JointTarget) -> Result<()> {
        let _floats = StandardFloats::enter();
        let (index, def) = self.aimed_joint(joint, target)?;
        self.revise_joint(index, &def);
        Ok(())
    }

    pub(crate) fn aimed_joint(&self, joint: JointId, target: JointTarget) -> Result<(u32, JointDef)> {
        let index = self.joints.defs.resolve(joint)?;
        Ok((index, self.joints.def(index).aimed_at(target)?))
    }

    /// Where a joint stands, and what it bears.
    pub fn joint_state(&self, joint: JointId) -> Result<JointState> {
        let _floats = StandardFloats::enter();
        Ok(self.joints.state(self.joints.defs.resolve(joint)?, &self.bodies))
    }

    /// The description to use, and its bodies' indices.
    pub(crate) fn check_joint(&self, def: &JointDef) -> Result<(JointDef, [u32; 2])> {
        Ok((def.checked()?, self.resolve_ends(def.bodies)?))
    }

    pub(super) fn resolve_ends(&self, bodies: [BodyId; 2]) -> Result<[u32; 2]> {
        let resolve = |body| if body == BodyId::NONE { Ok(NONE) } else { self.bodies.items.resolve(body) };
        Ok([resolve(bodies[0])?, resolve(bodies[1])?])
    }

    /// For a description that is known to be good, and that has the same bodies.
    pub(super) fn revise_joint(&mut self, index: u32, def: &JointDef) {
        if self.joints.def(index) != *def {
            self.change_joint(index, def, self.joints.headers[index as usize].bodies);
        }
    }

    /// For when only a joint's drives have changed.
    pub(super) fn rouse_joint(&mut self, index: u32) {
        let header = self.joints.headers[index as usize];
        if header.is_live {
            self.rouse_ends(header.bodies);
        }
    }

    fn change_joint(&mut self, index: u32, def: &JointDef, bodies: [u32; 2]) {
        let old_bodies = self.joints.headers[index as usize].bodies;
        let (before, after) = (self.joints.def(index).keeps_apart(), def.keeps_apart());
        if (before, old_bodies) != (after, bodies) {
            before.then(|| self.keep_apart(old_bodies, false));
            after.then(|| self.keep_apart(bodies, true));
        }
        if old_bodies != bodies {
            self.rouse_ends(old_bodies);
            self.joints.attach(index, bodies);
        }
        self.joints.describe(index, def, &self.bodies);
        self.disturb_joint(index);
    }

    pub(super) fn free_joint(&mut self, index: u32) {
        let bodies = self.joints.headers[index as usize].bodies;
        if self.joints.def(index).keeps_apart() {
            self.keep_apart(bodies, false);
        }
        self.joints.remove(index);
        self.rouse_ends(bodies);
    }

    fn keep_apart(&mut self, bodies: [u32; 2], apart: bool) {
        if self.rules.set_jointed(bodies, apart) {
            // Either body would do, and one may have thousands of colliders.
            let [mut first, second] = bodies.map(|body| self.colliders.of(&self.bodies[body]));
            let has_fewer = { second }.all(|_| first.next().is_some());
            drop(first);
            self.for_each_collider_of(bodies[usize::from(has_fewer)], Self::refilter);
        }
    }

    fn rouse_ends(&mut self, bodies: [u32; 2]) {
        bodies.into_iter().filter(|&body| body != NONE).for_each(|body| self.rouse(body));
    }

    /// For when a joint or one of its bodies has been changed.
    pub(super) fn disturb_joint(&mut self, index: u32) {
        let header = self.joints.headers[index as usize];
        let (bodies, was_live) = (header.bodies, header.is_live);
        let is_enabled = |body: u32| body_at(&self.bodies, body).is_none_or(|body| body.def.enabled);
        let is_live = self.joints.def(index).enabled && bodies.into_iter().all(is_enabled);
        self.joints.headers[index as usize].is_live = is_live;
        if is_live {
            self.joints.active.insert(index);
        } else {
            self.joints.active.remove(index);
            self.joints.unload(index);
        }
        if is_live || was_live {
            self.rouse_ends(bodies);
        }
    }

    /// `action` may remove the joint that it is given.
    pub(super) fn for_each_joint_of(&mut self, body: u32, mut action: impl FnMut(&mut Self, u32)) {
        let mut from = 0;
        while let Some(joint) = { self.joints.of(body, from).next() } {
            action(self, joint);
            from = joint + 1;
        }
    }

    /// Queues for waking the dynamic bodies that a waking body is jointed to.
    pub(super) fn wake_joints_of(&mut self, body: u32) {
        self.for_each_joint_of(body, |world, joint| {
            let header = &world.joints.headers[joint as usize];
            if header.is_live {
                world.joints.active.insert(joint);
                world.scratch.waking.extend(header.bodies.into_iter().filter(|&end| world.bodies.is_dynamic(end)));
            }
        });
    }

    /// Leaves only joints with an awake body active, and wakes any body that the host put to sleep beside an awake one.
    pub(super) fn review_joints(&mut self) {
        let (Scratch { unsettled, indices, .. }, bodies, headers) =
            (&mut self.scratch, &self.bodies, &self.joints.headers[..]);
        unsettled.fill(&self.joints.active, &self.workers, |joints, list| {
            let [found] = joints.sift(|joint| {
                let ends = headers[joint as usize].bodies;
                match ends.map(|body| bodies.awake.contains(body)) {
                    [true, true] => [false],
                    [false, false] => [true],
                    [first, _] => [bodies.is_dynamic(ends[usize::from(first)])],
                }
            });
            found.list(list, |joint| joint);
        });
        indices.clear();
        indices.extend(unsettled.parts().iter().flatten());
        while let Some(index) = self.scratch.indices.pop() {
            let bodies = self.joints.headers[index as usize].bodies;
            if bodies.iter().any(|&body| self.bodies.awake.contains(body)) {
                self.wake_dynamic(bodies);
            } else {
                self.joints.active.remove(index);
            }
        }
    }

    pub(super) fn break_joints(&mut self) {
        for slot in 0..self.scratch.islands.breakable.len() {
            let index = self.scratch.islands.breakable[slot];
            if self.joints.headers[index as usize].has_broken {
                let (def, &Joint { force, torque, .. }) = (self.joints.def(index), &self.joints.items[index as usize]);
                let (joint, bodies, user_data) = (self.joints.defs.handle(index), def.bodies, def.user_data);
                self.pending.joints.push(JointEvent {
                    kind: JointEventKind::Break,
                    joint,
                    mechanism: Default::default(),
                    bodies,
                    user_data,
                    force,
                    torque,
                });
                self.revise_joint(index, &JointDef { enabled: false, ..def });
            }
        }
    }
}
