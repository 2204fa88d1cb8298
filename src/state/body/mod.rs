//! Rigid bodies as they are stored.

mod def;
mod mass;
mod pace;

pub use def::{AxisLocks, BodyDef, BodyState, BodyType, CcdMode, ForceMode, MassOverride};
pub(crate) use def::{MASS_RANGE, MAX_SPEED};
pub(crate) use mass::{FluidLoad, InverseMass, Mass};
pub(crate) use pace::{Extent, Pace, Sway};

use crate::base::error::Result;
use crate::base::id::Journaled;
use crate::base::id::{Arena, BitSet, BodyId, NONE, WorldTag};
use crate::base::math::{Pose, Position, Quat, Sym3, Transform, Vec3};
use crate::base::memory::footprint;
use crate::base::reuse::clone_by_field;
use crate::base::simd::{prefetch, prefetch_whole};

#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(crate) struct Body {
    /// The centre of mass. This is what the step moves; the origin follows from it.
    pub center: Position,
    pub extent: Extent,
    /// `own_spindle`, in the world.
    pub spindle: Vec3,
    /// The host's description, kept current: its `state` is the live one. `awake` alone is not; see [`Bodies::awake`].
    pub def: BodyDef,
    /// Where it stood before the last step.
    pub previous: Pose,
    pub mass: Mass,
    /// The unit axis, through its centre of mass, about which it can turn and keep its outline. Most have none: zero.
    pub own_spindle: Vec3,
    /// Gathered for the next step.
    pub force: Vec3,
    pub torque: Vec3,
    /// How long it has been slow enough to sleep.
    pub rest_time: f32,
    pub trend: Trend,
    /// Until its first step, colliders that are added leave it the velocity that it was given.
    pub is_new: bool,
    /// Whether its velocity was set to reach a target, and so ends there.
    pub follows_target: bool,
    /// The character whose body it is, or `NONE`.
    pub character: u32,
    pub first_collider: u32,
    /// Its entry among the step's fluid loads, or `NONE`.
    pub fluid_load: u32,
}

impl Default for Body {
    fn default() -> Self {
        Self::new(BodyDef::default())
    }
}

/// How the velocity of a body's rim has changed of late, while the body has been slow enough to sleep.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Trend<T = f32> {
    /// The mean of its acceleration, and the mean of that acceleration's size.
    pub mean: Vec3<T>,
    pub size: T,
}

impl Body {
    pub fn new(def: BodyDef) -> Self {
        let (mass, pose) = (Mass::new(None, &def.mass), def.state.pose);
        Self {
            def,
            center: pose.apply(mass.center),
            previous: pose,
            mass,
            force: Vec3::ZERO,
            torque: Vec3::ZERO,
            extent: Extent::EMPTY,
            spindle: Vec3::ZERO,
            own_spindle: Vec3::ZERO,
            rest_time: 0.0,
            trend: Trend::default(),
            is_new: true,
            follows_target: false,
            character: NONE,
            first_collider: NONE,
            fluid_load: NONE,
        }
    }

    /// Checks the description. One that is to start asleep starts at rest.
    pub fn described(def: &BodyDef) -> Result<Self> {
        let mut body = Self::new(def.checked()?);
        let moves = def.awake || !body.is_dynamic();
        body.set_velocities(def.state.linear_velocity.masked(moves), def.state.angular_velocity.masked(moves));
        Ok(body)
    }

    #[inline(always)]
    pub fn pose(&self) -> &Pose {
        &self.def.state.pose
    }

    /// Where a frame within it is. Most colliders lie at its origin.
    #[inline(always)]
    pub fn place(&self, frame: &Transform) -> Pose {
        if *frame == Transform::IDENTITY { *self.pose() } else { *self.pose() * *frame }
    }

    /// Asks for the memory of its sizes, its state and its type.
    #[inline(always)]
    pub fn prefetch_motion(&self) {
        prefetch(&raw const self.center);
        prefetch(&raw const self.def.state.pose);
        prefetch(&raw const self.def.body_type);
    }

    /// The same, and for where its centre of mass lies in it.
    #[inline(always)]
    pub fn prefetch_frame(&self) {
        self.prefetch_motion();
        prefetch(&raw const self.mass.center);
    }

    #[inline(always)]
    pub fn pace(&self) -> Pace {
        let BodyState { linear_velocity: linear, angular_velocity: angular, .. } = self.def.state;
        Pace { extent: self.extent, spindle: self.spindle, linear, angular, is_dynamic: self.is_dynamic() }
    }

    #[inline(always)]
    pub fn is_dynamic(&self) -> bool {
        self.def.body_type == BodyType::Dynamic
    }

    #[inline(always)]
    pub fn is_static(&self) -> bool {
        self.def.body_type == BodyType::Static
    }

