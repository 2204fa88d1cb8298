//! Debug drawing, counters, and answers in words.

use super::access::{reading, writing};
use super::memory::{Out, Output, init_descriptor, known_flags, read, read_optional_descriptor};
use super::shape::SHAPES;
use super::status::{KeelStatus, boundary};
use super::types::{KeelAabb, KeelBuffer, KeelCollider, KeelPosition, KeelShape, KeelTransform, KeelVec3, KeelWorld};
use crate::base::error::Result;
use crate::base::id::ColliderId;
use crate::debug::{Counters, DebugLine, DebugTriangle, DrawLayers, DrawOptions, GjkTrace, PrimitiveSink};
use crate::world::World;
use core::time::Duration;

/// Colliders as triangles: grey if static, teal if kinematic, orange awake, blue asleep, magenta swept, green triggers.
pub const KEEL_DRAW_SHAPES: u32 = 1;
/// Each collider's box in the broad phase.
pub const KEEL_DRAW_BOUNDS: u32 = 2;
/// The boxes of the broad phase's tree nodes, coloured by depth.
pub const KEEL_DRAW_TREE: u32 = 4;
/// A line for each pair of colliders whose boxes overlap.
pub const KEEL_DRAW_PAIRS: u32 = 8;
/// Contact points, with their normals and impulses.
pub const KEEL_DRAW_CONTACTS: u32 = 16;
/// Joint frames and limits, mechanisms, and wheels.
pub const KEEL_DRAW_JOINTS: u32 = 32;
/// Each dynamic body's axes, at its centre of mass.
pub const KEEL_DRAW_CENTERS_OF_MASS: u32 = 64;
/// The surface of each fluid, as triangles.
pub const KEEL_DRAW_WATER: u32 = 128;
/// Waterlines and centres of buoyancy.
pub const KEEL_DRAW_BUOYANCY: u32 = 256;
/// Characters, with the normal of the ground under them, and the skeletons that powered rigs are driven toward.
pub const KEEL_DRAW_CHARACTERS: u32 = 512;
/// Recent ray and shape casts, with their hits; see keel_world_keep_casts.
pub const KEEL_DRAW_CASTS: u32 = 1024;
/// Colliders as lines, in the colours of KEEL_DRAW_SHAPES.
pub const KEEL_DRAW_OUTLINES: u32 = 2048;
pub const KEEL_DRAW_ALL: u32 = 4095;

/// For keel_shape_draw_simplices.
pub const KEEL_ALL_ROUNDS: u32 = 0xFFFF_FFFF;

/// In sRGB. `a` is opacity.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct KeelColor {
    pub r: u8,
    pub g: u8,
    pub b: u8,
    pub a: u8,
}

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct KeelLine {
    pub a: KeelVec3,
    pub b: KeelVec3,
    pub color: KeelColor,
}

/// Counter-clockwise from the front.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct KeelTriangle {
    pub a: KeelVec3,
    pub b: KeelVec3,
    pub c: KeelVec3,
    pub color: KeelColor,
}

/// What to draw, and where.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct KeelDrawDef {
    pub size: u32,
    /// KEEL_DRAW_ bits. By default, the shapes.
    pub layers: u32,
    /// Every point is given relative to this one. Put it near the camera.
    pub origin: KeelPosition,
    /// Relative to `origin`. What lies wholly outside is left out. By default, it holds everything.
    pub bounds: KeelAabb,
}

impl Default for KeelDrawDef {
    fn default() -> Self {
        let DrawOptions { layers, origin, bounds } = DrawOptions::default();
        Self { size: size_of::<Self>() as u32, layers: layers.0, origin: origin.into(), bounds: bounds.into() }
    }
}

pub(super) fn draw_options(layers: u32, origin: KeelPosition, bounds: KeelAabb) -> Result<DrawOptions> {
    let layers = DrawLayers(known_flags("layers", layers, KEEL_DRAW_ALL)?);
    Ok(DrawOptions { layers, origin: origin.into(), bounds: bounds.into() })
}

/// A buffer that counts what it is given, and keeps what fits.
struct Counted<T> {
    buffer: Output<T>,
    count: u32,
}

