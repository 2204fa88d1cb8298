// Keel: 3D rigid-body physics. Generated from src/ffi by `make header`; do not edit.
//
// These rules hold for every function.
// - Units are metres, kilograms, seconds and radians. Quaternions are (x, y, z, w).
// - A function that can fail returns KeelStatus. keel_last_error() then names the cause, and nothing has changed.
// - Handles are 64-bit values, zero being none. A stale or foreign handle is an error, never a crash.
// - A descriptor starts with its size: fill it with its _init function, then change what you need.
// - Arrays are passed as KeelArray (read) or KeelBuffer (written). The caller owns them, and Keel keeps no pointer.
//   A call that lists results reports how many there are, even if the buffer holds fewer or is null.
// - Reads and queries may run on many threads at once. A write, step or destroy that meets any other call on the
//   same world gives KEEL_BUSY, and so does a read that meets one of those.

#ifndef KEEL_H
#define KEEL_H

#include <stdint.h>

// The back of each triangle collides too.
#define KEEL_MESH_TWO_SIDED 1

// The material of a height field's cell that is not there.
#define KEEL_HOLE 65535

// The version of this header: major * 10000 + minor * 100 + patch.
#define KEEL_VERSION 100

// KEEL_OK, or why a call was refused.
typedef int32_t KeelStatus;

// What keel_shape_cook makes.
typedef uint32_t KeelCookKind;

// How to make one shape from another.
typedef struct KeelCookDef {
    uint32_t size;
    // The default is KEEL_COOK_DECOMPOSITION.
    KeelCookKind kind;
    // Of each hull, from 4 to 255. The default is 32.
    uint32_t max_vertices;
    // From 1 to 256. It overrides the tolerance. The default is 32.
    uint32_t max_parts;
    // In metres: about how far a part may stand out from the source. 0 means 1% of its longest side.
    float tolerance;
    // The default is 1,000. A mesh keeps more if fewer would tear or fold it.
    uint32_t max_triangles;
    // In metres. Finer detail is lost. 0 means 64 cells along the longest side.
    float cell_size;
    // 0 fills the source, counting its holes as closed. Two cells or more, in metres, make a wall around its triangles.
    float thickness;
} KeelCookDef;

typedef uint64_t KeelShape;

// A vector, or a point in some local frame.
typedef struct KeelVec3 {
    float x;
    float y;
    float z;
} KeelVec3;

// A rotation. Any length but zero is accepted.
typedef struct KeelQuat {
    float x;
    float y;
    float z;
    float w;
} KeelQuat;

// The place of one frame within a nearby one.
typedef struct KeelTransform {
    struct KeelVec3 translation;
    struct KeelQuat rotation;
} KeelTransform;

// One part of a compound.
typedef struct KeelChild {
    KeelShape shape;
    struct KeelTransform transform;
    uint32_t reserved;
} KeelChild;

// Room for records that Keel writes, laid out as in KeelArray. Keel touches only `record_size` bytes of each.
typedef struct KeelBuffer {
    void *data;
    uint32_t count;
    uint32_t stride;
    uint32_t record_size;
    // Zero.
    uint32_t reserved;
} KeelBuffer;

// The instruction set that kernels run on. Every back end gives the same bits.
typedef uint32_t KeelBackend;

// Vectors as three arrays of floats, which a kernel reads. Values must be finite and within 1e18.
typedef struct KeelColumns {
    const float *x;
    const float *y;
    const float *z;
} KeelColumns;

// Shapes and their places. Each is a local box grown by a radius: a sphere has no half extents, a capsule has one, and
// any other shape gives its local bounds and no radius. Centres, half extents and radii that are null are zero.
typedef struct KeelPlacedShapes {
    struct KeelColumns center;
    struct KeelColumns half_extents;
    const float *radius;
    struct KeelColumns translation;
    // The x, y and z of each quaternion. Any length but zero is accepted.
    struct KeelColumns rotation;
    const float *rotation_w;
} KeelPlacedShapes;

// Vectors as three arrays of floats, which a kernel writes. They must overlap no other array of the call.
typedef struct KeelColumnsOut {
    float *x;
    float *y;
    float *z;
} KeelColumnsOut;

// A kind of shape for keel_kernel_support, which says what the columns of its sizes hold. Others may be null.
typedef uint32_t KeelPrimitive;

