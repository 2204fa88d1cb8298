//! What calls that change many things share.

use super::memory::Input;
use crate::base::error::{Error, ErrorKind, Result};
use crate::world::World;

/// Checks every item of a batch, and only then applies each, so that a refused batch changes nothing.
#[inline]
pub(super) fn all_or_nothing(
    world: &mut World,
    (name, count): (&str, usize),
    check: impl Fn(&World, usize) -> Result<()>,
    mut apply: impl FnMut(&mut World, usize) -> Result<()>,
) -> Result<()> {
    (0..count).try_for_each(|index| check(world, index).map_err(|error| error.at(name, index)))?;
    (0..count).try_for_each(|index| apply(world, index))
}

/// Refuses a batch that would destroy something twice.
pub(super) fn distinct(name: &str, handles: Input<u64>) -> Result<()> {
    let mut sorted = handles.collect(name, Ok)?;
    sorted.sort_unstable();
    let Some(&[twice, _]) = sorted.windows(2).find(|pair| pair[0] == pair[1]) else { return Ok(()) };
    let index = handles.iter().enumerate().filter(|item| item.1 == twice).nth(1).map_or(0, |item| item.0);
    Err(Error::new(ErrorKind::InvalidHandle, format!("{twice:#x} is listed twice")).at(name, index))
}
