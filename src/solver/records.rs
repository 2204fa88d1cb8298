//! A group's bodies as constraints reach them: 32-byte records, gathered and scattered eight at a time.
//!
//! Slot 0 stands for everything that does not move. It reads as zero, and writes to it are thrown away.

use crate::body::Mobility;
use crate::math::{Sym3, Vec3};
use crate::parallel::SharedSlice;
use crate::simd::{F8, LANES, Lanes, Real};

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

/// Which of a [`State`]'s records.
#[derive(Clone, Copy)]
pub(super) enum Field {
    Velocity,
    /// Since the step began. Its angular part is the sum of the angular velocity over time.
    Displacement,
}

/// What changes during a step, in one cache line.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub(super) struct State(pub [F8; 2]);

/// What stays fixed during a step, in one cache line.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub(super) struct Response([F8; 2]);

impl Response {
    #[inline(always)]
    pub fn new(mobility: Mobility, gravity_scale: f32) -> Self {
        let record = |m: Sym3, extra: f32| F8([m.xx, m.yy, m.zz, m.xy, m.xz, m.yz, extra, 0.0]);
        Self([record(mobility.linear, gravity_scale), record(mobility.angular, 0.0)])
    }
}

#[derive(Default)]
pub(super) struct BodyRecords {
    pub states: Vec<State>,
    pub responses: Vec<Response>,
    /// Whether any body's inverse mass differs by direction.
    pub has_uneven: bool,
}

impl BodyRecords {
    /// Makes room for slot 0 and for whole bundles of bodies after it.
    pub fn resize(&mut self, bundles: usize) {
        self.states.resize(1 + bundles * LANES, State::default());
        self.responses.resize(1 + bundles * LANES, Response::default());
    }

    /// # Safety
    /// Every slot given to the result must be in range, and threads must not share one, other than slot 0, unless they
    /// only read it. Bundles of one colour are so.
    pub unsafe fn share(&mut self) -> SharedRecords<'_> {
        SharedRecords { states: SharedSlice::new(&mut self.states), responses: &self.responses }
    }

    pub fn bytes(&self) -> usize {
        self.states.capacity() * size_of::<State>() + self.responses.capacity() * size_of::<Response>()
    }
}

pub(super) struct SharedRecords<'a> {
    states: SharedSlice<'a, State>,
    responses: &'a [Response],
}

impl SharedRecords<'_> {
    #[inline(always)]
    fn record(&self, slot: u32, field: Field) -> *mut F8 {
        self.states.pointer(slot as usize).cast::<F8>().wrapping_add(field as usize)
    }

    #[inline(always)]
    pub fn gather<F: Lanes>(&self, slots: &Slots, field: Field) -> Motion<F> {
        let mut records = [&F8::ZERO; LANES];
        for lane in 0..LANES {
            // SAFETY: by the contract of `share`.
            records[lane] = unsafe { &*self.record(slots[lane], field) };
        }
        Motion::gather(records)
    }

    #[inline(always)]
    pub fn scatter<F: Lanes>(&self, slots: &Slots, field: Field, motion: Motion<F>) {
        let (records, mut bin) = (motion.scatter(), F8::ZERO);
        for lane in 0..LANES {
            let target =
                core::hint::select_unpredictable(slots[lane] == 0, &raw mut bin, self.record(slots[lane], field));
            // SAFETY: by the contract of `share`.
            unsafe { *target = records[lane] };
        }
    }

    /// The bodies' mobilities and gravity scales.
    #[inline(always)]
    pub fn responses<F: Lanes>(&self, slots: &Slots) -> (Mobility<F>, F) {
        let (mut linear, mut angular) = ([&F8::ZERO; LANES], [&F8::ZERO; LANES]);
        for lane in 0..LANES {
            let Response([first, second]) = &self.responses[slots[lane] as usize];
            (linear[lane], angular[lane]) = (first, second);
        }
        let [xx, yy, zz, xy, xz, yz, gravity_scale, _] = F::gather(linear);
        let linear = Sym3 { xx, yy, zz, xy, xz, yz };
        let [xx, yy, zz, xy, xz, yz, _, _] = F::gather(angular);
        (Mobility { linear, angular: Sym3 { xx, yy, zz, xy, xz, yz } }, gravity_scale)
    }
}
