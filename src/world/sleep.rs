//! Wakes bodies, and puts them to sleep.

use super::World;
use crate::base::error::Result;
use crate::base::id::BodyId;
use crate::base::math::Vec3;
use crate::base::simd::StandardFloats;
use crate::state::body::BodyType;
use crate::state::contact::Cursor;
use crate::state::event::{BodyEvent, BodyEventKind};

impl World {
    /// Whether the step moves a body. A kinematic body is awake while it has a velocity.
    pub fn is_awake(&self, body: BodyId) -> Result<bool> {
        Ok(self.bodies.awake.contains(self.bodies.items.resolve(body)?))
    }

    /// Wakes a dynamic body and all that it touches, or stops it and puts it to sleep until something disturbs it.
    pub fn set_awake(&mut self, body: BodyId, awake: bool) -> Result<()> {
        let _floats = StandardFloats::enter();
        let index = self.bodies.items.resolve(body)?;
        if awake {
            self.rouse(index);
        } else if self.bodies.awake.contains(index) {
            self.scratch.refitted.clear();
            self.put_to_sleep(index);
            // If it touches a body that is awake, colliding them again will wake it.
            self.expire_pairs_of(index);
        }
        Ok(())
    }

    /// Has the next step collide a body's pairs again.
    pub(super) fn expire_pairs_of(&mut self, body: u32) {
        self.for_each_collider_of(body, |world, collider| {
            let mut cursor = Cursor::new(&world.colliders, collider);
            while let Some((pair, _)) = cursor.next(&world.contacts) {
                world.contacts.expire(pair);
            }
        });
    }

    /// Wakes a body, and makes it wait the full time before it sleeps again.
    pub(crate) fn rouse(&mut self, index: u32) {
        self.bodies[index].rest_time = 0.0;
        if !self.bodies[index].is_static() {
            self.bodies.edited.insert(index);
        }
        self.wake(index);
    }

    /// Wakes a body if it can move, and every dynamic body that it is tied to.
    #[inline]
    pub(crate) fn wake(&mut self, index: u32) {
        if !self.bodies.awake.contains(index) {
            self.wake_island(index, drop);
        }
    }

    pub(super) fn wake_dynamic(&mut self, bodies: [u32; 2]) {
        for body in bodies {
            if self.bodies.is_dynamic(body) {
                self.wake(body);
            }
        }
    }

    /// Visits each body that it wakes.
    pub(super) fn wake_island(&mut self, first: u32, mut visit: impl FnMut(u32)) {
        self.scratch.waking.push(first);
        while let Some(index) = self.scratch.waking.pop() {
            let body = &mut self.bodies.items[index];
            if !(body.def.enabled && (body.is_dynamic() || body.is_moving()) && self.bodies.awake.insert(index)) {
                continue;
            }
            body.rest_time = 0.0;
            visit(index);
            if body.is_dynamic() {
                self.tell(BodyEventKind::Wake, index);
            }
            self.for_each_collider_of(index, Self::wake_collider);
            self.wake_joints_of(index);
        }
    }

    fn wake_collider(&mut self, collider: u32) {
        self.colliders.awake.insert(collider);
        let mut cursor = Cursor::new(&self.colliders, collider);
        while let Some((pair, side)) = cursor.next(&self.contacts) {
            self.contacts.active.insert(pair);
            let header = &self.contacts.headers[pair as usize];
            if header.pushes() && header.body_types[1 - side] == BodyType::Dynamic {
                self.scratch.waking.push(header.bodies[1 - side]);
            }
        }
    }

    pub(super) fn put_to_sleep(&mut self, index: u32) {
        self.bodies[index].set_velocities(Vec3::ZERO, Vec3::ZERO);
        self.halt(index);
        if self.bodies[index].is_dynamic() {
            self.tell(BodyEventKind::Sleep, index);
        }
    }

    /// Takes a body out of the step, and leaves its velocities as they are.
    pub(super) fn halt(&mut self, index: u32) {
        self.bodies.awake.remove(index);
        if self.bodies.summaries[index as usize].ahead > 0.0 {
            self.bodies.edited.insert(index);
        }
        self.for_each_collider_of(index, |world, collider| _ = world.colliders.awake.remove(collider));
    }

    pub(super) fn tell(&mut self, kind: BodyEventKind, index: u32) {
        let (body, user_data) = (self.bodies.items.handle(index), self.bodies[index].def.user_data);
        self.pending.bodies.push(BodyEvent { kind, body, user_data });
    }
}
