//! A group's bodies as constraints reach them: 32-byte records, gathered and scattered eight at a time.
//!
//! Slot 0 stands for everything that does not move. It reads as zero, and writes to it are thrown away.

use crate::base::math::{Sym3, Vec3};
use crate::base::memory::footprint;
use crate::base::parallel::SharedSlice;
use crate::base::parallel::make_room;
use crate::base::simd::{F8, LANES, Lanes, Real};
use crate::dynamics::island::GroupJoint;
use crate::state::body::{Body, InverseMass};
use core::hint::select_unpredictable;

/// The slots of the bodies at one end of a bundle.
pub(super) type Slots = [u32; LANES];

/// A velocity or a small displacement.
#[derive(Clone, Copy, Default)]
pub(super) struct Motion<T> {
    pub linear: Vec3<T>,
    pub angular: Vec3<T>,
}

impl Motion<f32> {
    #[inline(always)]
    pub fn to_record(self) -> F8 {
        let Self { linear: v, angular: w } = self;
        F8([v.x, v.y, v.z, 0.0, w.x, w.y, w.z, 0.0])
    }

    #[inline(always)]
    pub fn from_record(&F8([x, y, z, _, u, v, w, _]): &F8) -> Self {
        Self { linear: Vec3::new(x, y, z), angular: Vec3::new(u, v, w) }
    }
}

impl Motion<F8> {
    #[inline(always)]
    pub fn load<F: Lanes>(&self) -> Motion<F> {
        Motion { linear: self.linear.load(), angular: self.angular.load() }
    }
}

impl<F: Lanes> Motion<F> {
    #[inline(always)]
    pub fn zero() -> Self {
        Self { linear: Vec3::zero(), angular: Vec3::zero() }
    }

    #[inline(always)]
    pub fn store(self) -> Motion<F8> {
        Motion { linear: self.linear.store(), angular: self.angular.store() }
    }

    #[inline(always)]
    pub fn gather(records: [&F8; LANES]) -> Self {
        let [x, y, z, _, u, v, w, _] = F::gather(records);
        Self { linear: Vec3::new(x, y, z), angular: Vec3::new(u, v, w) }
    }

    #[inline(always)]
    pub fn scatter(self) -> [F8; LANES] {
        let Self { linear: v, angular: w } = self;
        // Repeating a field in the spare place costs no register.
        F::scatter([v.x, v.y, v.z, v.z, w.x, w.y, w.z, w.z])
    }
}

impl<T: Real> core::ops::Add for Motion<T> {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { linear: self.linear + other.linear, angular: self.angular + other.angular }
    }
}

impl<T: Real> core::ops::Sub for Motion<T> {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { linear: self.linear - other.linear, angular: self.angular - other.angular }
    }
}

impl<T: Real> core::ops::Mul<T> for Motion<T> {
    type Output = Self;
    #[inline(always)]
    fn mul(self, factor: T) -> Self {
        Self { linear: self.linear * factor, angular: self.angular * factor }
    }
}

/// Which of a body's records.
#[derive(Clone, Copy)]
pub(super) enum Quantity {
    Velocity,
    /// Since the step began. Its angular part is the sum of the angular velocity over time.
    Displacement,
    /// What the velocity would be without this substep's constraints. The integrator warm starts by the difference.
    Unconstrained,
}

/// What changes during a step, in one cache line.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub(super) struct State(pub [F8; 2]);

#[inline(always)]
pub(super) fn read_bundle<F: Lanes>(states: &[State; LANES], quantity: Quantity) -> Motion<F> {
    let mut records = [&F8::ZERO; LANES];
    for lane in 0..LANES {
        records[lane] = &states[lane].0[quantity as usize];
    }
    Motion::gather(records)
}

#[inline(always)]
pub(super) fn write_bundle<F: Lanes>(states: &mut [State; LANES], quantity: Quantity, motion: Motion<F>) {
    let records = motion.scatter();
    for lane in 0..LANES {
        states[lane].0[quantity as usize] = records[lane];
    }
}

/// How a body answers an impulse, in one cache line.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub(super) struct MassRecord([F8; 2]);

