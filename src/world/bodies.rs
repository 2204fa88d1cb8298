//! Makes, changes and reads bodies.

use super::World;
use crate::base::error::{Error, Result, check};
use crate::base::id::{BodyId, NONE};
use crate::base::math::{Pose, Vec3};
use crate::base::simd::StandardFloats;
use crate::geometry::shape::MassProperties;
use crate::state::body::{Body, BodyDef, BodyState, BodyType, CcdMode, MAX_SPEED};

impl World {
    /// Adds a body. It has no shape until it is given colliders.
    pub fn create_body(&mut self, def: &BodyDef) -> Result<BodyId> {
        let _floats = StandardFloats::enter();
        let body = Body::described(def)?;
        self.bodies.items.reserve(1)?;
        let index = self.add_body(&body);
        Ok(self.bodies.items.handle(index))
    }

    #[inline]
    pub(super) fn add_body(&mut self, body: &Body) -> u32 {
        let is_awake = body.def.enabled && if body.is_dynamic() { body.def.awake } else { body.is_moving() };
        let (is_static, index) = (body.is_static(), self.bodies.insert(body));
        if is_awake {
            self.bodies.awake.insert(index);
        }
        if !is_static {
            self.update_mass(index);
        }
        index
    }

    /// Removes a body with its colliders and joints, and wakes what it held up.
    pub fn destroy_body(&mut self, body: BodyId) -> Result<()> {
        let _floats = StandardFloats::enter();
        self.remove_body(self.free_standing_body(body)?);
        self.give_back_memory();
        Ok(())
    }

    pub(super) fn remove_body(&mut self, index: u32) {
        self.note_population();
        self.set_enabled(index, false);
        self.for_each_joint_of(index, Self::free_joint);
        self.for_each_collider_of(index, Self::free_collider);
        self.bodies.remove(index);
        self.water.forget_body(index);
        self.scratch.refitted.remove(&index);
    }

    /// The index of a body that is not a character's.
    pub(crate) fn free_standing_body(&self, body: BodyId) -> Result<u32> {
        let index = self.bodies.items.resolve(body)?;
        if self.bodies[index].is_character() { Err(self.refusal_of_part("body", index)) } else { Ok(index) }
    }

    /// Every body.
    pub fn bodies(&self) -> impl Iterator<Item = BodyId> {
        self.bodies.items.iter().map(|(index, _)| self.bodies.items.handle(index))
    }

    /// The bodies that the last step moved, and that still exist.
    pub fn moved_bodies(&self) -> impl Iterator<Item = BodyId> {
        self.moved.iter().copied().filter(|&body| self.bodies.items.find(body).is_some())
    }

    /// A body's description as it is now.
    pub fn body(&self, body: BodyId) -> Result<BodyDef> {
        let index = self.bodies.items.resolve(body)?;
        let (body, awake) = (&self.bodies[index], self.bodies.awake.contains(index));
        Ok(BodyDef { awake, body_type: body.shown_type(), ..body.def })
    }

    /// Changes whatever differs from [`World::body`]. A change to anything but `user_data` and `awake` wakes it.
    pub fn set_body(&mut self, body: BodyId, def: &BodyDef) -> Result<()> {
        let _floats = StandardFloats::enter();
        let (index, old, new) = (self.bodies.items.resolve(body)?, self.body(body)?, def.checked()?);
        if new.body_type != old.body_type {
            self.free_standing_body(body)?;
        }
        for collider in self.colliders.of(&self.bodies[index]) {
            super::colliders::check_fit(
                self.colliders[collider].shape(),
                &self.colliders[collider].def,
                new.body_type,
            )?;
        }
        let character = self.characters.slots().get(self.bodies[index].character as usize);
        self.change_body(index, &character.map_or(new, |character| character.def.body(&new)))
    }

    pub(super) fn change_body(&mut self, index: u32, &new: &BodyDef) -> Result<()> {
        let old = BodyDef { awake: self.bodies.awake.contains(index), ..self.bodies[index].def };
        self.bodies[index].def = BodyDef { enabled: old.enabled, state: old.state, ..new };
        if (BodyDef { user_data: old.user_data, awake: old.awake, ..new }) != old {
            if new.body_type != old.body_type {
                self.change_type(index);
            }
            if new.ccd != old.ccd {
                self.for_each_collider_of(index, |world, collider| {
                    world.colliders[collider].is_speculative = new.ccd == CcdMode::Speculative;
                    world.refilter(collider);
                });
            }
            self.update_mass(index);
            // A velocity that the host has not changed is that of the material, which may have a new centre.
            let is_kept = new.state.linear_velocity == old.state.linear_velocity;
            let linear_velocity = if is_kept { self.bodies[index].def.state } else { new.state }.linear_velocity;
            self.apply_state(index, &BodyState { linear_velocity, ..new.state });
            self.set_enabled(index, new.enabled);
            self.disturb(index);
            self.rouse(index);
        }
        if new.awake != old.awake { self.set_awake(self.bodies.items.handle(index), new.awake) } else { Ok(()) }
    }

    /// A body's pose and velocities.
    pub fn body_state(&self, body: BodyId) -> Result<BodyState> {
        Ok(self.bodies[self.bodies.items.resolve(body)?].def.state)
    }

