//! Values as they are stored. The encoding is Borsh's, and `docs/saving.md` describes the format.
//!
//! Each type's fields and codes are listed where it is given [`Stored`], so its layout in memory can change freely. A
//! change to such a list is a new version of the format.

mod file;
mod math;

pub(crate) use file::{FileKind, FileWriter, RecordTable, StoredFile, digest};

use super::error::{Error, ErrorKind, Result};
use super::id::{Handle, with_tag};
use borsh::{BorshDeserialize, BorshSerialize};

/// What is left of one record.
pub(crate) struct Reader<'a> {
    bytes: &'a [u8],
    /// Of the world that is to have its handles.
    tag: u16,
}

pub(crate) trait Stored: Sized {
    fn put(&self, bytes: &mut Vec<u8>);

    /// An error's message is the path to the field, a colon, and the cause.
    fn take(from: &mut Reader) -> Result<Self>;

    /// From a record that holds nothing else.
    fn from_record(bytes: &[u8], tag: u16) -> Result<Self> {
        Reader::whole(bytes, tag, Self::take)
    }
}

#[cold]
pub(crate) fn fault(cause: impl core::fmt::Display) -> Error {
    Error::invalid(format!(": {cause}"))
}

/// Refuses what was read, unless it `holds` together.
#[inline]
pub(crate) fn require(holds: bool, cause: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::invalid(cause)) }
}

/// Puts `place` at the front of an error's path.
#[cold]
pub(crate) fn within(error: Error, place: core::fmt::Arguments) -> Error {
    let message = error.to_string();
    let link = if message.starts_with([':', '.', '[']) { "" } else { ": " };
    let kind = if error.kind() == ErrorKind::InvalidHandle { ErrorKind::InvalidArgument } else { error.kind() };
    Error::new(kind, format!("{place}{link}{message}"))
}

impl Reader<'_> {
    pub fn whole<T>(bytes: &[u8], tag: u16, take: impl FnOnce(&mut Reader) -> Result<T>) -> Result<T> {
        let mut reader = Reader { bytes, tag };
        let value = take(&mut reader)?;
        if reader.bytes.is_empty() { Ok(value) } else { Err(fault("is longer than its fields")) }
    }

    /// How many bytes are left.
    pub fn len(&self) -> usize {
        self.bytes.len()
    }

    #[inline(always)]
    pub fn take<T: Stored>(&mut self) -> Result<T> {
        T::take(self)
    }

    #[inline(always)]
    pub fn field<T: Stored>(&mut self, name: &str) -> Result<T> {
        T::take(self).map_err(|error| within(error, format_args!(".{name}")))
    }

    /// The length of a list, which cannot be more than there are bytes for.
    pub fn count(&mut self) -> Result<usize> {
        let count = self.take::<u32>()? as usize;
        if count <= self.bytes.len() { Ok(count) } else { Err(fault("ends too soon")) }
    }
}

macro_rules! primitives {
    ($($kind:ty),* ; $($float:ty),*) => {
        $(primitives!($kind, |value| value);)*
        // The engine leaves one only where nothing will read it.
        $(primitives!($float, |value| if value.is_nan() { 0.0 } else { value });)*
    };
    ($kind:ty, |$value:ident| $stored:expr) => {
        impl Stored for $kind {
            #[inline(always)]
            fn put(&self, bytes: &mut Vec<u8>) {
                let $value = *self;
                BorshSerialize::serialize(&$stored, bytes).expect("a list of bytes takes any number");
            }

            #[inline(always)]
            fn take(from: &mut Reader) -> Result<Self> {
                if from.bytes.len() < size_of::<Self>() {
                    return Err(fault("ends too soon"));
                }
                BorshDeserialize::deserialize(&mut from.bytes).map_err(|_| fault(concat!("is no ", stringify!($kind))))
            }
        }
    };
}

primitives!(bool, u8, u16, u32, i32, u64, u128; f32, f64);

impl Stored for usize {
    fn put(&self, bytes: &mut Vec<u8>) {
        (*self as u64).put(bytes);
    }

    fn take(from: &mut Reader) -> Result<Self> {
        from.take::<u64>()?.try_into().map_err(fault)
    }
}

/// Without the bits that tell its world.
impl<H: Handle> Stored for H {
    fn put(&self, bytes: &mut Vec<u8>) {
        with_tag(self.bits(), 0).put(bytes);
    }

