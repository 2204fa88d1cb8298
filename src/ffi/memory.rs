//! Reads and writes the caller's memory: single structs, sized descriptors and strided arrays, at any alignment.
//!
//! A record type is plain C data, valid for any bits. Check every output before changing anything, so that a refused
//! call changes nothing.
//!
//! Each unsafe function has the header's contract: a pointer is null, or valid for what its type, size and count say,
//! for as long as the result lives.
#![deny(unsafe_op_in_unsafe_fn)]

use super::types::{KeelArray, KeelBuffer};
use crate::base::error::{Error, Result, check};
use core::marker::PhantomData;
use core::ptr::copy_nonoverlapping;

/// The most records in one array.
const MAX_RECORDS: usize = 1 << 28;
/// No record will grow past this many bytes, so a greater size is a mistake.
const MAX_RECORD_BYTES: u32 = 4096;

#[inline]
fn non_null<T>(name: &str, pointer: *const T) -> Result<()> {
    if pointer.is_null() { Err(Error::invalid(format!("{name} is null"))) } else { Ok(()) }
}

/// The record whose first `size` bytes are at `source`, with defaults for the rest.
#[inline(always)]
unsafe fn read_prefix<T: Copy + Default>(source: *const u8, size: usize) -> T {
    if size >= size_of::<T>() {
        // SAFETY: by the contract.
        return unsafe { source.cast::<T>().read_unaligned() };
    }
    let mut value = T::default();
    // SAFETY: both hold `size` bytes, and any bits are a value.
    unsafe { copy_nonoverlapping(source, (&raw mut value).cast(), size) };
    value
}

#[inline(always)]
unsafe fn write_prefix<T: Copy>(target: *mut u8, size: usize, value: T) {
    if size >= size_of::<T>() {
        // SAFETY: by the contract.
        unsafe { target.cast::<T>().write_unaligned(value) };
    } else {
        // A copy, so that a whole value goes from registers to its place, and not by way of the stack.
        let cut = core::hint::black_box(value);
        // SAFETY: both hold `size` bytes.
        unsafe { copy_nonoverlapping((&raw const cut).cast(), target, size) };
    }
}

/// For one that is not empty.
#[inline(never)]
fn check_array(name: &str, array: &KeelArray) -> Result<()> {
    if array.data.is_null() {
        return Err(Error::invalid(format!("{name}.data is null, with a count of {}", array.count)));
    }
    if array.count as usize > MAX_RECORDS {
        check::count(&format!("{name}.count"), array.count as usize, MAX_RECORDS)?;
    }
    if !(1..=MAX_RECORD_BYTES).contains(&array.record_size) {
        return Err(Error::argument(&format!("{name}.record_size"), array.record_size, "the size of the struct"));
    }
    if array.stride != 0 && array.stride < array.record_size {
        return Err(Error::argument(&format!("{name}.stride"), array.stride, "at least record_size"));
    }
    Ok(())
}

/// Reads a struct that never grows.
#[inline]
pub(super) unsafe fn read<T: Copy>(name: &str, pointer: *const T) -> Result<T> {
    non_null(name, pointer)?;
    // SAFETY: by the contract.
    Ok(unsafe { pointer.read_unaligned() })
}

#[inline(always)]
unsafe fn descriptor_size<T>(name: &str, pointer: *const T) -> Result<usize> {
    // SAFETY: a descriptor starts with its size.
    let size = unsafe { read(name, pointer.cast::<u32>()) }?;
    if size < 4 || size % 4 != 0 || size > MAX_RECORD_BYTES {
        return Err(wrong_size(name, size));
    }
    Ok(size as usize)
}

#[cold]
fn wrong_size(name: &str, size: u32) -> Error {
    Error::argument(&format!("{name}.size"), size, "the size of the struct, as its _init function sets")
}

/// Reads a struct whose first field is its size.
#[inline(always)]
pub(super) unsafe fn read_descriptor<T: Copy + Default>(name: &str, pointer: *const T) -> Result<T> {
    // SAFETY: by the contract.
    Ok(unsafe { read_prefix(pointer.cast(), descriptor_size(name, pointer)?) })
}

/// As [`read_descriptor`], with null for the defaults.
#[inline]
pub(super) unsafe fn read_optional_descriptor<T: Copy + Default>(name: &str, pointer: *const T) -> Result<T> {
    // SAFETY: by the contract.
    if pointer.is_null() { Ok(T::default()) } else { unsafe { read_descriptor(name, pointer) } }
}

/// The body of every `_init` function.
pub(super) unsafe fn init_descriptor<T: Copy + Default>(pointer: *mut T, size: u32) -> Result<()> {
    non_null("the descriptor", pointer)?;
    // SAFETY: by the contract, the descriptor has `size` bytes, and that is checked to be at least 4.
    unsafe {
        let bytes = descriptor_size("the descriptor", &raw const size)?;
        pointer.cast::<u8>().write_bytes(0, bytes);
        write_prefix(pointer.cast(), bytes, T::default());
        pointer.cast::<u32>().write_unaligned(size);
    }
    Ok(())
}