    /// Sets a body's velocities and, if its pose differs, puts it there at once. A change wakes it.
    pub fn set_body_state(&mut self, body: BodyId, state: &BodyState) -> Result<()> {
        let _floats = StandardFloats::enter();
        self.apply_state(self.bodies.items.resolve(body)?, &state.checked()?);
        Ok(())
    }

    /// A body's mass as the solver uses it, in its own frame.
    pub fn body_mass(&self, body: BodyId) -> Result<MassProperties> {
        let _floats = StandardFloats::enter();
        let body = &self.bodies[self.bodies.items.resolve(body)?];
        let mass = if body.is_static() { self.colliders.measure(body).0 } else { body.mass };
        Ok(mass.properties())
    }

    /// A body's pose a `fraction` of the way through the last step, for drawing between steps.
    pub fn interpolated_pose(&self, body: BodyId, fraction: f32) -> Result<Pose> {
        let _floats = StandardFloats::enter();
        let body = &self.bodies[self.bodies.items.resolve(body)?];
        Ok(body.pose_between(check::between("fraction", fraction, 0.0, 1.0)?))
    }

    /// Has a kinematic body move to `pose` over the next step, pushing what is in its way, and stop there.
    pub fn set_target_pose(&mut self, body: BodyId, pose: &Pose) -> Result<()> {
        let _floats = StandardFloats::enter();
        let pose = self.check_target(body, pose)?;
        self.targets.push((body, pose));
        Ok(())
    }

    pub(crate) fn check_target(&self, body: BodyId, pose: &Pose) -> Result<Pose> {
        match self.bodies[self.free_standing_body(body)?].def.body_type {
            BodyType::Kinematic => check::pose("pose", *pose),
            other => Err(Error::argument("the body's type", other, "Kinematic, to have a target pose")),
        }
    }

    /// The index of a body that can follow a target.
    fn follower(&self, body: BodyId) -> Option<u32> {
        let follows = |def: &BodyDef| def.enabled && def.body_type == BodyType::Kinematic;
        self.bodies.items.find(body).filter(|&index| follows(&self.bodies[index].def))
    }

    /// Stops the bodies that have reached their targets, and gives those with new ones the velocity to get there.
    pub(super) fn aim_at_targets(&mut self, dt: f32) {
        while let Some((id, _)) = self.reached.pop() {
            if let Some(index) = self.follower(id).filter(|&index| self.bodies[index].follows_target) {
                self.bodies[index].set_velocities(Vec3::ZERO, Vec3::ZERO);
            }
        }
        core::mem::swap(&mut self.targets, &mut self.reached);
        for slot in 0..self.reached.len() {
            let (id, target) = self.reached[slot];
            let Some(index) = self.follower(id) else { continue };
            let body = &mut self.bodies.items[index];
            let (shift, turn) = body.motion_to(&target);
            body.set_velocities((shift / dt).capped(MAX_SPEED), (turn / dt).capped(MAX_SPEED));
            body.follows_target = true;
            self.bodies.summaries[index as usize].ahead = body.pace().travel_ahead(dt, self.settings.length_scale);
            self.wake(index);
        }
    }

    /// Takes out the rounding of a step's motion.
    pub(super) fn land_on_targets(&mut self) {
        for slot in 0..self.reached.len() {
            let (id, target) = self.reached[slot];
            if let Some(index) = self.follower(id).filter(|&index| self.bodies.awake.contains(index)) {
                self.bodies[index].set_pose(target);
            }
        }
    }

    pub(super) fn apply_state(&mut self, index: u32, state: &BodyState) {
        let body = &mut self.bodies[index];
        let old = body.def.state;
        body.set_velocities(state.linear_velocity, state.angular_velocity);
        body.follows_target &= body.def.state == old;
        if state.pose != old.pose {
            body.set_pose(state.pose);
            body.previous = state.pose;
            self.disturb(index);
        }
        if self.bodies[index].def.state != old {
            self.rouse(index);
        }
    }

    /// Brings a body's colliders to where it is, has their contacts made again, and wakes what it is jointed to.
    fn disturb(&mut self, index: u32) {
        self.for_each_collider_of(index, Self::place_collider);
        self.for_each_joint_of(index, Self::disturb_joint);
    }

    fn change_type(&mut self, index: u32) {
        if self.bodies[index].is_static() {
            self.leave_fluids(index, None);
        }
        self.halt(index);
        self.for_each_collider_of(index, |world, collider| {
            world.colliders[collider].body_type = world.bodies[index].def.body_type;
            if world.bodies[index].def.enabled {
                world.broad.remove(collider);
                world.enter_broad_phase(collider);
                world.refilter(collider);
            }
        });
    }

    pub(super) fn set_enabled(&mut self, index: u32, enabled: bool) {
        if core::mem::replace(&mut self.bodies[index].def.enabled, enabled) == enabled {
            return;
        }
        if enabled {
            self.for_each_collider_of(index, Self::enter_broad_phase);
        } else {
            self.halt(index);
            self.leave_fluids(index, None);
            self.for_each_collider_of(index, Self::leave_broad_phase);
        }
        self.for_each_joint_of(index, Self::disturb_joint);
    }

    /// `action` may remove the collider that it is given.
    pub(crate) fn for_each_collider_of(&mut self, body: u32, mut action: impl FnMut(&mut Self, u32)) {
        let mut next = self.bodies[body].first_collider;
        while next != NONE {
            let collider = next;
            next = self.colliders.after(collider);
            action(self, collider);
        }
    }
}
