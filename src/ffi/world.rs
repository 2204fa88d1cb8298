//! Worlds: making, stepping and setting them.

use super::access::{reading, register, share, stepping, unregister, writing};
use super::memory::{
    Input, Out, choice, flag, init_descriptor, known_flags, read_descriptor, read_optional_descriptor,
};
use super::pool::{KeelPool, POOLS};
use super::status::{KeelStatus, boundary};
use super::types::{KeelAabb, KeelArray, KeelBackend, KeelVec3, KeelWorld, backend_from, backend_to};
use crate::base::error::{Result, check};
use crate::base::parallel::Pool;
use crate::collision::broad::BroadPhaseKind;
use crate::world::{Settings, World, WorldDef};

/// How a world finds the pairs of colliders that may touch. Every kind gives the same simulation.
pub type KeelBroadPhase = u32;

/// An 8-wide bounding tree. It suits any mix of sizes and spacings.
pub const KEEL_BROAD_PHASE_TREE: KeelBroadPhase = 0;
pub const KEEL_BROAD_PHASE_SWEEP_AND_PRUNE: KeelBroadPhase = 1;
/// Sweep-and-prune within each of several regions. What lies outside them all still collides.
pub const KEEL_BROAD_PHASE_MULTI_BOX: KeelBroadPhase = 2;
/// A hashed grid, for swarms of bodies of about one size.
pub const KEEL_BROAD_PHASE_GRID: KeelBroadPhase = 3;

/// What is fixed when a world is made.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct KeelWorldDef {
    pub size: u32,
    pub backend: KeelBackend,
    /// How many threads work, the calling one included. 1, the default, starts none; 0 means one for each core.
    pub threads: u32,
    pub broad_phase: KeelBroadPhase,
    /// If not 0, the world works on this pool, and `threads` is not used.
    pub pool: KeelPool,
    /// For the multi-box broad phase: at most 256 KeelAabb, or none to have them chosen.
    pub regions: KeelArray,
    /// For the grid, in metres, or 0 to have it chosen.
    pub cell_size: f32,
    pub reserved: u32,
}

impl Default for KeelWorldDef {
    fn default() -> Self {
        let (size, regions) = (size_of::<Self>() as u32, KeelArray::default());
        Self { size, backend: 0, threads: 1, broad_phase: 0, pool: 0, regions, cell_size: 0.0, reserved: 0 }
    }
}

impl KeelWorldDef {
    unsafe fn to_rust(self) -> Result<WorldDef> {
        let regions = Input::<KeelAabb>::whole("regions", &self.regions)?;
        check::count("regions.count", regions.len(), 256)?;
        let kinds = [
            BroadPhaseKind::Tree,
            BroadPhaseKind::SweepAndPrune,
            BroadPhaseKind::MultiBox { regions: regions.iter().map(Into::into).collect() },
            BroadPhaseKind::Grid { cell_size: self.cell_size },
        ];
        let broad_phase = choice("broad_phase", self.broad_phase, &kinds.each_ref())?.clone();
        let backend = backend_from(self.backend)?;
        let pool = if self.pool == 0 { Pool::new(self.threads as usize)? } else { POOLS.get(self.pool)? };
        Ok(WorldDef { backend, pool: Some(pool), broad_phase })
    }
}

/// Bodies fall asleep. Set by default.
pub const KEEL_SETTINGS_SLEEP: u32 = 1;
/// A query that does not say hits triggers. Set by default.
pub const KEEL_SETTINGS_QUERIES_HIT_TRIGGERS: u32 = 2;
/// The contact modifier may run on helper threads. Without this, every callback of a step runs on its caller's thread.
pub const KEEL_SETTINGS_PARALLEL_CALLBACKS: u32 = 4;

/// What may be changed between steps. The defaults need no tuning.
/// Lengths and speeds, other than gravity, are multiplied by `length_scale`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct KeelSettings {
    pub size: u32,
    /// KEEL_SETTINGS_ bits.
    pub flags: u32,
    /// (0, -9.81, 0).
    pub gravity: KeelVec3,
    /// 4, for a step of 1/60 s or less; a longer one takes more. More make contacts and joints stiffer.
    pub substeps: u32,
    /// 96: the most that an island under a heavy load may take in place of `substeps`.
    pub max_substeps: u32,
    /// 1: passes over the constraints in each substep.
    pub iterations: u32,
    /// 1: the size of a typical body, for a world that is not measured in metres.
    pub length_scale: f32,
    /// 0.005: overlap that is left to contacts' springs. Any more is pushed out without giving speed.
    pub slop: f32,
    /// 5: the fastest that each contact pushes out overlap.
    pub push_out_speed: f32,
    /// 1: a slower approach than this does not bounce.
    pub bounce_threshold: f32,
    /// 0.05: an island sleeps once no point of it has moved faster than this for `sleep_time`.
    pub sleep_speed: f32,
    /// 0.5 seconds.
    pub sleep_time: f32,
    /// 4 GiB. A step after which the world might hold more gives KEEL_OUT_OF_MEMORY before any body moves.
    pub memory_budget: u64,
}

impl Default for KeelSettings {
    fn default() -> Self {
        Settings::default().into()
    }
}