    #[inline(always)]
    pub fn is_character(&self) -> bool {
        self.character != NONE
    }

    /// The type that the host is told of. It moves a character itself, so that is kinematic, though it has mass.
    pub fn shown_type(&self) -> BodyType {
        if self.is_character() { BodyType::Kinematic } else { self.def.body_type }
    }

    pub fn is_moving(&self) -> bool {
        self.def.state.linear_velocity != Vec3::ZERO || self.def.state.angular_velocity != Vec3::ZERO
    }

    pub fn velocity_at(&self, point: Position) -> Vec3 {
        self.def.state.linear_velocity + self.def.state.angular_velocity.cross(point.relative_to(self.center))
    }

    pub fn kinetic_energy(&self) -> f64 {
        let state = &self.def.state;
        let spin = (state.pose.rotation * self.mass.axes).unrotate(state.angular_velocity).to_f64();
        let turning = spin.scaled(spin).dot(self.mass.moments.to_f64());
        0.5 * (f64::from(self.mass.value) * state.linear_velocity.to_f64().length_squared() + turning)
    }

    /// Sets the velocities, less whatever the body's type and locks forbid.
    pub fn set_velocities(&mut self, linear: Vec3, angular: Vec3) {
        let [moves, turns] = match self.def.body_type {
            BodyType::Static => [Vec3::ZERO; 2],
            BodyType::Kinematic => [Vec3::ONE; 2],
            BodyType::Dynamic => self.def.locks.freedom(),
        };
        self.def.state.linear_velocity = linear.scaled(moves);
        self.def.state.angular_velocity = angular.scaled(turns);
    }

    /// Sets the velocities of a dynamic body, held within its limits.
    pub fn set_limited_velocities(&mut self, linear: Vec3, angular: Vec3) {
        let [max_linear, max_angular] = self.def.speed_limits();
        let limited = |v: Vec3, limit: f32| if v.length().is_finite() { v.capped(limit) } else { Vec3::ZERO };
        self.set_velocities(limited(linear, max_linear), limited(angular, max_angular));
    }

    /// The shift of its centre of mass, and the turn, that would take it to `pose`.
    pub fn motion_to(&self, pose: &Pose) -> (Vec3, Vec3) {
        if pose == self.pose() {
            return (Vec3::ZERO, Vec3::ZERO);
        }
        let turn = (pose.rotation * self.pose().rotation.inverse()).to_rotation_vector();
        (pose.apply(self.mass.center).relative_to(self.center), turn)
    }

    /// A `fraction` of the way through the last step.
    pub fn pose_between(&self, fraction: f32) -> Pose {
        let (from, to) = (&self.previous, self.pose());
        if fraction == 1.0 || from == to {
            return *to;
        }
        // It is the centre of mass that moves in a line.
        let rotation = from.rotation.slerp(to.rotation, fraction);
        let center = from.apply(self.mass.center).lerp(self.center, fraction.into());
        Pose::new(center.offset(-rotation.rotate(self.mass.center)), rotation)
    }

    pub fn set_pose(&mut self, pose: Pose) {
        self.def.state.pose = pose;
        self.center = pose.apply(self.mass.center);
        self.set_spindle(self.own_spindle);
    }

    #[inline(always)]
    pub fn set_spindle(&mut self, own: Vec3) {
        self.own_spindle = own;
        self.spindle = self.pose().rotation.rotate(own);
    }

    #[inline(always)]
    pub fn move_center(&mut self, center: Position, rotation: Quat) {
        self.center = center;
        self.def.state.pose = Pose::new(center.offset(-rotation.rotate(self.mass.center)), rotation);
        self.set_spindle(self.own_spindle);
    }

    #[inline(always)]
    pub fn inverse_mass(&self) -> InverseMass {
        self.inverse_mass_at(self.pose().rotation, None)
    }

    #[inline(always)]
    pub fn inverse_mass_at(&self, rotation: Quat, fluid: Option<&FluidLoad>) -> InverseMass {
        if !self.is_dynamic() {
            return InverseMass::default();
        }
        if fluid.is_some() || self.def.locks != AxisLocks::NONE {
            return self.hindered_inverse_mass(rotation, fluid.copied().unwrap_or_default());
        }
        InverseMass { linear: Sym3::uniform(1.0 / self.mass.value), angular: self.mass.inverse_inertia(rotation) }
    }

    fn hindered_inverse_mass(&self, rotation: Quat, fluid: FluidLoad) -> InverseMass {
        if self.def.locks == AxisLocks::ROTATION && fluid.added_mass == Sym3::default() {
            return InverseMass { linear: Sym3::uniform(1.0 / self.mass.value), angular: Sym3::default() };
        }
        let [moves, turns] = self.def.locks.freedom();
        InverseMass {
            linear: mass::inverse_within(Sym3::uniform(self.mass.value) + fluid.added_mass, moves),
            angular: mass::inverse_within(self.mass.inertia(rotation) + fluid.added_inertia, turns),
        }
    }
}

