//! Fluids, their surfaces and buoyancy.

use super::{Caller, Kind};
use core::ffi::c_void;
use keel::ffi::{fluid::*, types::*, water::*};

/// Its context is not a pointer, but the bits of the height that every other point gets.
unsafe extern "C" fn sample(
    _: f64,
    _: *const KeelPosition,
    samples: *mut KeelHostSample,
    count: u32,
    context: *mut c_void,
) {
    (0..count as usize)
        .step_by(2)
        .for_each(|index| (*samples.add(index)).height = f32::from_bits(context.addr() as u32));
}

fn add_surface(c: &mut Caller) {
    let mut def: KeelSurfaceDef = init!(c, keel_surface_def_init);
    let waves = c.list(2, |c| {
        let wave = KeelWave {
            amplitude: c.plain(0.0, 0.3),
            wavelength: c.plain(2.0, 20.0),
            direction_x: 1.0,
            sharpness: 0.4,
            ..Default::default()
        };
        c.spoil(wave)
    });
    let (heights, velocities) = (c.list(6, |c| c.real(-0.3, 0.3)), c.list(6, |c| c.vector(1.0)));
    (def.waves, def.heights, def.velocities) = (c.records(&waves), c.records(&heights), c.records(&velocities));
    (def.kind, def.flags, def.samples_x, def.samples_z, def.spacing) =
        (c.constant(3), c.constant(2), 2, 3, c.real(0.5, 4.0));
    def.callback = Some(sample);
    def.context = core::ptr::without_provenance_mut(c.real(-0.5, 0.5).to_bits() as usize);
    create!(c, Kind::Surface, keel_surface_create(c.pointer(def)));
}

fn fluid_def(c: &mut Caller) -> KeelFluidDef {
    let mut def: KeelFluidDef = init!(c, keel_fluid_def_init);
    (def.position, def.density, def.current) = (c.position(), c.pick(&[1000.0, 1.2, 13_000.0]), c.vector(1.0));
    if c.one_in(3) {
        (def.bounds.max, def.heading) = (c.extents(), c.real(0.0, 6.0));
    }
    KeelFluidDef { surface: if c.one_in(2) { c.handle(Kind::Surface) } else { 0 }, ..c.spoil(def) }
}

fn buoyancy_def(c: &mut Caller) -> KeelBuoyancyDef {
    let def = KeelBuoyancyDef { flags: c.flags(1), detail: c.below(4), ..init!(c, keel_buoyancy_def_init) };
    KeelBuoyancyDef { shape: if c.one_in(3) { c.handle(Kind::Shape) } else { 0 }, ..c.spoil(def) }
}

pub fn add(c: &mut Caller) {
    add_surface(c);
    let def = fluid_def(c);
    create!(c, Kind::Fluid, keel_fluid_create(c.world(), c.pointer(def)));
}

pub fn use_fluid(c: &mut Caller) {
    let (bodies, fluid, buoyancy) = (c.several(Kind::Body), fluid_def(c), buoyancy_def(c));
    match c.below(9) {
        0 => _ = call!(c, keel_fluid_set(c.world(), c.handle(Kind::Fluid), c.pointer(fluid))),
        1 => {
            _ = call!(c, keel_body_get_immersions(c.world(), c.array(&bodies), c.buffer::<KeelImmersion>(bodies.len())))
        }
        2 => _ = call!(c, keel_body_get_waterlines(c.world(), bodies[0], c.room::<KeelWaterline>(), c.out())),
        3 => destroy!(c, Kind::Fluid, keel_fluid_destroy(c.world())),
        5 => {
            let (id, mut def) = (c.handle(Kind::Fluid), fluid);
            call!(c, keel_world_get_fluids(c.world(), c.room::<KeelFluid>(), c.out()));
            call!(c, keel_fluid_get(c.world(), id, &raw mut def));
            call!(c, keel_fluid_set(c.world(), id, c.pointer(def)));
            call!(
                c,
                keel_fluid_sample(c.world(), id, c.array(&[def.position]), c.buffer::<KeelWaterSample>(1), c.out())
            );
        }
        6 => {
            let mut def = buoyancy;
            call!(c, keel_body_get_buoyancy(c.world(), bodies[0], &raw mut def));
            call!(c, keel_body_set_buoyancy(c.world(), bodies[0], c.pointer(def)));
        }
        4 => destroy!(c, Kind::Surface, keel_surface_destroy()),
        _ => _ = call!(c, keel_body_set_buoyancy(c.world(), bodies[0], c.pointer(buoyancy))),
    }
}

pub fn without_world(c: &mut Caller) {
    let step = KeelWaterStep { dt: c.real(0.0, 0.1), ..init!(c, keel_water_step_init) };
    let step = KeelWaterStep { backend: c.setup.backend, ..c.spoil(step) };
    let (position, rotation, linear_velocity, mass) = (c.position(), c.rotation(), c.vector(5.0), c.real(0.1, 1000.0));
    let inertia = KeelSym3 { xx: mass, yy: mass, zz: mass, ..Default::default() };
    let body = KeelFloatingBody { position, rotation, linear_velocity, mass, inertia, ..Default::default() };
    let (body, fluid, buoyancy) =
        (KeelFloatingBody { shape: c.handle(Kind::Shape), ..c.spoil(body) }, fluid_def(c), buoyancy_def(c));
    let (step, fluids, bodies, buoyancies) =
        (c.pointer(step), c.array(&[fluid]), c.array(&[body]), c.array(&[buoyancy]));
    call!(c, keel_water_get_forces(step, fluids, bodies, buoyancies, c.buffer::<KeelImmersion>(1)));
    call!(c, keel_water_get_waterlines(step, fluids, bodies, buoyancies, c.room::<KeelWaterline>(), c.out()));
    call!(c, keel_water_sample(step, c.pointer(fluid), c.array(&[position]), c.buffer::<KeelWaterSample>(1), c.out()));
}