    fn take(from: &mut Reader) -> Result<Self> {
        let bits: u64 = from.take()?;
        if with_tag(bits, 0) == bits { Ok(H::with_bits(with_tag(bits, from.tag))) } else { Err(fault("is no handle")) }
    }
}

impl<T: Stored> Stored for Option<T> {
    #[inline]
    fn put(&self, bytes: &mut Vec<u8>) {
        self.is_some().put(bytes);
        self.iter().for_each(|value| value.put(bytes));
    }

    #[inline]
    fn take(from: &mut Reader) -> Result<Self> {
        from.take::<bool>()?.then(|| from.take()).transpose()
    }
}

impl<T: Stored + Default, const N: usize> Stored for [T; N] {
    #[inline]
    fn put(&self, bytes: &mut Vec<u8>) {
        self.iter().for_each(|item| item.put(bytes));
    }

    #[inline]
    fn take(from: &mut Reader) -> Result<Self> {
        let mut items = core::array::from_fn(|_| T::default());
        for (index, item) in items.iter_mut().enumerate() {
            *item = from.take().map_err(|error| within(error, format_args!("[{index}]")))?;
        }
        Ok(items)
    }
}

pub(crate) fn put_list<T: Stored>(items: &[T], bytes: &mut Vec<u8>) {
    (items.len() as u32).put(bytes);
    items.iter().for_each(|item| item.put(bytes));
}

impl<T: Stored> Stored for Vec<T> {
    fn put(&self, bytes: &mut Vec<u8>) {
        put_list(self, bytes);
    }

    /// It grows as items come, so a false length costs nothing.
    fn take(from: &mut Reader) -> Result<Self> {
        let (count, mut items) = (from.take::<u32>()? as usize, Vec::new());
        items.try_reserve_exact(count.min(1 + from.bytes.len() / size_of::<T>()))?;
        for index in 0..count {
            items.try_reserve(1)?;
            items.push(from.take().map_err(|error| within(error, format_args!("[{index}]")))?);
        }
        Ok(items)
    }
}

impl<A: Stored, B: Stored> Stored for (A, B) {
    fn put(&self, bytes: &mut Vec<u8>) {
        self.0.put(bytes);
        self.1.put(bytes);
    }

    fn take(from: &mut Reader) -> Result<Self> {
        Ok((from.take()?, from.take()?))
    }
}

/// Stores each struct as the fields that are listed, in that order. All must be.
macro_rules! stored_structs {
    ($($name:ty { $($field:ident),* $(,)? })*) => {$(
        impl $crate::base::stored::Stored for $name {
            #[inline]
            fn put(&self, bytes: &mut Vec<u8>) {
                $($crate::base::stored::Stored::put(&self.$field, bytes);)*
            }

            #[inline]
            fn take(from: &mut $crate::base::stored::Reader) -> $crate::base::error::Result<Self> {
                Ok(Self { $($field: from.field(stringify!($field))?),* })
            }
        }
    )*};
}
pub(crate) use stored_structs;

/// Defines structs that exist only to be stored.
macro_rules! records {
    ($($(#[$doc:meta])* struct $name:ident { $($(#[$note:meta])* $field:ident: $kind:ty,)* })*) => {$(
        $(#[$doc])*
        pub(super) struct $name {
            $($(#[$note])* pub $field: $kind,)*
        }
        $crate::base::stored::stored_structs!($name { $($field),* });
    )*};
}
pub(crate) use records;

/// Stores each enum as one byte, which is the variant's code, and then the variant's value if it has one.
macro_rules! stored_enums {
    ($($name:ty { $($variant:ident $(($value:ident))? = $code:literal),* $(,)? })*) => {$(
        impl $crate::base::stored::Stored for $name {
            #[inline]
            fn put(&self, bytes: &mut Vec<u8>) {
                match self {
                    $(Self::$variant $(($value))? => {
                        bytes.push($code);
                        $($crate::base::stored::Stored::put($value, bytes);)?
                    })*
                }
            }

            #[inline]
            fn take(from: &mut $crate::base::stored::Reader) -> $crate::base::error::Result<Self> {
                match from.take::<u8>()? {
                    $($code => Ok(Self::$variant $((from.field(stringify!($value))?))?),)*
                    code => Err($crate::base::stored::fault(format_args!("{code} is no {}", stringify!($name)))),
                }
            }
        }
    )*};
}
pub(crate) use stored_enums;
