//! Makes, changes and reads colliders.

use super::World;
use crate::base::error::{Result, check};
use crate::base::id::{BodyId, ColliderId};
use crate::base::math::{Pose, Vec3};
use crate::base::simd::StandardFloats;
use crate::geometry::shape::Shape;
use crate::state::body::{Body, BodyType};
use crate::state::collider::{Collider, ColliderDef, Material};
use std::sync::Arc;

/// Refuses a shape that a body of this type cannot have.
pub(super) fn check_fit(shape: &Shape, def: &ColliderDef, body_type: BodyType) -> Result<()> {
    if body_type == BodyType::Dynamic && !def.is_trigger { shape.check_dynamic() } else { Ok(()) }
}

fn scaled(shape: &Shape, scale: Vec3) -> Result<Shape> {
    if scale == Vec3::ONE { Ok(shape.clone()) } else { shape.scaled(scale) }
}

/// Checks a new collider for a body.
pub(super) fn collider_for((index, body): (u32, &Body), shape: &Shape, def: &ColliderDef) -> Result<Collider> {
    let def = def.checked()?;
    let scaled = scaled(shape, def.scale)?;
    check_fit(&scaled, &def, body.shown_type())?;
    Ok(Collider::new(index, body.def.body_type, def, shape.clone(), scaled))
}

impl World {
    /// Puts a shape on a body, and adds to the body's mass.
    pub fn create_collider(&mut self, body: BodyId, shape: &Shape, def: &ColliderDef) -> Result<ColliderId> {
        let _floats = StandardFloats::enter();
        let collider = self.checked_collider(body, shape, def)?;
        self.colliders.items.reserve(1)?;
        Ok(self.add_collider(collider))
    }

    pub(crate) fn checked_collider(&self, body: BodyId, shape: &Shape, def: &ColliderDef) -> Result<Collider> {
        let index = self.bodies.items.resolve(body)?;
        collider_for((index, &self.bodies[index]), shape, def)
    }

    pub(crate) fn add_collider(&mut self, collider: Collider) -> ColliderId {
        let body = collider.body;
        let index = self.colliders.insert(&mut self.bodies[body], collider);
        if self.bodies[body].def.enabled {
            self.enter_broad_phase(index);
        }
        if self.bodies.awake.contains(body) {
            self.colliders.awake.insert(index);
        }
        let given = self.bodies[body].def.state.linear_velocity;
        self.update_mass_for(body, index);
        if self.bodies[body].is_new {
            self.bodies[body].def.state.linear_velocity = given;
        }
        self.colliders.items.handle(index)
    }

    /// Takes a collider off its body, and wakes what it held up.
    pub fn destroy_collider(&mut self, collider: ColliderId) -> Result<()> {
        let _floats = StandardFloats::enter();
        let index = self.free_standing_collider(collider)?;
        let body = self.colliders[index].body;
        self.note_population();
        if self.bodies[body].def.enabled {
            self.leave_broad_phase(index);
        }
        self.free_collider(index);
        self.update_mass_for(body, index);
        self.rouse(body);
        self.give_back_memory();
        Ok(())
    }

    /// The index of a collider that is not a character's capsule.
    pub(crate) fn free_standing_collider(&self, collider: ColliderId) -> Result<u32> {
        let index = self.colliders.items.resolve(collider)?;
        if self.colliders[index].skin > 0.0 {
            return Err(self.refusal_of_part("collider", self.colliders[index].body));
        }
        Ok(index)
    }

    /// A body's colliders, newest first.
    pub fn colliders_of(&self, body: BodyId) -> Result<impl Iterator<Item = ColliderId>> {
        let body = &self.bodies[self.bodies.items.resolve(body)?];
        Ok(self.colliders.of(body).map(|index| self.colliders.items.handle(index)))
    }

    /// A collider's description.
    pub fn collider(&self, collider: ColliderId) -> Result<ColliderDef> {
        Ok(self.stored(collider)?.def)
    }