// Records that Keel reads: `count` of them, `stride` bytes apart, each of `record_size` bytes.
//
// Fields past `record_size` take their defaults, so a program keeps working when a record grows. A stride of 0
// repeats one record. A null KeelArray pointer is an empty array.
typedef struct KeelArray {
    const void *data;
    uint32_t count;
    uint32_t stride;
    uint32_t record_size;
    // Zero.
    uint32_t reserved;
} KeelArray;

// A triangle mesh. It may be open, unwelded or non-manifold. Keel copies what it needs.
typedef struct KeelMeshDef {
    uint32_t size;
    // KEEL_MESH_ bits.
    uint32_t flags;
    // KeelVec3.
    struct KeelArray vertices;
    // One record for each triangle, counter-clockwise from the front: three uint32_t (record_size 12) or three
    // uint16_t (record_size 6). At most 67,108,864.
    struct KeelArray triangles;
    // A uint16_t for each triangle, or empty for all zero.
    struct KeelArray materials;
    // In metres: vertices this near become one, and cracks this wide count as closed.
    // 0 means 0.1 mm, or a hundred-thousandth of the mesh's size if that is less.
    float weld_distance;
    uint32_t reserved;
} KeelMeshDef;

// What cooking found in a mesh. Edges are counted after welding. None of it stops the mesh from working.
typedef struct KeelMeshReport {
    // Set this to sizeof(KeelMeshReport) before the call.
    uint32_t size;
    // Those that were kept.
    uint32_t triangles;
    // Vertices that were merged into others.
    uint32_t welded_vertices;
    // Triangles that were dropped because two corners are one vertex.
    uint32_t degenerate_triangles;
    // Triangles too narrow to have a normal. Rays hit them, but they make no contacts.
    uint32_t slivers;
    // Edges of one triangle.
    uint32_t open_edges;
    // Edges of more than two triangles.
    uint32_t non_manifold_edges;
    // Edges between two triangles that face opposite ways.
    uint32_t inverted_edges;
    // 1 if the mesh encloses a volume, and so has mass properties.
    uint32_t is_closed;
    // 1 if it is closed and its fronts face inward.
    uint32_t is_inside_out;
    // The memory that it holds.
    uint64_t bytes;
} KeelMeshReport;

// Terrain that collides from above. Sample (x, z) lies at (x * spacing_x, its height, z * spacing_z).
//
// Cell c holds triangles 2c and 2c + 1, which meet along its diagonal from (x, z) to (x + 1, z + 1).
typedef struct KeelHeightFieldDef {
    uint32_t size;
    // From 2 to 65,536 each way, and at most 134,217,728 in all. There is one cell fewer each way.
    uint32_t samples_x;
    uint32_t samples_z;
    // In metres. The default is 1.
    float spacing_x;
    float spacing_z;
    uint32_t reserved;
    // A float for each sample, in metres, with x running fastest.
    struct KeelArray heights;
    // A uint16_t for each cell, with x running fastest, or empty for all zero. KEEL_HOLE makes a hole.
    struct KeelArray materials;
} KeelHeightFieldDef;

// The layout of a distance field's samples. Sample (x, y, z) lies at origin + (x, y, z) * cell_size.
typedef struct KeelGrid {
    struct KeelVec3 origin;
    float cell_size;
    // From 3 to 65,536 each way, and at most 134,217,728 in all.
    uint32_t samples_x;
    uint32_t samples_y;
    uint32_t samples_z;
} KeelGrid;

// The sort of a shape.
typedef uint32_t KeelShapeKind;

// An axis-aligned box.
typedef struct KeelAabb {
    struct KeelVec3 min;
    struct KeelVec3 max;
} KeelAabb;

// A symmetric 3x3 matrix, such as an inertia tensor.
typedef struct KeelSym3 {
    float xx;
    float yy;
    float zz;
    float xy;
    float xz;
    float yz;
} KeelSym3;

// What keel_shape_get_info reports, in the shape's frame.
typedef struct KeelShapeInfo {
    // Set this to sizeof(KeelShapeInfo) before the call.
    uint32_t size;
    KeelShapeKind kind;
    struct KeelAabb bounds;
    // In cubic metres. Zero for a plane, a height field or an open mesh.
    float volume;
    struct KeelVec3 centroid;
    // About the centroid, at a density of 1 kg/m^3.
    struct KeelSym3 inertia;
    // Zero unless it is a compound.
    uint32_t child_count;
} KeelShapeInfo;