/// A checked place for one result.
pub(super) struct Out<T> {
    pointer: *mut T,
    /// For a descriptor, the size that the caller gave it.
    size: Option<usize>,
}

impl<T: Copy> Out<T> {
    #[inline]
    pub unsafe fn new(name: &str, pointer: *mut T) -> Result<Self> {
        non_null(name, pointer)?;
        Ok(Self { pointer, size: None })
    }

    /// A result that the caller declines by passing null.
    #[inline]
    pub unsafe fn optional(pointer: *mut T) -> Self {
        Self { pointer, size: None }
    }

    /// A struct whose first field is its size, which the caller has set and which is kept.
    #[inline]
    pub unsafe fn descriptor(name: &str, pointer: *mut T) -> Result<Self> {
        // SAFETY: by the contract.
        Ok(Self { pointer, size: Some(unsafe { descriptor_size(name, pointer) }?) })
    }

    #[inline]
    pub fn set(self, value: T) {
        if !self.pointer.is_null() {
            // SAFETY: by the contract of its constructor.
            unsafe { write_prefix(self.pointer.cast(), self.size.unwrap_or(size_of::<T>()), value) };
        }
        if let Some(size) = self.size {
            // SAFETY: a descriptor is not null, and starts with its size.
            unsafe { self.pointer.cast::<u32>().write_unaligned(size as u32) };
        }
    }
}

/// A checked [`KeelArray`] of `T`.
#[derive(Clone, Copy)]
pub(super) struct Input<T> {
    data: *const u8,
    len: usize,
    stride: usize,
    size: usize,
    record: PhantomData<T>,
}

// SAFETY: the caller lends the records for the whole call, and they are only read.
unsafe impl<T> Sync for Input<T> {}

impl<T: Copy + Default> Input<T> {
    /// For records that may grow.
    #[inline(always)]
    pub unsafe fn new(name: &str, array: *const KeelArray) -> Result<Self> {
        // SAFETY: by the contract.
        match (!array.is_null()).then(|| unsafe { array.read_unaligned() }).filter(|array| array.count > 0) {
            None => Ok(Self { data: core::ptr::null(), len: 0, stride: 0, size: 0, record: PhantomData }),
            Some(array) => {
                check_array(name, &array)?;
                let (len, stride, size) = (array.count as usize, array.stride as usize, array.record_size as usize);
                Ok(Self { data: array.data.cast(), len, stride, size, record: PhantomData })
            }
        }
    }

    /// For handles, numbers and structs that never grow, of which a part would mean nothing.
    #[inline]
    pub unsafe fn whole(name: &str, array: *const KeelArray) -> Result<Self> {
        // SAFETY: by the contract.
        let input = unsafe { Self::new(name, array) }?;
        if input.len > 0 && input.size < size_of::<T>() {
            return Err(Error::argument(&format!("{name}.record_size"), input.size, size_of::<T>()));
        }
        Ok(input)
    }

    /// Refuses an array that does not have one record for each of `count` items.
    pub fn exactly(self, name: &str, count: usize) -> Result<Self> {
        if self.len == count { Ok(self) } else { Err(Error::argument(&format!("{name}.count"), self.len, count)) }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> T {
        assert!(index < self.len);
        // SAFETY: the index is checked, and the array is valid by the contract of its constructor.
        unsafe { read_prefix(self.data.add(index * self.stride), self.size) }
    }

    #[inline(always)]
    pub fn iter(self) -> impl ExactSizeIterator<Item = T> + Clone {
        (0..self.len).map(move |index| self.get(index))
    }

    /// Converts every record. An error names the record's index, and a failed allocation is an error too.
    pub fn collect<U>(self, name: &str, mut convert: impl FnMut(T) -> Result<U>) -> Result<Vec<U>> {
        let mut converted = Vec::new();
        converted.try_reserve_exact(self.len)?;
        for (index, record) in self.iter().enumerate() {
            converted.push(convert(record).map_err(|error| error.at(name, index))?);
        }
        Ok(converted)
    }
}

/// A checked [`KeelBuffer`] of `T`.
pub(super) struct Output<T>(Input<T>);

impl<T: Copy + Default> Output<T> {
    #[inline(always)]
    pub unsafe fn new(name: &str, buffer: *const KeelBuffer) -> Result<Self> {
        // SAFETY: a buffer has the layout of an array.
        let room = unsafe { Input::new(name, buffer.cast()) }?;
        if room.len > 1 && room.stride == 0 {
            return Err(Error::argument(&format!("{name}.stride"), 0, "at least record_size"));
        }
        Ok(Self(room))
    }