    /// The body that a collider is on.
    pub fn collider_body(&self, collider: ColliderId) -> Result<BodyId> {
        Ok(self.bodies.items.handle(self.stored(collider)?.body))
    }

    /// The shape that a collider was given, before its scale.
    pub fn collider_shape(&self, collider: ColliderId) -> Result<&Shape> {
        Ok(self.stored(collider)?.source())
    }

    /// Where a collider is in the world.
    pub fn collider_pose(&self, collider: ColliderId) -> Result<Pose> {
        let collider = self.stored(collider)?;
        Ok(self.bodies[collider.body].place(&collider.def.transform))
    }

    fn stored(&self, collider: ColliderId) -> Result<&Collider> {
        Ok(&self.colliders[self.colliders.items.resolve(collider)?])
    }

    /// Changes whatever differs from [`World::collider`], from the next step on, and wakes what that affects.
    pub fn set_collider(&mut self, collider: ColliderId, def: &ColliderDef) -> Result<()> {
        let _floats = StandardFloats::enter();
        self.change_collider(collider, def, None)
    }

    /// Gives a collider another shape. If it is static or kinematic, it lifts what lies on it by as much as it rises.
    ///
    /// If the shape is an edit of the height field that it had, only the bodies over the edit wake.
    pub fn set_collider_shape(&mut self, collider: ColliderId, shape: &Shape) -> Result<()> {
        let _floats = StandardFloats::enter();
        self.change_collider(collider, &self.collider(collider)?, Some((shape, false)))
    }

    /// Gives a collider another level of detail: a shape with which it keeps its mass and inertia.
    pub fn set_collider_detail(&mut self, collider: ColliderId, shape: &Shape) -> Result<()> {
        let _floats = StandardFloats::enter();
        self.change_collider(collider, &self.collider(collider)?, Some((shape, true)))
    }

    /// The materials that [`World::set_collider_materials`] gave a collider.
    pub fn collider_materials(&self, collider: ColliderId) -> Result<&[Material]> {
        Ok(self.stored(collider)?.materials.as_deref().unwrap_or_default())
    }

    /// Sets the materials that a mesh's or height field's triangles name. Any that it lacks is the collider's own.
    pub fn set_collider_materials(&mut self, collider: ColliderId, materials: &[Material]) -> Result<()> {
        let _floats = StandardFloats::enter();
        let index = self.colliders.items.resolve(collider)?;
        check::count("the count of materials", materials.len(), 1 << 16)?;
        for (slot, material) in materials.iter().enumerate() {
            material.check().map_err(|error| error.at("materials", slot))?;
        }
        self.colliders[index].materials = (!materials.is_empty()).then(|| materials.into());
        self.disturb_pairs_of(index, |_, _| true);
        Ok(())
    }

    pub(crate) fn change_collider(
        &mut self,
        id: ColliderId,
        def: &ColliderDef,
        swap: Option<(&Shape, bool)>,
    ) -> Result<()> {
        if swap.is_some() {
            self.free_standing_collider(id)?;
        }
        self.rebuild_collider(id, def, swap)
    }

    pub(super) fn rebuild_collider(
        &mut self,
        id: ColliderId,
        def: &ColliderDef,
        swap: Option<(&Shape, bool)>,
    ) -> Result<()> {
        let (index, new) = (self.colliders.items.resolve(id)?, def.checked()?);
        let collider = &self.colliders[index];
        let (old, body, old_shape) = (collider.def, collider.body, collider.shape().clone());
        let source = swap.map_or(collider.source(), |swap| swap.0).clone();
        let is_reshaped = swap.is_some() || new.scale != old.scale;
        let shape = if is_reshaped { scaled(&source, new.scale)? } else { old_shape.clone() };
        check_fit(&shape, &new, collider.filtered_type())?;

        if new.is_trigger != old.is_trigger {
            self.break_pairs_of(index);
            self.colliders.triggers =
                self.colliders.triggers + usize::from(new.is_trigger) - usize::from(old.is_trigger);
        }
        let collider = &mut self.colliders[index];
        if is_reshaped || new.density != old.density {
            collider.kept_mass = collider.mass().filter(|_| swap.is_some_and(|swap| swap.1)).map(Arc::new);
        }
        collider.def = new;
        collider.set_shape(source, shape);

        let meeting = |def: &ColliderDef| {
            (def.filter, def.is_trigger, def.contact_events, def.stay_events, def.modify_contacts, def.force_threshold)
        };
        let substance = |def: &ColliderDef| {
            (def.transform, def.scale, def.density, def.is_trigger, def.material, def.contact_offset, def.rest_offset)
        };
        if meeting(&new) != meeting(&old) {
            self.refilter(index);
        }
        if is_reshaped && new.transform == old.transform {
            self.place_changed_shape(index, &old_shape, substance(&new) == substance(&old));
        } else if substance(&new) != substance(&old) {
            self.place_collider(index);
        } else {
            return Ok(());
        }
        self.update_mass_for(body, index);
        self.rouse(body);
        Ok(())
    }

