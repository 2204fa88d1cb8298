//! Rigid bodies as they are stored.

mod def;
mod mass;

pub use def::{AxisLocks, BodyDef, BodyState, BodyType, CcdMode, ForceMode, MassOverride};
pub(crate) use def::{MASS_RANGE, MAX_SPEED};
pub(crate) use mass::{FluidLoad, Mass, Mobility};

use crate::id::{Arena, BitSet, BodyId, NONE, WorldTag};
use crate::math::{Pose, Position, Quat, Sym3, Vec3};
use crate::reuse::clone_by_field;

#[derive(Clone, Debug)]
#[repr(C)]
pub(crate) struct Body {
    /// The centre of mass. This is what the step moves; the origin follows from it.
    pub center: Position,
    pub extent: Extent,
    /// The host's description, kept current: its `state` is the live one. `awake` alone is not; see [`Bodies::awake`].
    pub def: BodyDef,
    /// Where it stood before the last step.
    pub previous: Pose,
    pub mass: Mass,
    /// Gathered for the next step.
    pub force: Vec3,
    pub torque: Vec3,
    /// How long it has been slow enough to sleep.
    pub rest_time: f32,
    /// Whether its velocity was set to reach a target, and so ends there.
    pub follows_target: bool,
    pub is_character: bool,
    pub first_collider: u32,
    /// Its entry among the step's fluid loads, or `NONE`.
    pub fluid_load: u32,
}

impl Default for Body {
    fn default() -> Self {
        Self::new(BodyDef::default())
    }
}

/// The sizes that tell how far a body's surface moves, and how far is too far for one step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Extent {
    /// From the centre of mass to the farthest point.
    pub reach: f32,
    /// The most that the outline moves for each radian turned: `reach`, but less for balls.
    pub swing: f32,
    /// The radius of a ball that fits inside the thinnest collider.
    pub thickness: f32,
}

impl Extent {
    pub const EMPTY: Self = Self { reach: 0.0, swing: 0.0, thickness: f32::INFINITY };
    /// The share of its thickness that a body can move in a step and still be pushed back out the way it came.
    const SAFE_SHARE: f32 = 0.5;

    /// The most that any part of the outline moves.
    #[inline(always)]
    pub fn travel(&self, translation: Vec3, turn: Vec3) -> f32 {
        translation.length() + self.swing * turn.length()
    }

    #[inline(always)]
    pub fn is_fast(&self, travel: f32) -> bool {
        travel > Self::SAFE_SHARE * self.thickness
    }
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
            rest_time: 0.0,
            follows_target: false,
            is_character: false,
            first_collider: NONE,
            fluid_load: NONE,
        }
    }

    #[inline(always)]
    pub fn pose(&self) -> &Pose {
        &self.def.state.pose
    }

    #[inline(always)]
    pub fn is_dynamic(&self) -> bool {
        self.def.body_type == BodyType::Dynamic
    }

    #[inline(always)]
    pub fn is_static(&self) -> bool {
        self.def.body_type == BodyType::Static
    }

    pub fn is_moving(&self) -> bool {
        self.def.state.linear_velocity != Vec3::ZERO || self.def.state.angular_velocity != Vec3::ZERO
    }

    pub fn velocity_at(&self, point: Position) -> Vec3 {
        self.def.state.linear_velocity + self.def.state.angular_velocity.cross(point.relative_to(self.center))
    }

    pub fn kinetic_energy_at(&self, rotation: Quat, velocity: Vec3, spin: Vec3) -> f64 {
        let spin = (rotation * self.mass.axes).unrotate(spin).to_f64();
        let turning = spin.scaled(spin).dot(self.mass.moments.to_f64());
        0.5 * (f64::from(self.mass.value) * velocity.to_f64().length_squared() + turning)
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

    pub fn set_pose(&mut self, pose: Pose) {
        self.def.state.pose = pose;
        self.center = pose.apply(self.mass.center);
    }

    #[inline(always)]
    pub fn move_center(&mut self, center: Position, rotation: Quat) {
        self.center = center;
        self.def.state.pose = Pose::new(center.offset(-rotation.rotate(self.mass.center)), rotation);
    }

    #[inline(always)]
    pub fn mobility(&self) -> Mobility {
        self.mobility_at(self.pose().rotation, None)
    }

    #[inline(always)]
    pub fn mobility_at(&self, rotation: Quat, fluid: Option<&FluidLoad>) -> Mobility {
        if !self.is_dynamic() {
            return Mobility::default();
        }
        if fluid.is_some() || self.def.locks != AxisLocks::NONE {
            return self.hindered_mobility(rotation, fluid.copied().unwrap_or_default());
        }
        Mobility { linear: Sym3::uniform(1.0 / self.mass.value), angular: self.mass.inverse_inertia(rotation) }
    }

    fn hindered_mobility(&self, rotation: Quat, fluid: FluidLoad) -> Mobility {
        let [moves, turns] = self.def.locks.freedom();
        Mobility {
            linear: mass::inverse_within(Sym3::uniform(self.mass.value) + fluid.added_mass, moves),
            angular: mass::inverse_within(self.mass.inertia(rotation) + fluid.added_inertia, turns),
        }
    }
}

/// The little that each step reads of a body for every pair that it is in, kept apart to stay in cache.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Summary {
    /// An odometer: no point of the body's outline has moved farther than this has risen.
    pub travel: f64,
    /// Zero unless it is dynamic.
    pub mass: f32,
    /// The greatest load that its island has borne of late; see `island::load`.
    pub load: f32,
}

#[derive(Debug)]
pub(crate) struct Bodies {
    pub items: Arena<BodyId, Body>,
    pub summaries: Vec<Summary>,
    /// The enabled dynamic and kinematic bodies that the step moves.
    pub awake: BitSet,
    /// Those that are kinematic or swept against all. While there are none, sweeps look only at statics.
    pub moving_targets: BitSet,
}

clone_by_field!(Bodies { items, summaries, awake, moving_targets });

impl Bodies {
    pub fn new(world: &WorldTag) -> Self {
        Self {
            items: Arena::new(world),
            summaries: Vec::new(),
            awake: BitSet::default(),
            moving_targets: BitSet::default(),
        }
    }

    pub fn insert(&mut self, body: Body) -> u32 {
        let index = self.items.insert(body);
        self.summaries.resize(self.items.slots().len(), Summary::default());
        self.summaries[index as usize] = Summary::default();
        index
    }

    pub fn remove(&mut self, index: u32) {
        self.items.remove(index);
        self.moving_targets.remove(index);
    }

    /// Brings what is kept apart from a body into line with it.
    pub fn summarize(&mut self, index: u32) {
        let body = &self.items[index];
        self.summaries[index as usize].mass = if body.is_dynamic() { body.mass.value } else { 0.0 };
        if body.def.body_type == BodyType::Kinematic || (body.is_dynamic() && body.def.ccd == CcdMode::SweptAll) {
            self.moving_targets.insert(index);
        } else {
            self.moving_targets.remove(index);
        }
    }

    pub fn bytes(&self) -> usize {
        self.items.bytes() + self.summaries.capacity() * size_of::<Summary>()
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