impl<T: Copy + Default> Counted<T> {
    unsafe fn new(name: &str, buffer: *const KeelBuffer) -> Result<Self> {
        Ok(Self { buffer: Output::new(name, buffer)?, count: 0 })
    }

    fn push(&mut self, record: T) {
        if (self.count as usize) < self.buffer.len() {
            self.buffer.set(self.count as usize, record);
        }
        self.count = self.count.saturating_add(1);
    }
}

struct DrawBuffers {
    lines: Counted<KeelLine>,
    triangles: Counted<KeelTriangle>,
}

impl DrawBuffers {
    unsafe fn new(lines: *const KeelBuffer, triangles: *const KeelBuffer) -> Result<Self> {
        Ok(Self { lines: Counted::new("lines", lines)?, triangles: Counted::new("triangles", triangles)? })
    }
}

impl PrimitiveSink for DrawBuffers {
    fn line(&mut self, DebugLine { points, color: [r, g, b, a] }: DebugLine) {
        self.lines.push(KeelLine { a: points[0].into(), b: points[1].into(), color: KeelColor { r, g, b, a } });
    }

    fn triangle(&mut self, DebugTriangle { points, color: [r, g, b, a] }: DebugTriangle) {
        let (color, [a, b, c]) = (KeelColor { r, g, b, a }, points.map(Into::into));
        self.triangles.push(KeelTriangle { a, b, c, color });
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_draw_def_init(def: *mut KeelDrawDef, size: u32) -> KeelStatus {
    boundary(|| init_descriptor(def, size))
}

/// Fills `lines` (KeelLine) and `triangles` (KeelTriangle) with as much of a drawing as fits.
///
/// The counts tell how many there are in all. `def` and either buffer may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_world_draw(
    world: KeelWorld,
    def: *const KeelDrawDef,
    lines: *const KeelBuffer,
    triangles: *const KeelBuffer,
    line_count: *mut u32,
    triangle_count: *mut u32,
) -> KeelStatus {
    reading(world, |world| {
        let (def, mut buffers) = (read_optional_descriptor("def", def)?, DrawBuffers::new(lines, triangles)?);
        let counts = (Out::new("line_count", line_count)?, Out::new("triangle_count", triangle_count)?);
        world.draw_on(&draw_options(def.layers, def.origin, def.bounds)?, &mut buffers)?;
        counts.0.set(buffers.lines.count);
        counts.1.set(buffers.triangles.count);
        Ok(())
    })
}

/// Has a world remember its last `count` casts for KEEL_DRAW_CASTS, which shows those since the step before last.
///
/// With 0, the default, it keeps none. Casts take a lock while it keeps any. The limit is 1,048,576.
#[unsafe(no_mangle)]
pub extern "C" fn keel_world_keep_casts(world: KeelWorld, count: u32) -> KeelStatus {
    writing(world, |world| world.keep_casts(count as usize))
}

/// Fills `lines` (KeelLine) with GJK's simplex for two convex shapes: that of one round from 0, or KEEL_ALL_ROUNDS.
///
/// The simplex lies in the Minkowski difference a - b of the shapes, less any rounding radius, so the search ends at
/// its point nearest the origin. The first three lines are axes that mark the origin. `round_count` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_shape_draw_simplices(
    shape_a: KeelShape,
    transform_a: *const KeelTransform,
    shape_b: KeelShape,
    transform_b: *const KeelTransform,
    round: u32,
    lines: *const KeelBuffer,
    line_count: *mut u32,
    round_count: *mut u32,
) -> KeelStatus {
    boundary(|| {
        let (a, b) = (SHAPES.get(shape_a)?, SHAPES.get(shape_b)?);
        let (place_a, place_b) = (read("transform_a", transform_a)?.into(), read("transform_b", transform_b)?.into());
        let (mut buffers, count) = (DrawBuffers::new(lines, core::ptr::null())?, Out::new("line_count", line_count)?);
        let round = (round != KEEL_ALL_ROUNDS).then_some(round as usize);
        Out::optional(round_count)
            .set(GjkTrace::new([(&a, &place_a), (&b, &place_b)])?.draw(round, &mut buffers) as u32);
        count.set(buffers.lines.count);
        Ok(())
    })
}

