//! Turns a stream of bytes into arguments, good and bad. Zeros, which follow its end, give the plainest choice.

use keel::ffi::types::*;

/// Values at and past the edges of what is allowed.
const AWKWARD: [f32; 24] = [
    0.0,
    -0.0,
    -1.0,
    0.5,
    1e-40,
    1e-30,
    1e-12,
    1e-9,
    1e-6,
    1e-5,
    1e-3,
    1e3,
    1e4,
    5e5,
    1e6,
    -1e6,
    1e9,
    1e15,
    1e18,
    -1e18,
    f32::MAX,
    f32::INFINITY,
    f32::NEG_INFINITY,
    f32::NAN,
];
const AWKWARD_COUNTS: [u32; 8] = [0, 1, 2, 3, 4, 17, 64, u32::MAX];

pub struct Choices<'a> {
    bytes: core::slice::Iter<'a, u8>,
    /// Of 256 arguments, how many are bad.
    mischief: u8,
}

impl<'a> Choices<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        let mut choices = Self { bytes: bytes.iter(), mischief: 0 };
        choices.mischief = choices.pick(&[0, 2, 6, 16]);
        choices
    }

    pub fn is_spent(&self) -> bool {
        self.bytes.len() == 0
    }

    pub fn byte(&mut self) -> u8 {
        self.bytes.next().copied().unwrap_or(0)
    }

    pub fn below(&mut self, count: u32) -> u32 {
        u32::from(self.byte()) % count
    }

    pub fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.below(options.len() as u32) as usize]
    }

    pub fn one_in(&mut self, count: u32) -> bool {
        self.below(count) == count - 1
    }

    /// Whether this argument is to be a bad one.
    pub fn errs(&mut self) -> bool {
        self.byte() > u8::MAX - self.mischief
    }

    /// Each of the lowest `count` bits, seldom.
    pub fn flags(&mut self, count: u32) -> u32 {
        u32::from(self.byte() & self.byte() & self.byte()) & ((1 << count) - 1)
    }

    /// One of 17 even steps, so that things often coincide, or of 256.
    pub fn plain(&mut self, low: f32, high: f32) -> f32 {
        let byte = self.byte();
        low + (high - low) * if byte < 85 { f32::from(byte % 17) / 16.0 } else { f32::from(byte - 85) / 170.0 }
    }

    pub fn awkward(&mut self) -> f32 {
        self.pick(&AWKWARD)
    }

    pub fn real(&mut self, low: f32, high: f32) -> f32 {
        if self.errs() { self.awkward() } else { self.plain(low, high) }
    }

    /// A constant below `count`, or a bad one.
    pub fn constant(&mut self, count: u32) -> u32 {
        if self.errs() { self.pick(&AWKWARD_COUNTS) } else { self.below(count) }
    }

    pub fn vector(&mut self, reach: f32) -> KeelVec3 {
        let [x, y, z] = [(); 3].map(|()| self.plain(-reach, reach));
        KeelVec3 { x, y, z }
    }

    pub fn extents(&mut self) -> KeelVec3 {
        let [x, y, z] = [(); 3].map(|()| self.real(0.1, 0.9));
        KeelVec3 { x, y, z }
    }

    /// Within a room so small that most things meet.
    pub fn position(&mut self) -> KeelPosition {
        let KeelVec3 { x, y, z } = self.vector(2.0);
        KeelPosition { x: x.into(), y: f64::from(y) + 1.5, z: z.into() }
    }

    pub fn rotation(&mut self) -> KeelQuat {
        let KeelVec3 { x, y, z } = if self.one_in(2) { self.vector(1.0) } else { KeelVec3::default() };
        KeelQuat { x, y, z, w: 1.0 }
    }

    pub fn pose(&mut self) -> KeelPose {
        KeelPose { position: self.position(), rotation: self.rotation() }
    }

    pub fn transform(&mut self) -> KeelTransform {
        KeelTransform { translation: self.vector(1.0), rotation: self.rotation() }
    }

    /// Now and then overwrites one field of `record`, which must be plain data without pointers.
    pub fn spoil<T: Copy>(&mut self, mut record: T) -> T {
        // A record has many fields, so it gets several chances.
        for _ in 0..4 {
            if !self.errs() {
                continue;
            }
            let word = match self.below(4) {
                0 => self.pick(&AWKWARD_COUNTS),
                1 => (f64::from(self.awkward()).to_bits() >> 32) as u32,
                _ => self.awkward().to_bits(),
            };
            let place = self.below(size_of::<T>() as u32 / 4) as usize;
            unsafe { (&raw mut record).cast::<u32>().add(place).write_unaligned(word) };
        }
        record
    }

    pub fn list<T>(&mut self, count: u32, mut item: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..count).map(|_| item(self)).collect()
    }
}
