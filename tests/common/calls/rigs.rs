//! Rigs.

use super::memory::buffer_over;
use super::{Caller, Kind};
use keel::ffi::{rig::*, types::*};

/// The trunk and one arm: enough to have every kind of bone.
const BONES: usize = 7;

pub fn add(c: &mut Caller) {
    let mut bones: [KeelBoneDef; BONES] = [init!(c, keel_bone_def_init); BONES];
    call!(c, keel_bone_def_humanoid(c.real(0.5, 3.0), c.real(10.0, 200.0), &buffer_over(&mut bones), c.out()));
    let changed = c.below(BONES as u32) as usize;
    if c.one_in(4) {
        bones[changed].shape = c.handle(Kind::Shape);
    }
    bones[changed] = c.spoil(bones[changed]);
    let mut def: KeelRigDef = init!(c, keel_rig_def_init);
    (def.mode, def.pose, def.frequency) = (c.below(3), c.pose(), c.real(0.0, 30.0));
    let collider = core::ptr::null();
    let Some(rig) = create!(c, Kind::Rig, keel_rig_create(c.world(), c.input(def), c.array(&bones), collider)) else {
        return;
    };
    // The host may do anything to a rig's parts.
    let mut parts = [KeelRigPart::default(); BONES];
    if call!(c, keel_rig_get_parts(c.world(), rig, &buffer_over(&mut parts), c.out())) {
        c.keep(Kind::Body, parts[changed].body);
        c.keep(Kind::Joint, parts[changed].joint);
    }
}

pub fn use_rig(c: &mut Caller) {
    let rigs = c.several(Kind::Rig);
    let count = BONES * rigs.len();
    match c.below(9) {
        0 => destroy!(c, Kind::Rig, keel_rig_destroy(c.world())),
        1 => _ = call!(c, keel_world_get_rigs(c.world(), c.room::<KeelRig>(), c.out())),
        2 => {
            _ = call!(
                c,
                keel_rig_get_transforms(
                    c.world(),
                    c.array(&rigs),
                    c.constant(2),
                    c.real(0.0, 1.0),
                    c.buffer::<KeelTransform>(count)
                )
            )
        }
        3 => {
            let (rig, mut def): (_, KeelRigDef) = (c.handle(Kind::Rig), init!(c, keel_rig_def_init));
            call!(c, keel_rig_get(c.world(), rig, &raw mut def));
            (def.mode, def.frequency, def.balance) = (c.below(3), c.real(0.0, 30.0), c.real(0.0, 10.0));
            call!(c, keel_rig_set(c.world(), rig, c.input(def)));
        }
        _ => {
            let drive = |&rig| {
                let (mode, weight, pose, flags) = (c.below(3), c.real(0.0, 1.5), c.pose(), c.one_in(4).into());
                c.spoil(KeelRigDrive { rig, mode, weight, pose, flags, reserved: 0 })
            };
            let drives: Vec<_> = rigs.iter().map(drive).collect();
            let bones = vec![KeelTransform { translation: c.vector(0.3), rotation: c.rotation() }; c.pick(&[0, count])];
            let strengths = vec![c.real(0.0, 2.0); c.pick(&[0, count])];
            call!(c, keel_rig_drive(c.world(), c.array(&drives), c.array(&bones), c.array(&strengths)));
        }
    }
}