// The indices of two boxes that overlap.
typedef struct KeelIndexPair {
    uint32_t low;
    uint32_t high;
} KeelIndexPair;

// The part of a solid that lies below a plane. A centre is zero if its volume or area is.
typedef struct KeelClipped {
    // Negative if the triangles face inward.
    float volume;
    struct KeelVec3 centroid;
    float wetted_area;
    float waterplane_area;
    struct KeelVec3 waterplane_center;
    // The integral of the outer product of r with itself over the waterplane, with r from its centre.
    struct KeelSym3 waterplane_moments;
} KeelClipped;

typedef uint64_t KeelWorld;

typedef uint64_t KeelBody;

typedef uint64_t KeelCollider;

typedef uint64_t KeelJoint;

// A point in the world.
typedef struct KeelPosition {
    double x;
    double y;
    double z;
} KeelPosition;

// The place of a frame in the world.
typedef struct KeelPose {
    struct KeelPosition position;
    struct KeelQuat rotation;
} KeelPose;

// The points p with dot(normal, p) = offset.
typedef struct KeelPlane {
    struct KeelVec3 normal;
    float offset;
} KeelPlane;

// A compound of hulls, which can be dynamic. Uses max_parts, max_vertices and tolerance.
#define KEEL_COOK_DECOMPOSITION 0

// One hull. Uses max_vertices.
#define KEEL_COOK_HULL 1

// A mesh with the same volume, rims and materials. Uses max_triangles.
#define KEEL_COOK_SIMPLIFIED 2

// A distance field, which can be dynamic. Uses cell_size and thickness.
#define KEEL_COOK_FIELD 3

// The smallest of the next four. Unless it is centred and unturned, each comes as the only child of a compound.
#define KEEL_COOK_BOUNDING_PRIMITIVE 4

#define KEEL_COOK_BOUNDING_SPHERE 5

#define KEEL_COOK_BOUNDING_CAPSULE 6

#define KEEL_COOK_BOUNDING_BOX 7

#define KEEL_COOK_BOUNDING_CYLINDER 8

// x is the radius.
#define KEEL_PRIMITIVE_SPHERE 0

// Along y. x is the radius, and y is half the height of the straight part.
#define KEEL_PRIMITIVE_CAPSULE 1

// x, y and z are the half extents.
#define KEEL_PRIMITIVE_BOX 2

#define KEEL_SHAPE_SPHERE 0

#define KEEL_SHAPE_CAPSULE 1

#define KEEL_SHAPE_BOX 2

#define KEEL_SHAPE_CYLINDER 3

#define KEEL_SHAPE_HULL 4

#define KEEL_SHAPE_PLANE 5

#define KEEL_SHAPE_MESH 6

#define KEEL_SHAPE_HEIGHT_FIELD 7

#define KEEL_SHAPE_COMPOUND 8

#define KEEL_SHAPE_FIELD 9

#define KEEL_OK 0

// A value is outside what is allowed.
#define KEEL_INVALID_ARGUMENT 1

// A handle is null, stale, or from another world.
#define KEEL_INVALID_HANDLE 2

// Another call is using the world.
#define KEEL_BUSY 3

// The memory budget or the system's memory would be exceeded.
#define KEEL_OUT_OF_MEMORY 4

// A count or size is past a stated limit.
#define KEEL_LIMIT_EXCEEDED 5

// This CPU, build or kind of shape cannot do it.
#define KEEL_UNSUPPORTED 6

// A file or thread could not be had from the system.
#define KEEL_IO_ERROR 7

// A fault in Keel. The world that it happened in can only be destroyed.
#define KEEL_INTERNAL_ERROR 8

// The fastest that this CPU runs.
#define KEEL_BACKEND_AUTO 0

// SSE2 or NEON.
#define KEEL_BACKEND_PORTABLE 1

#define KEEL_BACKEND_AVX2 2

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Fills in the defaults. `size` is sizeof(KeelCookDef).
KeelStatus keel_cook_def_init(struct KeelCookDef *def, uint32_t size);

// Makes another level of detail of `source`, which is any shape but a plane, in the same frame. It may take seconds.
KeelStatus keel_shape_cook(KeelShape source, const struct KeelCookDef *def, KeelShape *shape);