    fn place_changed_shape(&mut self, index: u32, old_shape: &Shape, is_otherwise_same: bool) {
        let collider = &self.colliders[index];
        let changed = collider.shape().changed_region(old_shape).filter(|_| is_otherwise_same);
        let region = changed.unwrap_or(collider.shape().bounds().union(&old_shape.bounds()));
        let region = self
            .broad
            .place(&region.transformed(&collider.pose.seen_from(collider.pose.position)), collider.pose.position);
        if collider.body_type != BodyType::Dynamic
            && !collider.def.is_trigger
            && self.bodies[collider.body].def.enabled
            && !self.bodies[collider.body].is_character()
        {
            self.carry_bodies(index, old_shape, &region);
        }
        self.move_box(index);
        self.disturb_pairs_of(index, |world, other| changed.is_none() || world.broad.bounds(other).overlaps(&region));
    }

    /// Brings a collider to where its body is, and has its contacts made again.
    pub(super) fn place_collider(&mut self, index: u32) {
        self.move_box(index);
        self.disturb_pairs_of(index, |_, _| true);
    }

    fn move_box(&mut self, index: u32) {
        if self.bodies[self.colliders[index].body].def.enabled {
            let bounds = self.follow_body(index);
            self.broad.update(index, bounds);
        }
    }

    /// For a body that moves a little at a time: gives its colliders new boxes only if they have left the old.
    pub(super) fn bring_colliders_along(&mut self, body: u32) {
        self.for_each_collider_of(body, |world, index| {
            let (room, collider, body) = (world.room(), &mut world.colliders[index], &world.bodies[body]);
            collider.pose = body.place(&collider.def.transform);
            if let Some(bounds) =
                body.def.enabled.then(|| room.renewed(world.broad.bounds(index), collider, body)).flatten()
            {
                world.broad.update(index, bounds);
            }
        });
        self.expire_pairs_of(body);
    }

    /// Returns the collider's box.
    fn follow_body(&mut self, index: u32) -> crate::base::math::Aabb {
        let (room, collider) = (self.room(), &mut self.colliders[index]);
        let body = &self.bodies[collider.body];
        collider.pose = body.place(&collider.def.transform);
        room.bounds(collider, body)
    }

    pub(super) fn enter_broad_phase(&mut self, index: u32) {
        let bounds = self.follow_body(index);
        self.broad.insert(index, bounds, self.colliders[index].box_class());
    }

    pub(super) fn leave_broad_phase(&mut self, index: u32) {
        self.break_pairs_of(index);
        self.broad.remove(index);
    }

    /// For a collider that is not in the broad phase.
    pub(super) fn free_collider(&mut self, index: u32) {
        self.rules.forget_collider(index);
        let body = self.colliders[index].body;
        self.colliders.remove(&mut self.bodies[body], index);
    }

    pub(super) fn for_each_collider(&mut self, mut action: impl FnMut(&mut Self, u32)) {
        for index in 0..self.colliders.items.slots().len() as u32 {
            if self.colliders.items.contains(index) {
                action(self, index);
            }
        }
    }
}
