//! The envelope of every stored thing: a header, tables of records, and a checksum.

use super::{Reader, Stored, within};
use crate::base::error::{Error, ErrorKind, Result};

const MAGIC: &[u8; 4] = b"KEEL";
const VERSION: u32 = 1;
/// Where the header has the length of the whole.
const LENGTH: core::ops::Range<usize> = 12..20;
const CHECKSUM_BYTES: usize = size_of::<u128>();

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum FileKind {
    Shape,
    World,
    Delta,
}

const KINDS: [(&[u8; 4], &str); 3] = [(b"SHAP", "a shape"), (b"WRLD", "a world"), (b"DLTA", "a delta")];

pub(crate) type RecordTable<'a> = Vec<&'a [u8]>;

/// XXH3, of 128 bits.
pub(crate) fn digest(bytes: &[u8]) -> u128 {
    twox_hash::XxHash3_128::oneshot(bytes)
}

pub(crate) struct FileWriter(Vec<u8>);

impl FileWriter {
    /// `size` is a guess at the whole's.
    pub fn new(kind: FileKind, size: usize) -> Result<Self> {
        let mut bytes = Vec::new();
        bytes.try_reserve(size)?;
        (*MAGIC, (*KINDS[kind as usize].0, (VERSION, 0u64))).put(&mut bytes);
        Ok(Self(bytes))
    }

    pub fn table<T>(&mut self, items: impl IntoIterator<Item = T>, mut put: impl FnMut(T, &mut Vec<u8>)) {
        self.counted(|file| {
            let record = |item| {
                file.counted(|file| {
                    let start = file.0.len();
                    put(item, &mut file.0);
                    file.0.len() - start
                });
            };
            items.into_iter().map(record).count()
        });
    }

    /// Puts the number that `write` returns in front of what it writes.
    fn counted(&mut self, write: impl FnOnce(&mut Self) -> usize) {
        let start = self.0.len();
        0u32.put(&mut self.0);
        let count = write(self) as u32;
        self.0[start..][..size_of::<u32>()].copy_from_slice(&count.to_le_bytes());
    }

    pub fn finish(self) -> Vec<u8> {
        let mut bytes = self.0;
        let length = (bytes.len() + CHECKSUM_BYTES) as u64;
        bytes[LENGTH].copy_from_slice(&length.to_le_bytes());
        digest(&bytes).put(&mut bytes);
        bytes
    }
}

pub(crate) struct StoredFile<'a> {
    pub tables: Vec<RecordTable<'a>>,
    pub checksum: u128,
}

impl<'a> StoredFile<'a> {
    /// For one that has this many tables.
    pub fn open(bytes: &'a [u8], kind: FileKind, tables: usize) -> Result<Self> {
        let (body, checksum) = Self::unwrap(bytes, kind)?;
        let mut from = Reader { bytes: body, tag: 0 };
        let tables =
            (0..tables).map(|index| from.table().map_err(|error| within(error, format_args!("table {index}"))));
        let tables = tables.collect::<Result<_>>()?;
        super::require(from.bytes.is_empty(), "the bytes go on after their last table")?;
        Ok(Self { tables, checksum })
    }

    /// Checks the header and the checksum, and returns what is between them.
    fn unwrap(bytes: &[u8], kind: FileKind) -> Result<(&[u8], u128)> {
        super::require(
            bytes.starts_with(&MAGIC[..bytes.len().min(MAGIC.len())]),
            "the bytes are not Keel's: they do not begin with KEEL",
        )?;
        let header = bytes.get(MAGIC.len()..LENGTH.end).filter(|_| bytes.len() >= LENGTH.end + CHECKSUM_BYTES);
        let header =
            header.ok_or_else(|| Error::invalid(format!("the bytes are cut short: there are only {}", bytes.len())))?;
        let (code, (version, length)) = <([u8; 4], (u32, u64))>::from_record(header, 0)?;
        if version > VERSION {
            let cause =
                format!("the bytes are of version {version}, from a newer Keel; this one reads up to {VERSION}");
            return Err(Error::new(ErrorKind::Unsupported, cause));
        }
        if length != bytes.len() as u64 {
            let state = if length > bytes.len() as u64 { "cut short" } else { "too long" };
            return Err(Error::invalid(format!(
                "the bytes are {state}: there are {}, and their header says {length}",
                bytes.len()
            )));
        }
        let (rest, checksum) = bytes.split_at(bytes.len() - CHECKSUM_BYTES);
        let checksum = u128::from_record(checksum, 0)?;
        super::require(digest(rest) == checksum && version > 0, "the bytes are damaged: their checksum is wrong")?;
        let (wanted, name) = KINDS[kind as usize];
        if code != *wanted {
            let found = KINDS.iter().find(|it| *it.0 == code).map_or("something unknown", |it| it.1);
            return Err(Error::invalid(format!("the bytes hold {found}, and not {name}")));
        }
        Ok((&rest[LENGTH.end..], checksum))
    }
}

impl<'a> Reader<'a> {
    fn table(&mut self) -> Result<RecordTable<'a>> {
        let (count, mut records) = (self.count()?, Vec::new());
        records.try_reserve_exact(count.min(self.bytes.len() / size_of::<u32>()))?;
        for _ in 0..count {
            let length = self.count()?;
            records.extend(self.bytes.split_off(..length));
        }
        Ok(records)
    }
}