// Stretches `source` along its axes, as a collider's scale does. A negative factor mirrors it. Nothing is cooked again.
//
// A round shape must stay round: a sphere or capsule takes one factor, and a cylinder the same along x and z.
KeelStatus keel_shape_create_scaled(KeelShape source, const struct KeelVec3 *scale, KeelShape *shape);

// Gives a compound's child and its place. `child->shape` is a new handle, which the caller destroys.
KeelStatus keel_shape_get_child(KeelShape compound, uint32_t index, struct KeelChild *child);

// Gives any shape as `vertices` (KeelVec3) and `triangles` (three uint32_t each, counter-clockwise from outside).
//
// Writes as many as fit, and counts them all, so null buffers find the room needed. A circle has 24 sides.
KeelStatus keel_shape_tessellate(KeelShape shape,
                                 const struct KeelBuffer *vertices,
                                 const struct KeelBuffer *triangles,
                                 uint32_t *vertex_count,
                                 uint32_t *triangle_count);

// Finds the triangles of two meshes or height fields that touch, with `b` placed in the frame of `a`.
//
// Each of `pairs` is two uint32_t: a triangle of `a`, then one of `b`. They are sorted, and `count` counts them all.
KeelStatus keel_shape_find_touching_triangles(KeelShape a,
                                              KeelShape b,
                                              const struct KeelTransform *b_in_a,
                                              const struct KeelBuffer *pairs,
                                              uint32_t *count);

// Writes the bounds of `count` shapes, rounded outward.
KeelStatus keel_kernel_refit_shapes(KeelBackend backend,
                                    const struct KeelPlacedShapes *shapes,
                                    uint32_t count,
                                    const struct KeelColumnsOut *min,
                                    const struct KeelColumnsOut *max);

// Refits one level of an 8-wide tree: parent i becomes the union of children 8i to 8i + 7, or of as many as there are.
//
// There are (child_count + 7) / 8 parents. A child that is not in use has a min of +INFINITY and a max of -INFINITY.
KeelStatus keel_kernel_refit_nodes(KeelBackend backend,
                                   const struct KeelColumns *child_min,
                                   const struct KeelColumns *child_max,
                                   uint32_t child_count,
                                   const struct KeelColumnsOut *min,
                                   const struct KeelColumnsOut *max);

// Sorts `count` boxes, whose corners may be infinite, and finds the pairs that share a point. Any output may be null.
//
// `axis` is the one that parts the boxes best, and `order` (uint32_t) lists them by their low ends along it. `pairs`
// (KeelIndexPair) gets as many pairs as fit, and `pair_count` how many there are. With neither, the call only sorts.
KeelStatus keel_kernel_sweep(KeelBackend backend,
                             const struct KeelColumns *min,
                             const struct KeelColumns *max,
                             uint32_t count,
                             uint32_t *axis,
                             const struct KeelBuffer *order,
                             const struct KeelBuffer *pairs,
                             uint64_t *pair_count);

// Writes `count` support points: the point of a shape about the origin that lies farthest along a direction.
//
// `shape_count` and `direction_count` are each `count`, or 1 to use the same for all.
KeelStatus keel_kernel_support(KeelBackend backend,
                               KeelPrimitive kind,
                               const struct KeelColumns *sizes,
                               uint32_t shape_count,
                               const struct KeelColumns *directions,
                               uint32_t direction_count,
                               const struct KeelColumnsOut *points,
                               uint32_t count);

// For each of `count` directions, writes the index of the farthest vertex: the lowest on a tie.
//
// If `starts` is null, all the vertices are one hull. Otherwise it has count + 1 entries, and direction i has a hull of
// its own: the vertices from starts[i] up to starts[i + 1].
KeelStatus keel_kernel_support_hulls(KeelBackend backend,
                                     const struct KeelColumns *vertices,
                                     uint32_t vertex_count,
                                     const uint32_t *starts,
                                     const struct KeelColumns *directions,
                                     uint32_t count,
                                     uint32_t *indices);

// Measures a mesh below each of `planes` (KeelPlane), into `results` (KeelClipped).
//
// `corners` points to three KeelColumns: the first, second and third corner of `count` triangles, counter-clockwise from
// outside. The mesh must be closed below a plane, and may be open above it.
KeelStatus keel_kernel_clip(KeelBackend backend,
                            const struct KeelColumns *corners,
                            uint32_t count,
                            const struct KeelArray *planes,
                            const struct KeelBuffer *results);