    /// For handles and numbers, of which a part would mean nothing.
    #[inline]
    pub unsafe fn whole(name: &str, buffer: *const KeelBuffer) -> Result<Self> {
        // SAFETY: a buffer has the layout of an array.
        unsafe { Input::<T>::whole(name, buffer.cast()).and_then(|_| Self::new(name, buffer)) }
    }

    /// Refuses a buffer without room for `count` records.
    #[inline]
    pub fn holding(self, name: &str, count: usize) -> Result<Self> {
        if self.len() >= count {
            return Ok(self);
        }
        Err(Error::argument(&format!("{name}.count"), self.len(), format_args!("at least {count}")))
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.0.len
    }

    #[inline(always)]
    pub fn record_size(&self) -> usize {
        self.0.size
    }

    /// Reads back a record that has been set.
    #[inline(always)]
    pub fn get(&self, index: usize) -> T {
        self.0.get(index)
    }

    /// Threads may share a buffer if each sets records of its own.
    #[inline(always)]
    pub fn set(&self, index: usize, value: T) {
        assert!(index < self.0.len);
        // SAFETY: the index is checked, and the buffer is valid by the contract of its constructor.
        unsafe { write_prefix(self.0.data.add(index * self.0.stride).cast_mut(), self.0.size, value) }
    }

    /// Writes as many records as fit, and returns how many there were.
    pub fn fill(&self, records: impl IntoIterator<Item = T>) -> u32 {
        let mut records = records.into_iter();
        let written = (0..self.len()).zip(&mut records).map(|(index, record)| self.set(index, record)).count();
        (written + records.count()).try_into().unwrap_or(u32::MAX)
    }

    /// Writes the records that each handle gives, in turn, or none if one is refused or they do not all fit.
    pub fn answer<Records: ExactSizeIterator<Item = T>>(
        self,
        name: &str,
        (list, handles): (&str, Input<u64>),
        records_of: impl Fn(u64) -> Result<Records>,
    ) -> Result<()> {
        let mut total = 0;
        for (index, handle) in handles.iter().enumerate() {
            total += records_of(handle).map_err(|error| error.at(list, index))?.len();
        }
        self.holding(name, total)?.fill(handles.iter().flat_map(&records_of).flatten());
        Ok(())
    }

    /// For a buffer of bytes: writes as much of `text` as fits and a terminator. Returns the size that all would need.
    pub fn fill_text(&self, text: &str) -> u32
    where
        T: From<u8>,
    {
        let fitting = &text[..text.floor_char_boundary(self.len().saturating_sub(1))];
        self.fill(fitting.bytes().chain([0]).map(T::from));
        (text.len() + 1).try_into().unwrap_or(u32::MAX)
    }
}

/// The caller's bytes, for the length of a call.
pub(super) unsafe fn borrow_bytes<'a>(name: &str, data: *const core::ffi::c_void, size: u64) -> Result<&'a [u8]> {
    let size = isize::try_from(size)
        .map_err(|_| Error::argument(&format!("the size of {name}"), size, "one that memory can hold"))?;
    if size == 0 {
        return Ok(&[]);
    }
    non_null(name, data)?;
    // SAFETY: by the contract, there are that many.
    Ok(unsafe { core::slice::from_raw_parts(data.cast(), size.cast_unsigned()) })
}

/// Refuses bits of `flags` that are not in `known`.
#[inline]
pub(super) fn known_flags(name: &str, flags: u32, known: u32) -> Result<u32> {
    if flags & !known == 0 {
        return Ok(flags);
    }
    Err(Error::invalid(format!("{name} is {flags:#x}; only the bits {known:#x} have a meaning")))
}

/// The option that the constant `value` names, where the constants count up from zero.
#[inline]
pub(super) fn choice<T: Copy>(name: &str, value: u32, options: &[T]) -> Result<T> {
    let chosen = options.get(value as usize).copied();
    chosen.ok_or_else(|| Error::argument(name, value, format_args!("from 0 to {}", options.len() - 1)))
}

/// `bit` if `is_set`, and otherwise 0.
#[inline]
pub(super) fn flag(bit: u32, is_set: bool) -> u32 {
    if is_set { bit } else { 0 }
}

/// The constant for `option`: the inverse of [`choice`].
#[inline]
pub(super) fn constant_for<T: PartialEq>(option: T, options: &[T]) -> u32 {
    options.iter().position(|known| *known == option).expect("every option has a constant") as u32
}

/// The body of every function that lists results: writes those that fit, and how many there are.
pub(super) unsafe fn list<T: Copy + Default>(
    (name, buffer): (&str, *const KeelBuffer),
    count: *mut u32,
    records: impl IntoIterator<Item = T>,
) -> Result<()> {
    // SAFETY: by the contract.
    let (buffer, count) = unsafe { (Output::new(name, buffer)?, Out::new("count", count)?) };
    count.set(buffer.fill(records));
    Ok(())
}