/// The same for eight bodies.
pub(super) struct MassLanes<F> {
    pub inverse_mass: InverseMass<F>,
    pub gravity_scale: F,
    /// One over the body's thickness, and zero for one that nothing can push.
    pub thinness: F,
}

impl MassRecord {
    #[inline(always)]
    pub fn of(body: &Body, inverse_mass: InverseMass) -> Self {
        let extras = if body.is_dynamic() { [body.def.gravity_scale, 1.0 / body.extent.thickness] } else { [0.0; 2] };
        let record = |m: Sym3, [a, b]: [f32; 2]| F8([m.xx, m.yy, m.zz, m.xy, m.xz, m.yz, a, b]);
        Self([record(inverse_mass.linear, extras), record(inverse_mass.angular, [0.0; 2])])
    }

    pub fn inverse_mass(&self) -> InverseMass {
        let [linear, angular] = self.0.map(|F8([xx, yy, zz, xy, xz, yz, ..])| Sym3 { xx, yy, zz, xy, xz, yz });
        InverseMass { linear, angular }
    }

    #[inline(always)]
    pub fn gather<F: Lanes>(responses: [&Self; LANES]) -> MassLanes<F> {
        let (mut linear, mut angular) = ([&F8::ZERO; LANES], [&F8::ZERO; LANES]);
        for lane in 0..LANES {
            [linear[lane], angular[lane]] = responses[lane].0.each_ref();
        }
        let [xx, yy, zz, xy, xz, yz, gravity_scale, thinness] = F::gather(linear);
        let linear = Sym3 { xx, yy, zz, xy, xz, yz };
        let [xx, yy, zz, xy, xz, yz, _, _] = F::gather(angular);
        MassLanes {
            inverse_mass: InverseMass { linear, angular: Sym3 { xx, yy, zz, xy, xz, yz } },
            gravity_scale,
            thinness,
        }
    }

    #[inline(always)]
    pub fn scatter<F: Lanes>(
        responses: &mut [Self; LANES],
        inverse_mass: InverseMass<F>,
        gravity_scale: F,
        thinness: F,
    ) {
        let Sym3 { xx, yy, zz, xy, xz, yz } = inverse_mass.linear;
        let records = F::scatter([xx, yy, zz, xy, xz, yz, gravity_scale, thinness]);
        for lane in 0..LANES {
            responses[lane].0[0] = records[lane];
        }
        Self::set_inverse_inertias(responses, inverse_mass.angular);
    }

    #[inline(always)]
    pub fn set_inverse_inertias<F: Lanes>(responses: &mut [Self; LANES], Sym3 { xx, yy, zz, xy, xz, yz }: Sym3<F>) {
        let records = F::scatter([xx, yy, zz, xy, xz, yz, yz, yz]);
        for lane in 0..LANES {
            responses[lane].0[1] = records[lane];
        }
    }
}

#[derive(Default)]
pub(super) struct BodyRecords {
    pub states: Vec<State>,
    pub unconstrained: Vec<F8>,
    pub responses: Vec<MassRecord>,
    /// By slot. It may end early.
    joint_counts: Vec<u8>,
    /// Whether any body's inverse mass differs by direction.
    pub has_anisotropic: bool,
}

footprint!(BodyRecords { states, unconstrained, responses, joint_counts });

impl BodyRecords {
    /// Makes room for slot 0 and for whole bundles of bodies after it.
    pub fn resize(&mut self, bundles: usize) {
        let slots = 1 + bundles * LANES;
        make_room(&mut self.states, slots);
        make_room(&mut self.unconstrained, slots);
        make_room(&mut self.responses, slots);
        self.states.resize(slots, State::default());
        self.unconstrained.resize(slots, F8::ZERO);
        self.responses.resize(slots, MassRecord::default());
    }

    /// For a group of so many bodies.
    pub fn count_joints(&mut self, joints: &[GroupJoint], bodies: usize) {
        self.joint_counts.clear();
        self.joint_counts.resize(if joints.is_empty() { 0 } else { 1 + bodies }, 0);
        let counts = &mut self.joint_counts[..];
        for slot in joints.iter().flat_map(|joint| joint.ends).map(|end| end.slot().unwrap_or(0) as usize) {
            counts[slot] = counts[slot].saturating_add(u8::from(slot > 0));
        }
    }

