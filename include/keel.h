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

// The version of this header: major * 10000 + minor * 100 + patch.
#define KEEL_VERSION 100

// KEEL_OK, or why a call was refused.
typedef int32_t KeelStatus;

typedef uint64_t KeelShape;

// A vector, or a point in some local frame.
typedef struct KeelVec3 {
    float x;
    float y;
    float z;
} KeelVec3;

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
} KeelShapeInfo;

// The instruction set that kernels run on. Every back end gives the same bits.
typedef uint32_t KeelBackend;

typedef uint64_t KeelWorld;

typedef uint64_t KeelBody;

typedef uint64_t KeelCollider;

typedef uint64_t KeelJoint;

// Room for records that Keel writes, laid out as in KeelArray. Keel touches only `record_size` bytes of each.
typedef struct KeelBuffer {
    void *data;
    uint32_t count;
    uint32_t stride;
    uint32_t record_size;
    // Zero.
    uint32_t reserved;
} KeelBuffer;

// A point in the world.
typedef struct KeelPosition {
    double x;
    double y;
    double z;
} KeelPosition;

// A rotation. Any length but zero is accepted.
typedef struct KeelQuat {
    float x;
    float y;
    float z;
    float w;
} KeelQuat;

// The place of a frame in the world.
typedef struct KeelPose {
    struct KeelPosition position;
    struct KeelQuat rotation;
} KeelPose;

// The place of one frame within a nearby one.
typedef struct KeelTransform {
    struct KeelVec3 translation;
    struct KeelQuat rotation;
} KeelTransform;

// The points p with dot(normal, p) = offset.
typedef struct KeelPlane {
    struct KeelVec3 normal;
    float offset;
} KeelPlane;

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
