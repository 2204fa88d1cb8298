//! The caller's side of each pointer. Every block has its exact size, so that a sanitizer sees any overrun.

use super::Caller;
use core::ptr::null_mut;
use keel::ffi::types::{KeelArray, KeelBuffer};

/// What Keel must leave in the gaps between records.
const UNTOUCHED: u8 = 0xA5;

pub struct Block {
    bytes: *mut [u8],
    /// The start of the first record, the size of each, and their stride.
    layout: [usize; 3],
}

impl Drop for Block {
    fn drop(&mut self) {
        let (bytes, [start, size, stride]) = (unsafe { Box::from_raw(self.bytes) }, self.layout);
        let mut gaps =
            bytes[start..].chunks(stride.max(1)).flat_map(|record| record.iter().skip(size)).chain(&bytes[..start]);
        assert!(std::thread::panicking() || gaps.all(|&byte| byte == UNTOUCHED), "Keel wrote between records");
    }
}

impl Caller<'_> {
    /// Room for `count` records, at any alignment, until the end of this action.
    fn block(&mut self, count: usize, size: usize, stride: usize) -> *mut u8 {
        let start = usize::from(self.one_in(8));
        let length = start + count.checked_sub(1).map_or(0, |last| last * stride + size);
        let bytes = Box::into_raw(vec![UNTOUCHED; length].into_boxed_slice());
        self.blocks.push(Block { bytes, layout: [start, size, stride] });
        unsafe { bytes.cast::<u8>().add(start) }
    }

    /// A pointer to a copy of `value`, or now and then null.
    pub fn pointer<T>(&mut self, value: T) -> *mut T {
        if self.errs() && self.one_in(4) {
            return null_mut();
        }
        let pointer = self.block(1, size_of::<T>(), size_of::<T>()).cast::<T>();
        unsafe { pointer.write_unaligned(value) };
        pointer
    }

    /// As [`Caller::pointer`], for plain data that may be spoiled.
    pub fn input<T: Copy>(&mut self, value: T) -> *const T {
        let value = self.spoil(value);
        self.pointer(value)
    }

    pub fn out<T>(&mut self) -> *mut T {
        self.pointer(unsafe { core::mem::zeroed() })
    }

    /// A result whose first field is its size, which may be that of an older program.
    pub fn sized_out<T>(&mut self) -> *mut T {
        let size = if self.errs() { 4 + 4 * self.below(4) as usize } else { size_of::<T>() };
        let pointer = self.block(1, size, size);
        unsafe { pointer.cast::<u32>().write_unaligned(size as u32) };
        pointer.cast()
    }

    pub fn records<T: Copy>(&mut self, records: &[T]) -> KeelArray {
        let (size, stride) = (size_of::<T>(), size_of::<T>() + self.pick(&[0, 0, 3, 8]));
        let data = self.block(records.len(), size, stride);
        for (index, &record) in records.iter().enumerate() {
            unsafe { data.add(index * stride).cast::<T>().write_unaligned(record) };
        }
        let (count, stride, record_size) = (records.len() as u32, stride as u32, size as u32);
        let good = KeelArray { data: data.cast_const().cast(), count, stride, record_size, reserved: 0 };
        match if self.errs() { self.below(7) } else { 7 } {
            0 => KeelArray { data: core::ptr::null(), ..good },
            1 => KeelArray { count: count.saturating_sub(1), ..good },
            2 => KeelArray { count: u32::MAX, stride: 0, ..good },
            3 => KeelArray { stride: 0, ..good },
            4 => KeelArray { stride: record_size - 1, ..good },
            5 => KeelArray { record_size: 0, ..good },
            6 => KeelArray { record_size: record_size / 8 * 4, ..good },
            _ => good,
        }
    }

    pub fn array<T: Copy>(&mut self, records: &[T]) -> *const KeelArray {
        let array = self.records(records);
        self.pointer(array)
    }

    /// Room for `count` records, or for fewer or shorter ones.
    pub fn buffer<T>(&mut self, count: usize) -> *const KeelBuffer {
        let count = if self.errs() { count / 2 } else { count };
        let size = if self.errs() { size_of::<T>() / 8 * 4 } else { size_of::<T>() };
        let stride = size + self.pick(&[0, 0, 3, 8]);
        let data = self.block(count, size, stride).cast();
        let (count, stride, record_size) = (count as u32, stride as u32, size as u32);
        self.pointer(KeelBuffer { data, count, stride, record_size, reserved: 0 })
    }

    /// Room for a list that may well be longer.
    pub fn room<T>(&mut self) -> *const KeelBuffer {
        let count = self.pick(&[8, 0, 1, 40]);
        self.buffer::<T>(count)
    }
}

/// A buffer over results that the caller will read.
pub fn buffer_over<T>(records: &mut [T]) -> KeelBuffer {
    let (count, size) = (records.len() as u32, size_of::<T>() as u32);
    KeelBuffer { data: records.as_mut_ptr().cast(), count, stride: size, record_size: size, reserved: 0 }
}
