//! Streaming: bodies and colliders that are prepared on any thread, and come and go in one call.

use super::access::writing;
use super::body::KeelBodyDef;
use super::collider::KeelColliderDef;
use super::memory::{Input, Out, Output};
use super::registry::Registry;
use super::shape::SHAPES;
use super::status::{KeelStatus, boundary};
use super::types::{KeelArray, KeelBody, KeelBuffer, KeelCollider, KeelWorld};
use crate::base::id::{BodyId, ColliderId};
use crate::world::Tile;
use std::sync::Arc;

/// Bodies with their colliders, checked, scaled and under a tree. It never changes, and belongs to no world.
pub type KeelTile = u64;

static TILES: Registry<Arc<Tile>> = Registry::new("tile");

/// Prepares each KeelBodyDef and KeelColliderDef, on any thread. A collider's `body` is an index into `bodies`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_tile_create(
    bodies: *const KeelArray,
    colliders: *const KeelArray,
    tile: *mut KeelTile,
) -> KeelStatus {
    boundary(|| {
        let (bodies, colliders, out) =
            (Input::new("bodies", bodies)?, Input::new("colliders", colliders)?, Out::new("tile", tile)?);
        let collider = |def: KeelColliderDef| {
            Ok((def.body.try_into().unwrap_or(usize::MAX), SHAPES.get(def.shape)?, def.to_rust()?))
        };
        let made =
            Tile::new(&bodies.collect("bodies", KeelBodyDef::to_new)?, &colliders.collect("colliders", collider)?)?;
        out.set(TILES.insert(Arc::new(made)));
        Ok(())
    })
}

/// Frees a tile. What it has added to worlds stays.
#[unsafe(no_mangle)]
pub extern "C" fn keel_tile_destroy(tile: KeelTile) -> KeelStatus {
    boundary(|| TILES.remove(tile).map(drop))
}

/// Makes a tile's bodies and then its colliders, with the result of making them one by one, but far faster. Writes a
/// KeelBody for each body, and a KeelCollider for each collider unless `colliders` is null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_world_add_tile(
    world: KeelWorld,
    tile: KeelTile,
    bodies: *const KeelBuffer,
    colliders: *const KeelBuffer,
) -> KeelStatus {
    writing(world, |world| {
        let tile = TILES.get(tile)?;
        let wanted = if colliders.is_null() { 0 } else { tile.colliders.len() };
        let bodies = Output::<KeelBody>::whole("bodies", bodies)?.holding("bodies", tile.bodies.len())?;
        let colliders = Output::<KeelCollider>::whole("colliders", colliders)?.holding("colliders", wanted)?;
        let added = world.add_tile(&tile)?;
        bodies.fill(added.bodies.into_iter().map(BodyId::to_bits));
        colliders.fill(added.colliders.into_iter().map(ColliderId::to_bits));
        Ok(())
    })
}

/// Removes each KeelBody, and leaves asleep what sleeps on it, unless that is jointed to it. None may be listed twice.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn keel_world_unload_bodies(world: KeelWorld, bodies: *const KeelArray) -> KeelStatus {
    writing(world, |world| {
        world.unload_bodies(&Input::whole("bodies", bodies)?.collect("bodies", |body| Ok(BodyId::from_bits(body)))?)
    })
}