/// What a world holds now, and what its last step did.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct KeelCounters {
    pub size: u32,
    /// The sum of the stages that follow, in milliseconds on the clock.
    pub step_ms: f32,
    /// Finding new pairs in the broad phase.
    pub pairs_ms: f32,
    /// The narrow phase.
    pub contacts_ms: f32,
    pub water_ms: f32,
    pub islands_ms: f32,
    /// Solving contacts and joints, and moving bodies.
    pub solve_ms: f32,
    /// Continuous collision.
    pub sweep_ms: f32,
    /// Moving bounds, and keeping the broad phase's trees in shape.
    pub refit_ms: f32,
    pub events_ms: f32,
    pub sleep_ms: f32,
    pub bodies: u32,
    /// Dynamic and kinematic bodies that the next step will move.
    pub awake_bodies: u32,
    pub colliders: u32,
    /// Pairs of colliders whose boxes overlap, asleep or awake.
    pub pairs: u32,
    /// The manifolds that the last step solved.
    pub contacts: u32,
    /// The awake islands of the last step.
    pub islands: u32,
    /// The most substeps that any of them took, as a multiple of the usual number.
    pub substep_multiple: u32,
    /// The most colours of constraints that the last step needed in any group of islands.
    pub colors: u32,
    /// The share of the solver's lanes that held a constraint, or 0 if there was none.
    pub lane_occupancy: f32,
    /// The bodies that the last step swept.
    pub sweeps: u32,
    pub reserved: u32,
    /// Steps taken, other than those of 0 s.
    pub steps: u64,
    /// In the world's large buffers. Shapes are shared, and not counted.
    pub bytes: u64,
}

impl From<Counters> for KeelCounters {
    fn from(counters: Counters) -> Self {
        let (times, ms) = (counters.times, |time: Duration| 1e3 * time.as_secs_f32());
        Self {
            size: 0,
            step_ms: ms(times.total()),
            pairs_ms: ms(times.pairs),
            contacts_ms: ms(times.contacts),
            water_ms: ms(times.water),
            islands_ms: ms(times.islands),
            solve_ms: ms(times.solve),
            sweep_ms: ms(times.sweep),
            refit_ms: ms(times.refit),
            events_ms: ms(times.events),
            sleep_ms: ms(times.sleep),
            bodies: counters.bodies as u32,
            awake_bodies: counters.awake_bodies as u32,
            colliders: counters.colliders as u32,
            pairs: counters.pairs as u32,
            contacts: counters.contacts as u32,
            islands: counters.islands as u32,
            substep_multiple: counters.substep_multiple,
            colors: counters.colors as u32,
            lane_occupancy: counters.lane_occupancy,
            sweeps: counters.sweeps as u32,
            reserved: 0,
            steps: counters.steps,
            bytes: counters.bytes as u64,
        }
    }
}

/// Counts what the world holds. The cost follows the number of awake bodies.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_world_get_counters(world: KeelWorld, counters: *mut KeelCounters) -> KeelStatus {
    reading(world, |world| Out::descriptor("counters", counters).map(|out| out.set(world.counters().into())))
}

unsafe fn answer(
    world: KeelWorld,
    text: *const KeelBuffer,
    size: *mut u32,
    ask: impl FnOnce(&World) -> Result<String>,
) -> KeelStatus {
    reading(world, |world| {
        let (text, size) = (Output::<u8>::new("text", text)?, Out::new("size", size)?);
        size.set(text.fill_text(&ask(world)?));
        Ok(())
    })
}

/// Lists a collider's filter, trigger and sweep settings, one to a line, for people to read.
///
/// `text` (char) gets as much UTF-8 as fits, and a terminator. `size` gets the bytes that all of it needs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_collider_describe(
    world: KeelWorld,
    collider: KeelCollider,
    text: *const KeelBuffer,
    size: *mut u32,
) -> KeelStatus {
    answer(world, text, size, |world| world.describe_collider(ColliderId::from_bits(collider)))
}

/// Says in a sentence why two colliders do not collide, or that they do. The outputs are keel_collider_describe's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_collider_explain_pair(
    world: KeelWorld,
    a: KeelCollider,
    b: KeelCollider,
    text: *const KeelBuffer,
    size: *mut u32,
) -> KeelStatus {
    answer(world, text, size, |world| world.explain_pair(ColliderId::from_bits(a), ColliderId::from_bits(b)))
}
