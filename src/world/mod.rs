//! The world: it owns every part, takes the host's edits and orders the step.

mod blast;
mod bodies;
mod carry;
mod characters;
mod colliders;
mod filters;
mod forces;
mod hash;
mod joints;
mod mass;
mod mechanisms;
mod memory;
mod pairs;
mod query;
mod rigs;
mod settings;
mod sleep;
mod snapshot;
mod split;
mod stats;
mod step;
mod tile;
mod validate;
mod vehicles;
mod view;
mod water;
mod workload;

pub use blast::Blast;
pub use forces::Explosion;
pub use memory::{Capacities, Memory};
pub use settings::{Settings, WorldDef};
pub use snapshot::Snapshot;
pub(crate) use stats::{Stage, Stats};
pub use tile::{AddedTile, Tile, TileCollider};
pub use view::View;

use crate::base::error::{Result, check};
use crate::base::id::{BitSet, BodyId, Listing, WorldTag};
use crate::base::math::Pose;
use crate::base::memory::footprint;
use crate::base::parallel::Workers;
use crate::base::simd::{Backend, StandardFloats, gather_pages};
use crate::collision::broad::{BroadPhase, BroadPhaseKind};
use crate::dynamics::ccd::Sweeper;
use crate::dynamics::island::{Groups, Islands};
use crate::dynamics::solver::{Advance, Solver};
use crate::query::CastLog;
use crate::state::body::{Bodies, FluidLoad};
use crate::state::collider::{BoundsMargin, Colliders, Refit};
use crate::state::contact::{ContactModifier, Contacts, Rules, Seams, Update};
use crate::state::event::Events;
use crate::state::joint::Joints;
use crate::state::link::Links;
use crate::state::mechanism::Mechanisms;
use crate::state::vehicle::Vehicles;
use crate::systems::character::{Characters, Replay};
use crate::systems::rig::Rigs;
use crate::systems::water::{Floats, Fluids};
use std::collections::BTreeMap;

/// Bodies, and all that acts between them.
///
/// ```
/// use keel::{BodyDef, BodyType, ColliderDef, Position, Shape, World};
///
/// let mut world = World::new(&Default::default())?;
/// let ground = world.create_body(&BodyDef::default())?;
/// world.create_collider(ground, &Shape::plane()?, &ColliderDef::default())?;
/// let ball = world.create_body(&BodyDef::new(BodyType::Dynamic, Position::new(0.0, 5.0, 0.0)))?;
/// world.create_collider(ball, &Shape::sphere(0.5)?, &ColliderDef::default())?;
///
/// for _ in 0..120 {
///     world.step(1.0 / 60.0)?;
/// }
/// assert!((world.body_state(ball)?.pose.position.y - 0.5).abs() < 0.01);
/// # Ok::<(), keel::Error>(())
/// ```
pub struct World {
    // What the simulation depends on.
    pub(crate) settings: Settings,
    pub(crate) time: f64,
    pub(crate) bodies: Bodies,
    pub(crate) colliders: Colliders,
    pub(crate) characters: Characters,
    pub(crate) rigs: Rigs,
    pub(crate) vehicles: Vehicles,
    pub(crate) mechanisms: Mechanisms,
    pub(crate) contacts: Contacts,
    pub(crate) joints: Joints,
    pub(crate) broad: BroadPhase,
    pub(crate) water: Fluids,
    pub(crate) rules: Rules,
    pub(crate) modifier: Option<ContactModifier>,
    /// The length of the last step: the best guess at the next.
    pub(crate) last_dt: f32,
    /// The poses that kinematic bodies are to reach in the next step, and those that they reached in the last.
    pub(crate) targets: Vec<(BodyId, Pose)>,
    pub(crate) reached: Vec<(BodyId, Pose)>,
    /// The bodies that the last step moved.
    pub(crate) moved: Vec<BodyId>,
    /// The last step's events, and those gathered for the next.
    pub(crate) events: Events,
    pub(crate) pending: Events,

    // What it runs on.
    pub(crate) tag: WorldTag,
    pub(crate) backend: Backend,
    pub(crate) workers: Workers,
    pub(crate) scratch: Scratch,
    pub(crate) provision: memory::Provision,
    pub(crate) stats: Stats,
    pub(crate) cast_log: Option<CastLog>,
}

/// Buffers that are kept so that a warm step allocates nothing. No result depends on what an earlier step left here.
#[derive(Default)]
pub(crate) struct Scratch {
    pub new_pairs: Vec<[u32; 2]>,
    pub update: Update,
    pub seams: Seams,
    pub islands: Islands,
    pub groups: Groups,
    pub floats: Floats,
    pub fluid_loads: Vec<FluidLoad>,
    pub links: Links,
    /// The bodies at the ends of the supports, or the vehicles that have a step.
    marks: BitSet,
    replays: Vec<Replay>,
    pub solver: Solver,
    pub advance: Advance,
    pub refit: Refit,
    pub sweeper: Sweeper,
    /// The active joints that have a body to wake, or none awake.
    unsettled: Listing<Vec<u32>>,
    /// The pairs that need a backstop.
    buried: Vec<u32>,
    /// By body.
    refitted: BTreeMap<u32, mass::Refitted>,
    plans: Vec<characters::PlannedMove>,
    impact_order: Vec<(u32, u32)>,
    overlaps: Vec<(u32, bool)>,
    indices: Vec<u32>,
    waking: Vec<u32>,
    units: Vec<()>,
}

