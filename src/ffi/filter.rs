//! The layer matrix, ignored pairs, the filter shader and the contact modifier.

use super::access::{call_host, reading, writing};
use super::body::{BODY_TYPES, KeelBodyType};
use super::memory::{Out, constant_for, flag};
use super::status::KeelStatus;
use super::types::*;
use crate::base::error::{Error, check};
use crate::base::id::ColliderId;
use crate::state::contact::{ContactEdit, FilterSide, FilterVerdict, PairFlags};
use core::ffi::c_void;
use std::sync::Arc;

/// The pair's contacts push.
pub const KEEL_PAIR_SOLVE: u32 = 1;
/// It gives begin and end events, or enter and exit events for a trigger.
pub const KEEL_PAIR_REPORT: u32 = 2;
/// It gives stay events too.
pub const KEEL_PAIR_REPORT_STAY: u32 = 4;
/// Its contacts go through the contact modifier.
pub const KEEL_PAIR_MODIFY: u32 = 8;
/// It is swept when its bodies' modes and speeds call for that.
pub const KEEL_PAIR_SWEEP: u32 = 16;
/// It is ignored until its bounds part, or either collider's filter changes.
pub const KEEL_PAIR_SUPPRESS: u32 = 0;
/// It is ignored until its bounds part, or the shader is set again.
pub const KEEL_PAIR_KILL: u32 = 0x8000;

const MAX_CONSTANT_BYTES: usize = 1 << 20;

/// One collider of a pair, as a filter shader sees it.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct KeelFilterSide {
    pub collider: KeelCollider,
    pub filter_data: [u32; 4],
    pub layer: u32,
    pub body_type: KeelBodyType,
    /// KEEL_COLLIDER_TRIGGER or 0.
    pub flags: u32,
    pub reserved: u32,
}

/// Judges a pair that layers, groups and ignored pairs have let through. `flags` are the KEEL_PAIR_ bits that it would
/// have; return those that it should have, KEEL_PAIR_SUPPRESS or KEEL_PAIR_KILL. It runs on the thread that steps, when
/// a pair appears or its filters change, and its answer must follow from its arguments alone.
pub type KeelFilterShader = Option<
    unsafe extern "C" fn(
        a: *const KeelFilterSide,
        b: *const KeelFilterSide,
        flags: u32,
        constants: *const c_void,
    ) -> u32,
>;

/// One manifold, as a contact modifier sees it. A change to a value that is not finite, or is negative, is ignored.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct KeelContactEdit {
    /// The fields before `normal` are read only.
    pub colliders: [KeelCollider; 2],
    pub bodies: [KeelBody; 2],
    /// The colliders'.
    pub user_data: [u64; 2],
    pub positions: [KeelPosition; 4],
    pub point_count: u32,
    /// Of the second body relative to the first, at the first point.
    pub relative_velocity: KeelVec3,
    /// From the first collider to the second.
    pub normal: KeelVec3,
    /// What the relative velocity is driven to: by friction along the surface, and at the least along the normal.
    pub target_velocity: KeelVec3,
    /// Negative is depth.
    pub separations: [f32; 4],
    /// A bit for each point. Clear one to drop that point.
    pub enabled_points: u32,
    pub static_friction: f32,
    pub dynamic_friction: f32,
    pub restitution: f32,
    /// The most that each point may push in the step, in N s.
    pub max_impulse: f32,
    pub reserved: u32,
}

/// Changes a manifold of a pair that has KEEL_PAIR_MODIFY, in each step that it has one. It runs on the thread that
/// steps, or with KEEL_SETTINGS_PARALLEL_CALLBACKS on any of the world's threads, several at once.
pub type KeelContactModifier = Option<unsafe extern "C" fn(edit: *mut KeelContactEdit, context: *mut c_void)>;

fn side(side: &FilterSide) -> KeelFilterSide {
    KeelFilterSide {
        collider: side.collider.to_bits(),
        filter_data: side.data,
        layer: side.layer,
        body_type: constant_for(side.body_type, &BODY_TYPES),
        flags: flag(super::collider::KEEL_COLLIDER_TRIGGER, side.is_trigger),
        reserved: 0,
    }
}

