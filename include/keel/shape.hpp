// Shapes: making, reading and querying them.

#ifndef KEEL_SHAPE_HPP
#define KEEL_SHAPE_HPP

#include "outputs.hpp"
#include "owner.hpp"
#include "saving.hpp"

#include <array>
#include <optional>
#include <utility>

namespace keel {

// The indices of a triangle's vertices.
using TriangleCorners = std::array<uint32_t, 3>;
using EdgeEnds = std::array<KeelVec3, 2>;
// The indices of a triangle of one shape and a triangle of another.
using TrianglePair = std::array<uint32_t, 2>;

class Shape : public Owner<keel_shape_destroy> {
    template <class Function, class... Arguments>
    static Result<Shape> make(Function function, Arguments... arguments) {
        return detail::get<Shape, KeelShape>(function, arguments...);
    }

public:
    using Owner::Owner;

    static Result<Shape> sphere(float radius) { return make(keel_shape_create_sphere, radius); }
    static Result<Shape> box(const KeelVec3& half_extents) { return make(keel_shape_create_box, &half_extents); }
    static Result<Shape> plane() { return make(keel_shape_create_plane); }
    static Result<Shape> mesh(const KeelMeshDef& def) { return make(keel_shape_create_mesh, &def); }
    static Result<Shape> capsule(float radius, float half_height) {
        return make(keel_shape_create_capsule, radius, half_height);
    }
    static Result<Shape> cylinder(float radius, float half_height) {
        return make(keel_shape_create_cylinder, radius, half_height);
    }
    static Result<Shape> hull(Span<const KeelVec3> points, uint32_t max_vertices = 0) {
        return make(keel_shape_create_hull, points.raw(), max_vertices);
    }
    static Result<Shape> height_field(const KeelHeightFieldDef& def) {
        return make(keel_shape_create_height_field, &def);
    }
    static Result<Shape> compound(Span<const KeelChild> children) {
        return make(keel_shape_create_compound, children.raw());
    }
    static Result<Shape> field(const KeelFieldDef& def) { return make(keel_shape_create_field, &def); }
    static Result<Shape> from_bytes(const void* data, uint64_t size) {
        return make(keel_shape_create_from_bytes, data, size);
    }

    // Shapes from this one

    Result<Shape> scaled(const KeelVec3& scale) const { return make(keel_shape_create_scaled, handle(), &scale); }
    Result<Shape> cooked(const KeelCookDef& def) const { return make(keel_shape_cook, handle(), &def); }
    Result<Shape> edited(uint32_t x, uint32_t z, const KeelHeightFieldDef& patch) const {
        return make(keel_shape_edit_height_field, handle(), x, z, &patch);
    }
    struct Child;
    Result<Child> child(uint32_t index) const;

    // Reading

    Result<KeelShapeInfo> info() const { return detail::describe<KeelShapeInfo>(keel_shape_get_info, handle()); }
    Result<KeelMeshReport> mesh_report() const {
        return detail::describe<KeelMeshReport>(keel_shape_get_mesh_report, handle());
    }
    Result<Bytes> to_bytes() const { return detail::get<Bytes, KeelBytes>(keel_shape_to_bytes, handle()); }
    Result<KeelShapeHash> hash() const { return detail::get<KeelShapeHash>(keel_shape_get_hash, handle()); }
    template <class Vertices, class Triangles>
    Status tessellate(Vertices& vertices, Triangles& triangles) const {
        return detail::list_both<KeelVec3, TriangleCorners>(vertices, triangles, keel_shape_tessellate, handle());
    }
    template <class Edges>
    Status open_edges(Edges& edges) const {
        return detail::list<EdgeEnds>(edges, keel_shape_find_open_edges, handle());
    }

    // Queries, with no world

    // The query's closest hit on this shape at `pose`, if it has any.
    Result<std::optional<KeelHit>> hit(const KeelPose& pose, const KeelQuery& what) const {
        return detail::first_hit(keel_shape_query, handle(), &pose, &what);
    }
    static Status query_batch(Span<const KeelShape> shapes, Span<const KeelPose> poses, Span<const KeelQuery> queries,
                              Span<KeelHit> hits, Span<KeelQueryResult> results) {
        return keel_shape_query_batch(shapes.raw(), poses.raw(), queries.raw(), hits.raw(), results.raw());
    }
    template <class Vector>
    Status touching_triangles(const Shape& other, const KeelTransform& other_in_this, Vector& out) const {
        return detail::list<TrianglePair>(out, keel_shape_find_touching_triangles, handle(), other.handle(),
                                          &other_in_this);
    }
    // Gives how many rounds there are.
    template <class Vector>
    Result<uint32_t> draw_simplices(const KeelTransform& place, const Shape& other, const KeelTransform& other_place,
                                    Vector& lines, uint32_t round = KEEL_ALL_ROUNDS) const {
        uint32_t rounds = 0;
        Status status = detail::list<KeelLine>(lines, [&](const KeelBuffer* room, uint32_t* count) {
            return keel_shape_draw_simplices(handle(), &place, other.handle(), &other_place, round, room, count,
                                             &rounds);
        });
        return {status, std::move(rounds)};
    }
};

struct Shape::Child {
    Shape shape;
    KeelTransform transform;
};

inline Result<Shape::Child> Shape::child(uint32_t index) const {
    KeelShape shape = 0;
    KeelTransform transform{};
    Status status = keel_shape_get_child(handle(), index, &shape, &transform);
    return {status, Child{Shape(shape), transform}};
}

}  // namespace keel

#endif