footprint! {
    Scratch {
        new_pairs, update, seams, islands, groups, floats, fluid_loads, links, marks, replays, solver, advance, refit,
        sweeper, unsettled, buried, plans, impact_order, overlaps, indices, waking
    }
}

impl World {
    /// An empty world with the default [`Settings`].
    pub fn new(def: &WorldDef) -> Result<Self> {
        def.broad_phase.validate()?;
        let workers = def.pool.clone().map(Workers::new).unwrap_or_default();
        Ok(Self { workers, ..Self::empty(WorldTag::new()?, def.broad_phase.clone(), def.backend) })
    }

    /// An empty world that gives the same handles, to be used within one call.
    pub(crate) fn twin(&self) -> Self {
        Self::empty(self.tag.clone(), self.broad.kind().clone(), self.backend)
    }

    /// Takes all that the simulation depends on from a twin, but for the host's callbacks.
    pub(crate) fn take_state(&mut self, mut twin: Self) {
        twin.rules.shader = self.rules.shader.take();
        core::mem::swap(self, &mut twin);
        (self.modifier, self.workers, self.scratch) = (twin.modifier, twin.workers, twin.scratch);
        (self.provision, self.stats, self.cast_log) = (twin.provision, twin.stats, twin.cast_log);
        self.scratch.refitted.clear();
    }

    fn empty(tag: WorldTag, broad_phase: BroadPhaseKind, backend: Backend) -> Self {
        Self {
            settings: Settings::default(),
            time: 0.0,
            bodies: Bodies::new(&tag),
            colliders: Colliders::new(&tag),
            characters: Characters::new(&tag),
            rigs: Rigs::new(&tag),
            vehicles: Vehicles::new(&tag),
            mechanisms: Mechanisms::new(&tag),
            contacts: Contacts::default(),
            joints: Joints::new(&tag),
            broad: BroadPhase::new(broad_phase),
            water: Fluids::new(&tag),
            rules: Rules::default(),
            modifier: None,
            last_dt: 1.0 / 60.0,
            targets: Vec::new(),
            reached: Vec::new(),
            moved: Vec::new(),
            events: Events::default(),
            pending: Events::default(),
            tag,
            backend,
            workers: Workers::default(),
            scratch: Scratch::default(),
            provision: Default::default(),
            stats: Stats::default(),
            cast_log: None,
        }
    }

    /// The instruction set that it runs on.
    pub fn backend(&self) -> Backend {
        self.backend
    }

    /// How many threads it works on, the calling one included.
    pub fn threads(&self) -> usize {
        self.workers.threads()
    }

    /// Its settings.
    pub fn settings(&self) -> Settings {
        self.settings
    }

    /// Changes its settings. New gravity wakes every body, and so does switching sleep off.
    pub fn set_settings(&mut self, settings: &Settings) -> Result<()> {
        let _floats = StandardFloats::enter();
        settings.check()?;
        let old = core::mem::replace(&mut self.settings, *settings);
        let slots = 0..self.bodies.items.slots().len() as u32;
        for index in slots.filter(|_| old.gravity != settings.gravity || (old.sleep && !settings.sleep)) {
            if self.bodies.items.contains(index) {
                self.wake(index);
            }
        }
        if settings.memory_budget < old.memory_budget && self.memory().total() as u64 > settings.memory_budget {
            self.trim();
        }
        if old.length_scale != settings.length_scale {
            self.for_each_collider(|world, collider| world.place_collider(collider));
        }
        Ok(())
    }

    /// The sum of its steps, in seconds, from 0 or from where it was last set.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// Sets its clock, from which waves take their phase.
    pub fn set_time(&mut self, time: f64) -> Result<()> {
        let _floats = StandardFloats::enter();
        self.time = check::between("time", time, -1e12, 1e12)?;
        Ok(())
    }

    /// Rebuilds its trees, for the fastest queries after a level has been loaded. It changes no result.
    pub fn optimize(&mut self) {
        let _floats = StandardFloats::enter();
        self.broad.optimize();
        gather_pages(self.colliders.items.slots());
    }

    /// What the last step did, and the edits before it. Later edits leave these as they are.
    pub fn events(&self) -> &Events {
        &self.events
    }

    fn room(&self) -> BoundsMargin {
        BoundsMargin { length_scale: self.settings.length_scale, dt: self.last_dt, origin: self.broad.origin() }
    }
}

impl core::fmt::Debug for World {
    fn fmt(&self, f: &mut core::fmt::Formatter) -> core::fmt::Result {
        f.debug_struct("World")
            .field("time", &self.time)
            .field("bodies", &self.bodies.items.len())
            .finish_non_exhaustive()
    }
}