    /// For each bundle of bodies, whether any has a joint.
    pub fn jointed(&self) -> impl Iterator<Item = bool> {
        let counts = self.joint_counts.get(1..).unwrap_or_default();
        counts.chunks(LANES).map(|counts| counts.iter().any(|&count| count > 0))
    }

    pub fn greatest_jointed_spin(&self) -> f32 {
        let jointed = (0..).zip(&self.joint_counts).filter(|(_, count)| **count > 0);
        jointed
            .fold(0.0f32, |most, (slot, _)| self.read(slot, Quantity::Velocity).angular.length_squared().at_least(most))
            .sqrt()
    }

    /// A body's velocity or displacement.
    #[inline]
    pub fn read(&self, slot: u32, quantity: Quantity) -> Motion<f32> {
        Motion::from_record(&self.states[slot as usize].0[quantity as usize])
    }

    #[inline]
    pub fn write(&mut self, slot: u32, quantity: Quantity, motion: Motion<f32>) {
        self.states[slot as usize].0[quantity as usize] = motion.to_record();
    }

    /// Adds to a body's velocity, and keeps that out of the next substep's warm start.
    pub fn add_once(&mut self, slot: u32, change: Motion<f32>) {
        self.write(slot, Quantity::Velocity, self.read(slot, Quantity::Velocity) + change);
        let unconstrained = &mut self.unconstrained[slot as usize];
        *unconstrained = (Motion::from_record(unconstrained) + change).to_record();
    }

    /// # Safety
    /// Every slot given to the result must be in range, and threads must not share one, other than slot 0, unless they
    /// only read it. Bundles of one colour are so.
    pub unsafe fn share(&mut self) -> SharedRecords<'_> {
        SharedRecords {
            states: SharedSlice::new(&mut self.states),
            unconstrained: SharedSlice::new(&mut self.unconstrained),
            responses: &self.responses,
            joint_counts: &self.joint_counts,
        }
    }
}

pub(super) struct SharedRecords<'a> {
    states: SharedSlice<'a, State>,
    unconstrained: SharedSlice<'a, F8>,
    responses: &'a [MassRecord],
    joint_counts: &'a [u8],
}

impl SharedRecords<'_> {
    #[inline(always)]
    pub fn prefetch(&self, slot: u32) {
        self.states.prefetch(slot as usize);
    }

    /// # Safety
    /// The slot must be in range.
    #[inline(always)]
    unsafe fn record(&self, slot: u32, quantity: Quantity) -> *mut F8 {
        // SAFETY: by the contract, and a state holds a record for each other quantity.
        unsafe {
            match quantity {
                Quantity::Unconstrained => self.unconstrained.address(slot as usize),
                _ => self.states.address(slot as usize).cast::<F8>().add(quantity as usize),
            }
        }
    }

    #[inline(always)]
    pub fn gather<F: Lanes>(&self, slots: &Slots, quantity: Quantity) -> Motion<F> {
        let mut records = [&F8::ZERO; LANES];
        for lane in 0..LANES {
            // SAFETY: by the contract of `share`.
            records[lane] = unsafe { &*self.record(slots[lane], quantity) };
        }
        Motion::gather(records)
    }

    #[inline(always)]
    pub fn scatter<F: Lanes>(&self, slots: &Slots, quantity: Quantity, motion: Motion<F>) {
        let (records, mut bin) = (motion.scatter(), F8::ZERO);
        for lane in 0..LANES {
            // SAFETY: by the contract of `share`.
            unsafe {
                *select_unpredictable(slots[lane] == 0, &raw mut bin, self.record(slots[lane], quantity)) =
                    records[lane]
            };
        }
    }

    #[inline(always)]
    pub fn responses<F: Lanes>(&self, slots: &Slots) -> MassLanes<F> {
        let mut responses = [&self.responses[0]; LANES];
        for lane in 0..LANES {
            // SAFETY: by the contract of `share`.
            responses[lane] = unsafe { self.responses.get_unchecked(slots[lane] as usize) };
        }
        MassRecord::gather(responses)
    }

    #[inline(always)]
    pub fn joints_on(&self, slot: u32) -> u8 {
        self.joint_counts.get(slot as usize).copied().unwrap_or(0)
    }
}