impl KeelContactEdit {
    fn new(edit: &ContactEdit) -> Self {
        Self {
            colliders: edit.colliders.map(|collider| collider.to_bits()),
            bodies: edit.bodies.map(|body| body.to_bits()),
            user_data: edit.user_data,
            positions: edit.points.map(|point| point.position.into()),
            point_count: edit.point_count as u32,
            relative_velocity: edit.relative_velocity.into(),
            normal: edit.normal.into(),
            target_velocity: edit.target_velocity.into(),
            separations: edit.points.map(|point| point.separation),
            enabled_points: (1 << edit.point_count) - 1,
            static_friction: edit.static_friction,
            dynamic_friction: edit.dynamic_friction,
            restitution: edit.restitution,
            max_impulse: edit.max_impulse,
            reserved: 0,
        }
    }

    fn copy_to(&self, edit: &mut ContactEdit) {
        (edit.normal, edit.target_velocity) = (self.normal.into(), self.target_velocity.into());
        (edit.static_friction, edit.dynamic_friction) = (self.static_friction, self.dynamic_friction);
        (edit.restitution, edit.max_impulse) = (self.restitution, self.max_impulse);
        for (index, point) in edit.points_mut().iter_mut().enumerate() {
            (point.separation, point.enabled) = (self.separations[index], self.enabled_points >> index & 1 != 0);
        }
    }
}

/// Reads a row of the layer matrix: a bit for each layer that `layer` meets.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_world_get_layer_mask(world: KeelWorld, layer: u32, mask: *mut u64) -> KeelStatus {
    reading(world, |world| {
        Out::new("mask", mask)?.set(world.layer_mask(layer)?);
        Ok(())
    })
}

/// Sets a row of the layer matrix, and the column with it. At first every layer meets every other.
#[unsafe(no_mangle)]
pub extern "C" fn keel_world_set_layer_mask(world: KeelWorld, layer: u32, mask: u64) -> KeelStatus {
    writing(world, |world| world.set_layer_mask(layer, mask))
}

/// Writes 1 if two colliders ignore each other, and 0 if not.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_collider_get_ignored(
    world: KeelWorld,
    a: KeelCollider,
    b: KeelCollider,
    ignored: *mut u32,
) -> KeelStatus {
    reading(world, |world| {
        Out::new("ignored", ignored)?
            .set(world.is_pair_ignored(ColliderId::from_bits(a), ColliderId::from_bits(b))?.into());
        Ok(())
    })
}

/// Has two colliders ignore each other, whatever their filters say; or, with `ignored` 0, meet again.
#[unsafe(no_mangle)]
pub extern "C" fn keel_collider_set_ignored(
    world: KeelWorld,
    a: KeelCollider,
    b: KeelCollider,
    ignored: u32,
) -> KeelStatus {
    writing(world, |world| world.set_pair_ignored(ColliderId::from_bits(a), ColliderId::from_bits(b), ignored != 0))
}

/// Sets the filter shader, or with null clears it, and has every pair judged again. Keel copies the `size` bytes at
/// `constants`, at most 1 MiB, and gives the shader that copy, aligned to 16.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_world_set_filter_shader(
    world: KeelWorld,
    shader: KeelFilterShader,
    constants: *const c_void,
    size: u32,
) -> KeelStatus {
    writing(world, |world| {
        let size = check::count("size", size as usize, MAX_CONSTANT_BYTES)?;
        let mut block = vec![crate::base::simd::F8::ZERO; size.div_ceil(32)];
        if size > 0 {
            if constants.is_null() {
                return Err(Error::invalid(format!("constants is null, with a size of {size}")));
            }
            block.as_mut_ptr().cast::<u8>().copy_from_nonoverlapping(constants.cast(), size);
        }
        world.set_filter_shader(shader.map(|shader| {
            Arc::new(move |[a, b]: &[FilterSide; 2], flags: PairFlags| {
                match call_host(|| shader(&side(a), &side(b), flags.bits(), block.as_ptr().cast())) {
                    answer if answer & KEEL_PAIR_KILL != 0 => FilterVerdict::Kill,
                    answer => FilterVerdict::Keep(PairFlags::from_bits(answer)),
                }
            }) as _
        }));
        Ok(())
    })
}

/// Sets the contact modifier, or with null clears it. `context` must stay valid for as long as it is set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_world_set_contact_modifier(
    world: KeelWorld,
    modifier: KeelContactModifier,
    context: *mut c_void,
) -> KeelStatus {
    let context = context.expose_provenance();
    writing(world, |world| {
        world.set_contact_modifier(modifier.map(|modifier| {
            Arc::new(move |edit: &mut ContactEdit| {
                let mut shown = KeelContactEdit::new(edit);
                call_host(|| modifier(&mut shown, core::ptr::with_exposed_provenance_mut(context)));
                shown.copy_to(edit);
            }) as _
        }));
        Ok(())
    })
}
