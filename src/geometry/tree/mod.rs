//! Bounding trees with eight children a node, so that one lane operation tests them all.

mod abreast;
mod build;
mod curve;
mod dynamic;
mod graft;
mod node;
mod packed;
mod pairs;
mod repair;
mod split;
mod stored;
#[cfg(test)]
mod tests;
mod walk;

pub(crate) use abreast::{ABREAST, Walks};
pub(crate) use dynamic::DynamicTree;
pub(crate) use node::Nodes;
pub(crate) use packed::PackedTree;
pub(crate) use pairs::{PairSink, SeekerTargets};
pub(crate) use stored::TreeSource;
pub(crate) use walk::{Cast, RayPacket};

/// No path from the root holds more nodes than this, so a walk's stack has a fixed size.
const MAX_DEPTH: usize = 18;
