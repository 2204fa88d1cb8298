// Bodies and colliders that are prepared on any thread, for World::add_tile.

#ifndef KEEL_TILE_HPP
#define KEEL_TILE_HPP

#include "outputs.hpp"
#include "owner.hpp"

namespace keel {

class Tile : public Owner<keel_tile_destroy> {
public:
    using Owner::Owner;

    // A collider's `body` is an index into `bodies`.
    static Result<Tile> create(Span<const KeelBodyDef> bodies, Span<const KeelColliderDef> colliders) {
        return detail::get<Tile, KeelTile>(keel_tile_create, bodies.raw(), colliders.raw());
    }
};

}  // namespace keel

#endif