// Fills in the defaults. `size` is sizeof(KeelMeshDef).
KeelStatus keel_mesh_def_init(struct KeelMeshDef *def, uint32_t size);

// Cooks a mesh, for static and kinematic bodies. Hits and contacts name triangles by their place in `def`.
KeelStatus keel_shape_create_mesh(const struct KeelMeshDef *def, KeelShape *shape);

// Reports what cooking found in a mesh.
KeelStatus keel_shape_get_mesh_report(KeelShape mesh, struct KeelMeshReport *report);

// Fills in the defaults. `size` is sizeof(KeelHeightFieldDef).
KeelStatus keel_height_field_def_init(struct KeelHeightFieldDef *def, uint32_t size);

// Makes a height field, for static and kinematic bodies.
KeelStatus keel_shape_create_height_field(const struct KeelHeightFieldDef *def, KeelShape *shape);

// Makes a copy of a height field with `patch` laid over it from sample (x, z). The two share what is unchanged, and
// swapping one for the other on a collider wakes only the bodies over the change.
//
// The patch's spacing is ignored, it may be one sample wide, and an empty array keeps what was there.
KeelStatus keel_shape_edit_height_field(KeelShape field,
                                        uint32_t x,
                                        uint32_t z,
                                        const struct KeelHeightFieldDef *patch,
                                        KeelShape *edited);

// Joins `children` (KeelChild) of any kind but the plane. A nested compound is replaced by its children, in order,
// and there may be 1,048,576 in all.
KeelStatus keel_shape_create_compound(const struct KeelArray *children, KeelShape *shape);

// Makes a solid, which can be dynamic, from its signed distance at the points of a grid.
//
// `distances` has a float for each sample, in metres, with x running fastest, then y. They are negative inside the
// solid, and none on the grid's border is.
KeelStatus keel_shape_create_field(const struct KeelGrid *grid, const struct KeelArray *distances, KeelShape *shape);

// A ball about the origin. Every size of a shape is from 1e-5 to 1e6 m.
KeelStatus keel_shape_create_sphere(float radius, KeelShape *shape);

// The points within `radius` of the segment from y = -half_height to y = half_height, which may be zero.
KeelStatus keel_shape_create_capsule(float radius, float half_height, KeelShape *shape);

// A box about the origin.
KeelStatus keel_shape_create_box(const struct KeelVec3 *half_extents, KeelShape *shape);

// A round cylinder about the origin, along y.
KeelStatus keel_shape_create_cylinder(float radius, float half_height, KeelShape *shape);

// Everything below y = 0. It cannot be dynamic.
KeelStatus keel_shape_create_plane(KeelShape *shape);

// The convex hull of `points` (KeelVec3), which must not lie in one plane.
//
// It keeps the `max_vertices` most prominent: from 4 to 255, or 0 for 255.
KeelStatus keel_shape_create_hull(const struct KeelArray *points, uint32_t max_vertices, KeelShape *shape);

// Ends the handle. Colliders and compounds that use the shape keep it for as long as they need it.
KeelStatus keel_shape_destroy(KeelShape shape);

// Reports a shape's kind, bounds and mass properties.
KeelStatus keel_shape_get_info(KeelShape shape, struct KeelShapeInfo *info);

// The version of the library that is loaded, in the form of KEEL_VERSION.
uint32_t keel_version(void);

// Why this thread's last refused call was refused, in UTF-8. Never null; valid until its next refusal.
const char *keel_last_error(void);

// What `backend` means on this CPU: "avx2", "sse2", "neon", "scalar", or "unsupported". Never null.
const char *keel_backend_name(KeelBackend backend);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* KEEL_H */


#if !defined(__cplusplus) && !defined(KEEL_ARRAY)
// The KeelArray or KeelBuffer argument for `n` records at the typed pointer `records`.
#define KEEL_ARRAY(records, n) (&(KeelArray){(records), (uint32_t)(n), sizeof *(records), sizeof *(records), 0})
#define KEEL_BUFFER(records, n) (&(KeelBuffer){(records), (uint32_t)(n), sizeof *(records), sizeof *(records), 0})
#endif