impl From<Settings> for KeelSettings {
    fn from(settings: Settings) -> Self {
        Self {
            size: size_of::<Self>() as u32,
            flags: flag(KEEL_SETTINGS_SLEEP, settings.sleep)
                | flag(KEEL_SETTINGS_QUERIES_HIT_TRIGGERS, settings.queries_hit_triggers)
                | flag(KEEL_SETTINGS_PARALLEL_CALLBACKS, settings.parallel_callbacks),
            gravity: settings.gravity.into(),
            substeps: settings.substeps,
            max_substeps: settings.max_substeps,
            iterations: settings.iterations,
            length_scale: settings.length_scale,
            slop: settings.slop,
            push_out_speed: settings.push_out_speed,
            bounce_threshold: settings.bounce_threshold,
            sleep_speed: settings.sleep_speed,
            sleep_time: settings.sleep_time,
            memory_budget: settings.memory_budget,
        }
    }
}

impl KeelSettings {
    fn to_rust(self) -> Result<Settings> {
        let flags = known_flags("flags", self.flags, 2 * KEEL_SETTINGS_PARALLEL_CALLBACKS - 1)?;
        Ok(Settings {
            gravity: self.gravity.into(),
            substeps: self.substeps,
            max_substeps: self.max_substeps,
            iterations: self.iterations,
            length_scale: self.length_scale,
            slop: self.slop,
            push_out_speed: self.push_out_speed,
            bounce_threshold: self.bounce_threshold,
            sleep: flags & KEEL_SETTINGS_SLEEP != 0,
            sleep_speed: self.sleep_speed,
            sleep_time: self.sleep_time,
            queries_hit_triggers: flags & KEEL_SETTINGS_QUERIES_HIT_TRIGGERS != 0,
            parallel_callbacks: flags & KEEL_SETTINGS_PARALLEL_CALLBACKS != 0,
            memory_budget: self.memory_budget,
        })
    }
}

/// What a world runs on, and what it holds.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct KeelWorldInfo {
    pub size: u32,
    /// Never KEEL_BACKEND_AUTO.
    pub backend: KeelBackend,
    /// The sum of its steps, in seconds.
    pub time: f64,
    pub threads: u32,
    pub bodies: u32,
    pub colliders: u32,
    pub reserved: u32,
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_world_def_init(def: *mut KeelWorldDef, size: u32) -> KeelStatus {
    boundary(|| init_descriptor(def, size))
}

/// Makes an empty world with the default settings. `def` may be null, for the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_world_create(def: *const KeelWorldDef, world: *mut KeelWorld) -> KeelStatus {
    boundary(|| {
        let out = Out::new("world", world)?;
        out.set(register(World::new(&read_optional_descriptor("def", def)?.to_rust()?)?)?);
        Ok(())
    })
}

/// Frees a world and all in it, and joins the threads that only it used.
#[unsafe(no_mangle)]
pub extern "C" fn keel_world_destroy(world: KeelWorld) -> KeelStatus {
    boundary(|| unregister(world))
}

/// Advances a world by `dt` seconds: from 1e-9 to 10, or 0, which changes nothing and gives no events.
#[unsafe(no_mangle)]
pub extern "C" fn keel_world_step(world: KeelWorld, dt: f32) -> KeelStatus {
    stepping(world, |world| world.step(dt))
}

/// Lets any thread query a world while it steps; or, with `shared` 0, no longer. Queries, trajectories, keel_body_get,
/// _get_states, _get_transforms and _get_colliders, and keel_collider_get and _get_materials then see the world as it
/// was when the step began, and every read waits for an edit. Each step copies what has changed for them.
#[unsafe(no_mangle)]
pub extern "C" fn keel_world_set_shared(world: KeelWorld, shared: u32) -> KeelStatus {
    boundary(|| share(world, shared != 0))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_settings_init(settings: *mut KeelSettings, size: u32) -> KeelStatus {
    boundary(|| init_descriptor(settings, size))
}

/// Reads a world's settings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_world_get_settings(world: KeelWorld, settings: *mut KeelSettings) -> KeelStatus {
    reading(world, |world| Out::descriptor("settings", settings).map(|out| out.set(world.settings().into())))
}

/// New gravity wakes every body, and so does switching sleep off.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_world_set_settings(world: KeelWorld, settings: *const KeelSettings) -> KeelStatus {
    writing(world, |world| world.set_settings(&read_descriptor("settings", settings)?.to_rust()?))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_world_get_info(world: KeelWorld, info: *mut KeelWorldInfo) -> KeelStatus {
    reading(world, |world| {
        Out::descriptor("info", info)?.set(KeelWorldInfo {
            size: 0,
            backend: backend_to(world.backend()),
            time: world.time(),
            threads: world.threads() as u32,
            bodies: world.bodies.items.len() as u32,
            colliders: world.colliders.items.len() as u32,
            reserved: 0,
        });
        Ok(())
    })
}

/// Sets a world's clock, from which waves take their phase.
#[unsafe(no_mangle)]
pub extern "C" fn keel_world_set_time(world: KeelWorld, time: f64) -> KeelStatus {
    writing(world, |world| world.set_time(time))
}

/// A hash of the world's state. With one version of Keel, the same calls give the same hash on every CPU, back end and
/// number of threads.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_world_get_hash(world: KeelWorld, hash: *mut u64) -> KeelStatus {
    reading(world, |world| Out::new("hash", hash).map(|out| out.set(world.state_hash())))
}

/// Rebuilds a world's trees, for the fastest queries after a level has been loaded. It changes no result.
#[unsafe(no_mangle)]
pub extern "C" fn keel_world_optimize(world: KeelWorld) -> KeelStatus {
    stepping(world, |world| {
        world.optimize();
        Ok(())
    })
}
