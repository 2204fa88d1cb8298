//! Rollback: a world's state, saved in memory.

use super::{Settings, World};
use crate::base::error::{Error, ErrorKind, Result, check};
use crate::base::id::{BodyId, WorldTag};
use crate::base::math::Pose;
use crate::base::memory::Footprint;
use crate::base::profile::zone;
use crate::base::simd::StandardFloats;
use crate::collision::broad::BroadPhase;
use crate::state::body::Bodies;
use crate::state::collider::Colliders;
use crate::state::contact::{Contacts, FilterShader, Rules};
use crate::state::event::Events;
use crate::state::joint::Joints;
use crate::state::mechanism::Mechanisms;
use crate::state::vehicle::Vehicles;
use crate::systems::character::Characters;
use crate::systems::rig::Rigs;
use crate::systems::water;
use std::sync::Arc;

/// Sorts the fields of [`World`] into the saved and the rest. One that is in neither list
/// does not compile.
macro_rules! state {
    (saved { $($field:ident: $kind:ty,)* } not { $($other:ident),* }) => {
        struct State {
            $($field: $kind,)*
        }

        impl State {
            fn of(world: &World) -> Self {
                let World { $($field,)* $($other: _,)* } = world;
                Self { $($field: Clone::clone($field),)* }
            }

            fn read(&mut self, world: &World) {
                $(self.$field.clone_from(&world.$field);)*
            }

            fn write(&self, world: &mut World) {
                $(world.$field.clone_from(&self.$field);)*
            }
        }
    };
}

state! {
    saved {
        settings: Settings,
        time: f64,
        bodies: Bodies,
        colliders: Colliders,
        characters: Characters,
        rigs: Rigs,
        vehicles: Vehicles,
        mechanisms: Mechanisms,
        contacts: Contacts,
        joints: Joints,
        broad: BroadPhase,
        water: water::Fluids,
        rules: Rules,
        last_dt: f32,
        targets: Vec<(BodyId, Pose)>,
        reached: Vec<(BodyId, Pose)>,
        moved: Vec<BodyId>,
        events: Events,
        pending: Events,
    }
    not { modifier, tag, backend, workers, scratch, stats, cast_log, provision }
}

/// A state that a world can go back to. Saving into it again, or restoring it, costs only as much as has changed.
///
/// It shares the world's shapes and keeps them alive, so its size does not depend on theirs.
///
/// ```
/// let mut world = keel::World::new(&Default::default())?;
/// let mut snapshot = keel::Snapshot::new();
/// world.save(&mut snapshot)?;
/// world.step(0.5)?;
/// world.restore(&snapshot)?;
/// assert_eq!(world.time(), 0.0);
/// # Ok::<(), keel::Error>(())
/// ```
#[derive(Default)]
pub struct Snapshot {
    state: Option<Box<State>>,
    /// Of the world that it was saved from. No other gets that tag while this has it.
    world: Option<WorldTag>,
}

impl Snapshot {
    /// A snapshot that holds nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// A world in its state, whose handles only its own world could use.
    pub(crate) fn to_world(&self) -> Result<World> {
        let mut world = World::new(&Default::default())?;
        check::room(2 * self.bytes())?;
        self.saved()?.write(&mut world);
        Ok(world)
    }

    fn saved(&self) -> Result<&State> {
        self.state.as_deref().ok_or_else(|| Error::invalid("nothing has been saved in the snapshot"))
    }

    /// The bytes in its large buffers.
    pub fn bytes(&self) -> usize {
        self.state.as_deref().map_or(0, |State { bodies, colliders, contacts, joints, broad, water, .. }| {
            bodies.bytes() + colliders.bytes() + contacts.bytes() + joints.bytes() + broad.bytes() + water.bytes()
        })
    }
}

impl World {
    /// Replaces what `snapshot` holds with this world's state.
    pub fn save(&self, snapshot: &mut Snapshot) -> Result<()> {
        let _zone = zone!("Keel save");
        self.check_room_for_copy(snapshot)?;
        match &mut snapshot.state {
            Some(state) => state.read(self),
            None => snapshot.state = Some(Box::new(State::of(self))),
        }
        snapshot.world = Some(self.tag.clone());
        Ok(())
    }

    /// Goes back to a state that was saved from this world. The same calls then give the same results, bit for bit.
    ///
    /// Handles are rewound too: discard those made since the save, since they will be given out again. The filter
    /// shader and the contact modifier stay as they are now.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
        let (_zone, state) = (zone!("Keel restore"), snapshot.saved()?);
        if snapshot.world.as_ref().map(WorldTag::value) != Some(self.tag.value()) {
            return Err(Error::new(ErrorKind::InvalidHandle, "the snapshot was saved from another world"));
        }
        let (_floats, shader) = (StandardFloats::enter(), self.rules.shader.clone());
        state.write(self);
        self.scratch.refitted.clear();
        let address = |shader: &FilterShader| Arc::as_ptr(shader).cast::<()>();
        if shader.as_ref().map(address) != self.rules.shader.as_ref().map(address) {
            self.set_filter_shader(shader);
        }
        Ok(())
    }

    /// A copy cannot stop half way, so the system is first asked for as much memory as one that outgrows its buffers
    /// needs.
    fn check_room_for_copy(&self, snapshot: &Snapshot) -> Result<()> {
        let slots = |bodies: &Bodies, colliders: &Colliders, pairs: usize, joints: &Joints| {
            [bodies.summaries.len(), colliders.items.slots().len(), pairs, joints.items.len()]
        };
        let needed = slots(&self.bodies, &self.colliders, self.contacts.items.len(), &self.joints);
        let held = snapshot
            .state
            .as_ref()
            .map(|old| slots(&old.bodies, &old.colliders, old.contacts.items.len(), &old.joints));
        if needed.iter().zip(held.unwrap_or_default()).any(|(&needed, held)| needed > held) {
            check::room(self.memory().stored())?;
        }
        Ok(())
    }
}

impl core::fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut core::fmt::Formatter) -> core::fmt::Result {
        f.debug_struct("Snapshot").field("bytes", &self.bytes()).finish_non_exhaustive()
    }
}