/// Whether two bodies' modes ask that they cannot pass through each other.
#[inline]
pub(crate) fn is_swept(a: &Body, b: &Body) -> bool {
    let asks = |body: &Body, other: &Body| match body.def.ccd {
        CcdMode::SweptAll => body.is_dynamic(),
        CcdMode::SweptStatic => body.is_dynamic() && !other.is_dynamic(),
        _ => false,
    };
    asks(a, b) || asks(b, a)
}

/// What a body remembers of its island's demand; see `island::effort`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct DemandHistory {
    /// That of the last few steps, and that which has gone on for a while.
    pub recent: f32,
    pub settled: f32,
    /// The settled one that set the multiplier.
    pub held: f32,
    /// How many bodies the island had.
    pub bodies: f32,
}

impl DemandHistory {
    pub const NONE: Self = Self { recent: 0.0, settled: 0.0, held: 0.0, bodies: 0.0 };
}

/// The little that each step reads of a body for every pair that it is in, kept apart to stay in cache.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct BodySummary {
    /// A bound on its motion: no point of the body's outline has moved farther than this has risen.
    pub travel: f64,
    /// Zero unless it is dynamic.
    pub mass: f32,
    /// See [`Pace::travel_ahead`].
    pub ahead: f32,
    pub history: DemandHistory,
    /// Of its centre of mass, against gravity, when a step last looked.
    pub altitude: f32,
}

#[derive(Debug)]
pub(crate) struct Bodies {
    pub items: Arena<BodyId, Body>,
    pub summaries: Journaled<BodySummary>,
    /// The enabled dynamic and kinematic bodies that the step moves.
    pub awake: BitSet,
    /// Those that are kinematic or swept against all. While there are none, sweeps look only at statics.
    pub moving_targets: BitSet,
    /// Those whose velocity or size may have been changed since the step last looked ahead for them.
    pub edited: BitSet,
    pub dynamic: BitSet,
}

footprint!(Bodies { items, summaries, awake, moving_targets, edited, dynamic });

clone_by_field!(Bodies { items, summaries, awake, moving_targets, edited, dynamic });

impl Bodies {
    pub fn new(world: &WorldTag) -> Self {
        Self {
            items: Arena::new(world),
            summaries: Journaled::default(),
            awake: BitSet::default(),
            moving_targets: BitSet::default(),
            edited: BitSet::default(),
            dynamic: BitSet::default(),
        }
    }

    #[inline(always)]
    pub fn insert(&mut self, body: &Body) -> u32 {
        let index = self.items.insert_copy(body);
        if self.summaries.len() <= index as usize {
            self.summaries.resize(index as usize + 1, BodySummary::default());
        }
        self.summaries[index as usize] = BodySummary::default();
        index
    }

    /// It reads only the summary. `NONE`, for the world, is not.
    #[inline(always)]
    pub fn is_dynamic(&self, index: u32) -> bool {
        self.summaries.get(index as usize).is_some_and(|summary| summary.mass > 0.0)
    }

    /// Asks for the memory of a whole body.
    #[inline(always)]
    pub fn prefetch(&self, index: u32) {
        prefetch_whole(&raw const self.items[index]);
    }

    pub fn remove(&mut self, index: u32) {
        self.items.remove(index);
        self.edited.remove(index);
        self.dynamic.remove(index);
        self.moving_targets.remove(index);
    }

    /// Brings what is kept apart from a body into line with it.
    pub fn summarize(&mut self, index: u32) {
        let body = &self.items[index];
        if !body.is_static() {
            self.edited.insert(index);
        }
        self.summaries[index as usize].mass = if body.is_dynamic() { body.mass.value } else { 0.0 };
        _ = if body.is_dynamic() { self.dynamic.insert(index) } else { self.dynamic.remove(index) };
        if body.def.body_type == BodyType::Kinematic || (body.is_dynamic() && body.def.ccd == CcdMode::SweptAll) {
            self.moving_targets.insert(index);
        } else {
            self.moving_targets.remove(index);
        }
    }

    /// Returns how many slots are left.
    pub fn trim(&mut self) -> usize {
        self.summaries.trim(self.items.trim());
        self.summaries.len()
    }
}

impl core::ops::Index<u32> for Bodies {
    type Output = Body;
    #[inline(always)]
    fn index(&self, index: u32) -> &Body {
        &self.items[index]
    }
}

impl core::ops::IndexMut<u32> for Bodies {
    #[inline(always)]
    fn index_mut(&mut self, index: u32) -> &mut Body {
        &mut self.items[index]
    }
}
