// Keel: 3D rigid-body physics. Generated from src/ffi by `make header`; do not edit.
//
// These rules hold for every function.
// - Units are metres, kilograms, seconds and radians. Quaternions are (x, y, z, w).
// - A function that can fail returns KeelStatus. keel_last_error() then names the cause, and nothing has changed.
// - Arguments come in this order: the world, what is acted on, inputs, outputs. A pointer may be null only where a
//   comment says so.
// - Handles are 64-bit values, zero being none. A stale or foreign handle is an error, never a crash.
// - A struct that starts with `size` may grow. Before Keel reads one, fill it with its _init function, passing its
//   sizeof, and change what you need. Before Keel writes one, set `size` to its sizeof. Leave `reserved` at zero.
// - Arrays are passed as KeelArray (read) or KeelBuffer (written). The caller owns them, and Keel keeps no pointer.
//   A call that lists results reports how many there are, even if the buffer holds fewer or is null.
// - A call that changes many things checks them all first, and names the index that it refuses. Its name ends in
//   _batch if there is also a call for one.
// - Reads and queries may run on many threads at once. A write, step or destroy waits for those that are running.
//   One that meets another gives KEEL_BUSY, and so does a read that meets one, but see keel_world_set_shared. A call
//   from a callback never waits: it gives KEEL_BUSY.

#ifndef KEEL_H
#define KEEL_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#else
// The KeelArray or KeelBuffer argument for `n` records at the typed pointer `records`.
#define KEEL_ARRAY(records, n) (&(KeelArray){(records), (uint32_t)(n), sizeof *(records), sizeof *(records), 0})
#define KEEL_BUFFER(records, n) (&(KeelBuffer){(records), (uint32_t)(n), sizeof *(records), sizeof *(records), 0})
#endif

// =====================================================================================================================
// Statuses, messages and the version.

// KEEL_OK, or why a call was refused.
typedef int32_t KeelStatus;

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
// The version of this header: major * 10000 + minor * 100 + patch.
#define KEEL_VERSION 100

// The version of the library that is loaded, in the form of KEEL_VERSION.
uint32_t keel_version(void);

// Why this thread's last refused call was refused, in UTF-8. Never null; valid until its next refusal.
const char *keel_last_error(void);

// =====================================================================================================================
// Handles and the small structs that never change, so that others may embed them.

// One simulation. It owns its bodies, colliders, joints and all else that is in it.
typedef uint64_t KeelWorld;

// Geometry that never changes, and belongs to no world.
typedef uint64_t KeelShape;

// A place and a motion in a world.
typedef uint64_t KeelBody;

// A shape on a body.
typedef uint64_t KeelCollider;

// A link between two bodies, or between one and its world.
typedef uint64_t KeelJoint;

// A gear, a rack and pinion, a pulley or a path.
typedef uint64_t KeelMechanism;

// What a _get function gives in place of a shape or a surface. The matching _set function keeps the one that is there.
#define KEEL_SAME UINT64_MAX

// Records that Keel reads: `count` of them, `stride` bytes apart, each of `record_size` bytes.
//
// Fields past `record_size` take their defaults, so a program keeps working when a record grows. A stride of 0
// repeats one record. A null KeelArray pointer is an empty array.
typedef struct KeelArray {
    const void *data;
    uint32_t count;
    uint32_t stride;
    uint32_t record_size;
    uint32_t reserved;
} KeelArray;

// Room for records that Keel writes, laid out as in KeelArray. Keel touches only `record_size` bytes of each.
typedef struct KeelBuffer {
    void *data;
    uint32_t count;
    uint32_t stride;
    uint32_t record_size;
    uint32_t reserved;
} KeelBuffer;

// A vector, or a point in some local frame.
typedef struct KeelVec3 {
    float x;
    float y;
    float z;
} KeelVec3;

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
    KeelPosition position;
    KeelQuat rotation;
} KeelPose;

// The place of one frame within a nearby one.
typedef struct KeelTransform {
    KeelVec3 translation;
    KeelQuat rotation;
} KeelTransform;

// An axis-aligned box.
typedef struct KeelAabb {
    KeelVec3 min;
    KeelVec3 max;
} KeelAabb;

// The points p with dot(normal, p) = offset.
typedef struct KeelPlane {
    KeelVec3 normal;
    float offset;
} KeelPlane;

// A symmetric 3x3 matrix, such as an inertia tensor.
typedef struct KeelSym3 {
    float xx;
    float yy;
    float zz;
    float xy;
    float xz;
    float yz;
} KeelSym3;

// The instruction set that kernels run on. Every back end gives the same bits.
typedef uint32_t KeelBackend;

// The fastest that this CPU runs.
#define KEEL_BACKEND_AUTO 0
// SSE2 or NEON.
#define KEEL_BACKEND_PORTABLE 1
#define KEEL_BACKEND_AVX2 2

// What `backend` means on this CPU: "avx2", "sse2", "neon", "scalar", or "unsupported". Never null.
const char *keel_backend_name(KeelBackend backend);

// =====================================================================================================================
// Worlds: making, stepping and setting them.

// How a world finds the pairs of colliders that may touch. Every kind gives the same simulation.
typedef uint32_t KeelBroadPhase;

// An 8-wide bounding tree. It suits any mix of sizes and spacings.
#define KEEL_BROAD_PHASE_TREE 0
#define KEEL_BROAD_PHASE_SWEEP_AND_PRUNE 1
// Sweep-and-prune within each of several regions. What lies outside them all still collides.
#define KEEL_BROAD_PHASE_MULTI_BOX 2
// A hashed grid, for swarms of bodies of about one size.
#define KEEL_BROAD_PHASE_GRID 3

typedef uint64_t KeelPool;

// What is fixed when a world is made.
typedef struct KeelWorldDef {
    uint32_t size;
    KeelBackend backend;
    // How many threads work, the calling one included. 1, the default, starts none; 0 means one for each core.
    uint32_t threads;
    KeelBroadPhase broad_phase;
    // If not 0, the world works on this pool, and `threads` is not used.
    KeelPool pool;
    // For the multi-box broad phase: at most 256 KeelAabb, or none to have them chosen.
    KeelArray regions;
    // For the grid, in metres, or 0 to have it chosen.
    float cell_size;
    uint32_t reserved;
} KeelWorldDef;

// Bodies fall asleep. Set by default.
#define KEEL_SETTINGS_SLEEP 1
// A query that does not say hits triggers. Set by default.
#define KEEL_SETTINGS_QUERIES_HIT_TRIGGERS 2
// The contact modifier may run on helper threads. Without this, every callback of a step runs on its caller's thread.
#define KEEL_SETTINGS_PARALLEL_CALLBACKS 4

// What may be changed between steps. The defaults need no tuning.
// Lengths and speeds, other than gravity, are multiplied by `length_scale`.
typedef struct KeelSettings {
    uint32_t size;
    // KEEL_SETTINGS_ bits.
    uint32_t flags;
    // (0, -9.81, 0).
    KeelVec3 gravity;
    // 4, for a step of 1/60 s or less; a longer one takes more. More make contacts and joints stiffer.
    uint32_t substeps;
    // 96: the most that an island under a heavy load may take in place of `substeps`.
    uint32_t max_substeps;
    // 1: passes over the constraints in each substep.
    uint32_t iterations;
    // 1: the size of a typical body, for a world that is not measured in metres.
    float length_scale;
    // 0.005: overlap that is left to contacts' springs. Any more is pushed out without giving speed.
    float slop;
    // 5: the fastest that each contact pushes out overlap.
    float push_out_speed;
    // 1: a slower approach than this does not bounce.
    float bounce_threshold;
    // 0.05: an island sleeps once no point of it has moved faster than this for `sleep_time`.
    float sleep_speed;
    // 0.5 seconds.
    float sleep_time;
    // 4 GiB. A step after which the world might hold more gives KEEL_OUT_OF_MEMORY before any body moves.
    uint64_t memory_budget;
} KeelSettings;

// What a world runs on, and what it holds.
typedef struct KeelWorldInfo {
    uint32_t size;
    // Never KEEL_BACKEND_AUTO.
    KeelBackend backend;
    // The sum of its steps, in seconds.
    double time;
    uint32_t threads;
    uint32_t bodies;
    uint32_t colliders;
    uint32_t reserved;
} KeelWorldInfo;

KeelStatus keel_world_def_init(KeelWorldDef *def, uint32_t size);

// Makes an empty world with the default settings. `def` may be null, for the defaults.
KeelStatus keel_world_create(const KeelWorldDef *def, KeelWorld *world);

// Frees a world and all in it, and joins the threads that only it used.
KeelStatus keel_world_destroy(KeelWorld world);

// Advances a world by `dt` seconds: from 1e-9 to 10, or 0, which changes nothing and gives no events.
KeelStatus keel_world_step(KeelWorld world, float dt);

// Lets any thread query a world while it steps; or, with `shared` 0, no longer. Queries, trajectories, keel_body_get,
// _get_states, _get_transforms and _get_colliders, and keel_collider_get and _get_materials then see the world as it
// was when the step began, and every read waits for an edit. Each step copies what has changed for them.
KeelStatus keel_world_set_shared(KeelWorld world, uint32_t shared);

KeelStatus keel_settings_init(KeelSettings *settings, uint32_t size);

// Reads a world's settings.
KeelStatus keel_world_get_settings(KeelWorld world, KeelSettings *settings);

// New gravity wakes every body, and so does switching sleep off.
KeelStatus keel_world_set_settings(KeelWorld world, const KeelSettings *settings);

KeelStatus keel_world_get_info(KeelWorld world, KeelWorldInfo *info);

// Sets a world's clock, from which waves take their phase.
KeelStatus keel_world_set_time(KeelWorld world, double time);

// A hash of the world's state. With one version of Keel, the same calls give the same hash on every CPU, back end and
// number of threads.
KeelStatus keel_world_get_hash(KeelWorld world, uint64_t *hash);

// Rebuilds a world's trees, for the fastest queries after a level has been loaded. It changes no result.
KeelStatus keel_world_optimize(KeelWorld world);

// =====================================================================================================================
// Threads that worlds share: Keel's own, or the host's job system.

// An offer to help with a world's work.
typedef uint64_t KeelTask;

// Has the host's job system call keel_task_run(task), on any thread and at any time. Keel never waits for a task that
// has not started. It is called on a thread that is inside a call on one of the pool's worlds.
typedef void (*KeelSpawn)(KeelTask task, void *context);

// Starts threads for any number of worlds to share. `threads` counts the calling one; 0 means one for each core.
KeelStatus keel_pool_create(uint32_t threads, KeelPool *pool);

// Makes a pool that starts no thread: each of its worlds keeps up to `threads` - 1 tasks on the host's job system.
// `threads` is from 1 to 256. `context` must stay valid until the pool and its worlds have been destroyed.
KeelStatus keel_pool_create_hosted(uint32_t threads, KeelSpawn spawn, void *context, KeelPool *pool);

// Helps the task's world, and returns once that has had no work for 0.4 ms. It is safe to run a task twice, never, or
// after its world and pool have gone; but a world asks for no other helper in place of one that is still to run.
KeelStatus keel_task_run(KeelTask task);

// Ends the handle. The threads are joined once no world uses them.
KeelStatus keel_pool_destroy(KeelPool pool);

// =====================================================================================================================
// The host's allocator and profiler. They are the only settings of the whole process.

// Returns `size` bytes at a multiple of `alignment`, or null. Neither is 0, and the alignment is a power of two.
typedef void *(*KeelAllocate)(uint64_t size, uint64_t alignment, void *context);

// Takes back what was allocated with this size.
typedef void (*KeelFree)(void *memory, uint64_t size, void *context);

// Resizes memory and keeps its contents and alignment; or leaves it as it is, and returns null.
typedef void *(*KeelReallocate)(void *memory, uint64_t old_size, uint64_t size, uint64_t alignment, void *context);

// Has all of Keel's memory come from these callbacks; or, with `allocate` and `free` null, from the system again.
// `reallocate` may be null. Any thread may call them, and they must not call Keel.
// Call this first, while no other thread is in Keel: it gives KEEL_BUSY while Keel holds any memory.
KeelStatus keel_set_allocator(KeelAllocate allocate, KeelFree free, KeelReallocate reallocate, void *context);

// All the bytes that Keel holds from its allocator: for worlds, shapes, snapshots and everything else.
uint64_t keel_allocated_bytes(void);

// A stretch of Keel's work. It lasts as long as the library, and has the layout of Tracy's source location.
typedef struct KeelZone {
    // Such as "Keel solve".
    const char *name;
    const char *function;
    const char *file;
    uint32_t line;
    // 0, for the profiler's own choice.
    uint32_t color;
} KeelZone;

// Returns a token of the host's choosing, for the zone's end. A thread's zones nest.
typedef uint64_t (*KeelZoneBegin)(const KeelZone *zone, void *context);

// Ends this thread's innermost zone.
typedef void (*KeelZoneEnd)(uint64_t token, void *context);

// Has each thread that works for Keel tell of its zones; or, with both null, no longer. A zone that is open ends with
// the callback that it began under.
KeelStatus keel_set_profiler(KeelZoneBegin begin, KeelZoneEnd end, void *context);

// =====================================================================================================================
// A world's memory: what it holds, and reserving it.

// The bytes that a world holds, used or not. Shapes, snapshots and a shared world's copy are not counted.
typedef struct KeelMemory {
    uint32_t size;
    uint32_t reserved;
    // The sum of the rest, which `memory_budget` bounds.
    uint64_t total;
    uint64_t bodies;
    uint64_t colliders;
    // The colliders' boxes, and the trees over them.
    uint64_t broad_phase;
    // Pairs and their manifolds.
    uint64_t contacts;
    uint64_t joints;
    // Characters, rigs, vehicles, mechanisms, fluids, filters and events.
    uint64_t others;
    // The buffers that a step works in.
    uint64_t step;
    // Set aside for steps, and not drawn on yet. Keel does not touch it until then.
    uint64_t spare;
} KeelMemory;

// The most that a world is expected to hold. It can still grow past any of these.
typedef struct KeelCapacities {
    uint32_t size;
    uint32_t bodies;
    uint32_t colliders;
    // Those of the colliders that are not static.
    uint32_t moving_colliders;
    // Joints, mechanisms and wheels.
    uint32_t joints;
    // Pairs of colliders whose boxes overlap: in a heap, about ten for each.
    uint32_t pairs;
} KeelCapacities;

// Reads what a world holds, by kind.
KeelStatus keel_world_get_memory(KeelWorld world, KeelMemory *memory);

KeelStatus keel_capacities_init(KeelCapacities *capacities, uint32_t size);

// Takes memory ahead, so that steps within these capacities allocate nothing, and keeps it when the world empties.
// It changes no result. All zero undoes it.
KeelStatus keel_world_reserve(KeelWorld world, const KeelCapacities *capacities);

// =====================================================================================================================
// Shapes: immutable geometry that any number of colliders and worlds may share. Any thread may make or destroy one.

// The sort of a shape.
typedef uint32_t KeelShapeKind;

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

// What keel_shape_get_info reports, in the shape's frame.
typedef struct KeelShapeInfo {
    uint32_t size;
    KeelShapeKind kind;
    KeelAabb bounds;
    // In cubic metres. Zero for a plane, a height field or an open mesh.
    float volume;
    KeelVec3 centroid;
    // About the centroid, at a density of 1 kg/m^3.
    KeelSym3 inertia;
    // Zero unless it is a compound.
    uint32_t child_count;
} KeelShapeInfo;

// A ball about the origin. Every size of a shape is from 1e-5 to 1e6 m.
KeelStatus keel_shape_create_sphere(float radius, KeelShape *shape);

// The points within `radius` of the segment from y = -half_height to y = half_height, which may be zero.
KeelStatus keel_shape_create_capsule(float radius, float half_height, KeelShape *shape);

// A box about the origin.
KeelStatus keel_shape_create_box(const KeelVec3 *half_extents, KeelShape *shape);

// A round cylinder about the origin, along y.
KeelStatus keel_shape_create_cylinder(float radius, float half_height, KeelShape *shape);

// Everything below y = 0. It cannot be dynamic.
KeelStatus keel_shape_create_plane(KeelShape *shape);

// The convex hull of `points` (KeelVec3), which must not lie in one plane.
//
// It keeps the `max_vertices` most prominent: from 4 to 255, or 0 for 255.
KeelStatus keel_shape_create_hull(const KeelArray *points, uint32_t max_vertices, KeelShape *shape);

// Ends the handle. Colliders and compounds that use the shape keep it for as long as they need it.
KeelStatus keel_shape_destroy(KeelShape shape);

// Reports a shape's kind, bounds and mass properties.
KeelStatus keel_shape_get_info(KeelShape shape, KeelShapeInfo *info);

// =====================================================================================================================
// Shapes made of many parts: meshes, height fields, compounds and distance fields.

// The back of each triangle collides too.
#define KEEL_MESH_TWO_SIDED 1
// The material of a height field's cell that is not there.
#define KEEL_HOLE 65535

// A triangle mesh. It may be open, unwelded or non-manifold. Keel copies what it needs.
typedef struct KeelMeshDef {
    uint32_t size;
    // KEEL_MESH_ bits.
    uint32_t flags;
    // KeelVec3.
    KeelArray vertices;
    // One record for each triangle, counter-clockwise from the front: three uint32_t (record_size 12) or three
    // uint16_t (record_size 6). At most 67,108,864.
    KeelArray triangles;
    // A uint16_t for each triangle, or empty for all zero.
    KeelArray materials;
    // In metres: vertices this near become one.
    // 0 means 0.1 mm, or a hundred-thousandth of the mesh's size if that is less.
    float weld_distance;
    uint32_t reserved;
} KeelMeshDef;

// What cooking found in a mesh. Edges are counted after welding. None of it stops the mesh from working.
typedef struct KeelMeshReport {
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
    KeelArray heights;
    // A uint16_t for each cell, with x running fastest, or empty for all zero. KEEL_HOLE makes a hole.
    KeelArray materials;
} KeelHeightFieldDef;

// One part of a compound.
typedef struct KeelChild {
    KeelShape shape;
    KeelTransform transform;
    uint32_t reserved;
} KeelChild;

// A solid, as its signed distance at the points of a grid. Sample (x, y, z) lies at origin + (x, y, z) * cell_size.
typedef struct KeelFieldDef {
    uint32_t size;
    // From 3 to 65,536 each way, and at most 134,217,728 in all.
    uint32_t samples_x;
    uint32_t samples_y;
    uint32_t samples_z;
    KeelVec3 origin;
    float cell_size;
    // A float for each sample, in metres, with x running fastest, then y. They are negative inside the solid, and
    // none on the grid's border is.
    KeelArray distances;
} KeelFieldDef;

KeelStatus keel_mesh_def_init(KeelMeshDef *def, uint32_t size);

// Cooks a mesh, for static and kinematic bodies. Hits and contacts name triangles by their place in `def`.
KeelStatus keel_shape_create_mesh(const KeelMeshDef *def, KeelShape *shape);

// Reports what cooking found in a mesh.
KeelStatus keel_shape_get_mesh_report(KeelShape mesh, KeelMeshReport *report);

KeelStatus keel_height_field_def_init(KeelHeightFieldDef *def, uint32_t size);

// Makes a height field, for static and kinematic bodies.
KeelStatus keel_shape_create_height_field(const KeelHeightFieldDef *def, KeelShape *shape);

// Makes a copy of a height field with `patch` laid over it from sample (x, z). The two share what is unchanged, and
// swapping one for the other on a collider wakes only the bodies over the change.
//
// The patch's spacing is ignored, it may be one sample wide, and an empty array keeps what was there.
KeelStatus keel_shape_edit_height_field(KeelShape source,
                                        uint32_t x,
                                        uint32_t z,
                                        const KeelHeightFieldDef *patch,
                                        KeelShape *shape);

// Joins `children` (KeelChild) of any kind but the plane. A nested compound is replaced by its children, in order,
// and there may be 1,048,576 in all.
KeelStatus keel_shape_create_compound(const KeelArray *children, KeelShape *shape);

KeelStatus keel_field_def_init(KeelFieldDef *def, uint32_t size);

// Makes a distance field, which can be dynamic.
KeelStatus keel_shape_create_field(const KeelFieldDef *def, KeelShape *shape);

// =====================================================================================================================
// Makes shapes from shapes, and takes them apart. None of it needs a world.

// What keel_shape_cook makes.
typedef uint32_t KeelCookKind;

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

// How to make one shape from another.
typedef struct KeelCookDef {
    uint32_t size;
    // The default is KEEL_COOK_DECOMPOSITION.
    KeelCookKind kind;
    // Of each hull, from 4 to 255. The default is 32.
    uint32_t max_vertices;
    // From 1 to 256. It overrides the tolerance. The default is 32.
    uint32_t max_parts;
    // In metres: about how far a part may stand out from the source. 0 means 2% of its longest side.
    float tolerance;
    // The default is 1,000. A mesh keeps more if fewer would tear or fold it.
    uint32_t max_triangles;
    // In metres. Finer detail is lost. 0 means 64 cells along the longest side.
    float cell_size;
    // 0 fills the source, counting its holes as closed. Two cells or more, in metres, make a wall around its triangles.
    float thickness;
} KeelCookDef;

KeelStatus keel_cook_def_init(KeelCookDef *def, uint32_t size);

// Makes another level of detail of `source`, which is any shape but a plane, in the same frame. It may take seconds.
KeelStatus keel_shape_cook(KeelShape source, const KeelCookDef *def, KeelShape *shape);

// Stretches `source` along its axes, as a collider's scale does. A negative factor mirrors it. Nothing is cooked again.
//
// A round shape must stay round: a sphere or capsule takes one factor, and a cylinder the same along x and z.
KeelStatus keel_shape_create_scaled(KeelShape source, const KeelVec3 *scale, KeelShape *shape);

// Gives a compound's child and its place. `shape` gets a new handle, which the caller destroys. Either may be null.
KeelStatus keel_shape_get_child(KeelShape compound, uint32_t index, KeelShape *shape, KeelTransform *transform);

// Gives any shape as `vertices` (KeelVec3) and `triangles` (three uint32_t each, counter-clockwise from outside).
//
// Writes as many as fit, and counts them all, so null buffers find the room needed. A circle has 24 sides.
KeelStatus keel_shape_tessellate(KeelShape shape,
                                 const KeelBuffer *vertices,
                                 const KeelBuffer *triangles,
                                 uint32_t *vertex_count,
                                 uint32_t *triangle_count);

// Finds the edges past which water would get into a shape: the rims of holes, but not cracks or what another part hides.
//
// Each of `edges` is two KeelVec3, and `count` counts them all. Buoyancy puts a lid on each hole, so it is true to the
// mesh only while these are dry.
KeelStatus keel_shape_find_open_edges(KeelShape shape,
                                      const KeelBuffer *edges,
                                      uint32_t *count);

// Finds the triangles of two meshes or height fields that touch, with `b` placed in the frame of `a`.
//
// Each of `pairs` is two uint32_t: a triangle of `a`, then one of `b`. They are sorted, and `count` counts them all.
KeelStatus keel_shape_find_touching_triangles(KeelShape a,
                                              KeelShape b,
                                              const KeelTransform *b_in_a,
                                              const KeelBuffer *pairs,
                                              uint32_t *count);

// =====================================================================================================================
// Bodies: making, describing and destroying them.

// What moves a body.
typedef uint32_t KeelBodyType;

// Nothing, though the host may place it elsewhere.
#define KEEL_BODY_STATIC 0
// The host, by a velocity or a target pose. It pushes dynamic bodies and is never pushed.
#define KEEL_BODY_KINEMATIC 1
// Forces, contacts and joints.
#define KEEL_BODY_DYNAMIC 2

// What keeps a fast body from passing through things. A slow body costs the same in every mode.
typedef uint32_t KeelCcdMode;

#define KEEL_CCD_DISCRETE 0
// It is swept against static and kinematic bodies.
#define KEEL_CCD_SWEPT_STATIC 1
// It is swept against every body. The default.
#define KEEL_CCD_SWEPT_ALL 2
// Its contacts are made as far ahead as it moves in a step. Cheap, but it can be deflected by a near miss.
#define KEEL_CCD_SPECULATIVE 3
// It keeps its state, but does not move, collide or show in queries.
#define KEEL_BODY_DISABLED 1
// It is not being simulated now. A static body always reads as asleep.
#define KEEL_BODY_ASLEEP 2
#define KEEL_BODY_NEVER_SLEEPS 4
// It keeps its angular velocity, where it would otherwise keep its angular momentum.
#define KEEL_BODY_NOT_GYROSCOPIC 8
// `mass` replaces that of its colliders, whose inertia is scaled to match.
#define KEEL_BODY_OWN_MASS 16
// `center_of_mass` replaces that of its colliders.
#define KEEL_BODY_OWN_CENTER 32
// `inertia` replaces that of its colliders.
#define KEEL_BODY_OWN_INERTIA 64
// Locks are on the world's axes. For a 2D game in the x-y plane, lock LINEAR_Z, ANGULAR_X and ANGULAR_Y.
#define KEEL_LOCK_LINEAR_X 1
#define KEEL_LOCK_LINEAR_Y 2
#define KEEL_LOCK_LINEAR_Z 4
#define KEEL_LOCK_ANGULAR_X 8
#define KEEL_LOCK_ANGULAR_Y 16
#define KEEL_LOCK_ANGULAR_Z 32

// Everything that the host chooses about a body.
typedef struct KeelBodyDef {
    uint32_t size;
    KeelBodyType type;
    // Of its origin.
    KeelPosition position;
    KeelQuat rotation;
    // Of its centre of mass.
    KeelVec3 linear_velocity;
    KeelVec3 angular_velocity;
    // KEEL_BODY_ bits; none by default.
    uint32_t flags;
    // KEEL_LOCK_ bits.
    uint32_t locks;
    KeelCcdMode ccd;
    // The rates at which speed and spin decay, in 1/s; 0 by default.
    float linear_damping;
    float angular_damping;
    float gravity_scale;
    // For a dynamic body: by default 1000 m/s, and no limit to its spin.
    float max_linear_speed;
    float max_angular_speed;
    // 0 leaves it to the colliders. Any other value that you put here is used, and sets KEEL_BODY_OWN_MASS.
    // keel_body_get fills in this and the next two as they are in use, whatever the flags.
    float mass;
    // In the body's frame. This and the next are used only with their flags.
    KeelVec3 center_of_mass;
    // About the centre of mass, in the body's frame.
    KeelSym3 inertia;
    uint64_t user_data;
} KeelBodyDef;

KeelStatus keel_body_def_init(KeelBodyDef *def, uint32_t size);

// Adds a body. It has no shape until it is given colliders.
KeelStatus keel_body_create(KeelWorld world, const KeelBodyDef *def, KeelBody *body);

// Adds a body for each KeelBodyDef, and writes a KeelBody for each.
KeelStatus keel_body_create_batch(KeelWorld world, const KeelArray *defs, const KeelBuffer *bodies);

// Removes a body with its colliders and joints, and wakes what it held up.
KeelStatus keel_body_destroy(KeelWorld world, KeelBody body);

// Removes each KeelBody. None may be listed twice.
KeelStatus keel_body_destroy_batch(KeelWorld world, const KeelArray *bodies);

// Reads a body's description, as it is now.
KeelStatus keel_body_get(KeelWorld world, KeelBody body, KeelBodyDef *def);

// Changes whatever differs from keel_body_get. A change to anything but `user_data` and KEEL_BODY_ASLEEP wakes it.
KeelStatus keel_body_set(KeelWorld world, KeelBody body, const KeelBodyDef *def);

// Lists a KeelCollider for each collider on a body, newest first.
KeelStatus keel_body_get_colliders(KeelWorld world, KeelBody body, const KeelBuffer *colliders, uint32_t *count);

// Lists a KeelBody for each body.
KeelStatus keel_world_get_bodies(KeelWorld world, const KeelBuffer *bodies, uint32_t *count);

// =====================================================================================================================
// Colliders and their materials.

// How two surfaces' values make one. If they ask for different ways, the greater constant wins, as in Unity.
typedef uint32_t KeelCombine;

#define KEEL_COMBINE_AVERAGE 0
#define KEEL_COMBINE_MINIMUM 1
#define KEEL_COMBINE_MULTIPLY 2
#define KEEL_COMBINE_MAXIMUM 3

// How a surface grips and bounces. The fields are those of the same names in KeelColliderDef.
typedef struct KeelMaterial {
    float static_friction;
    float dynamic_friction;
    float restitution;
    float rolling_resistance;
    KeelVec3 surface_velocity;
    KeelCombine friction_combine;
    KeelCombine restitution_combine;
} KeelMaterial;

// It reports what overlaps it, and has no contacts and no mass.
#define KEEL_COLLIDER_TRIGGER 1
// Its contacts give begin and end events. It is enough that one of a pair asks.
#define KEEL_COLLIDER_CONTACT_EVENTS 2
// Its contacts also give a stay event in each step while they are awake.
#define KEEL_COLLIDER_STAY_EVENTS 4
// Its contacts go through the world's contact modifier.
#define KEEL_COLLIDER_MODIFY_CONTACTS 8
// For keel_collider_set with a new shape: its mass and inertia stay, as a change of detail wants.
#define KEEL_COLLIDER_KEEP_MASS 16

// A shape on a body, and everything that the host chooses about it.
typedef struct KeelColliderDef {
    uint32_t size;
    // KEEL_COLLIDER_ bits; none by default.
    uint32_t flags;
    // It cannot be changed later.
    KeelBody body;
    // The collider keeps the shape alive, so the handle may be destroyed. keel_collider_get gives KEEL_SAME.
    KeelShape shape;
    // Its place on its body.
    KeelTransform transform;
    // Stretches the shape along its own axes. A negative factor mirrors it.
    KeelVec3 scale;
    // 1000 kg/m^3 by default.
    float density;
    // The coefficients while it sticks and while it slips; 0.6 by default. The static one is never taken as less.
    float static_friction;
    float dynamic_friction;
    // The share of the approach speed that a bounce gives back, from 0 (the default) to 1.
    float restitution;
    // The torque that resists rolling, as a share of load times radius. The greater of a pair's counts.
    float rolling_resistance;
    // How the surface moves, as a belt does, in the collider's frame.
    KeelVec3 surface_velocity;
    KeelCombine friction_combine;
    KeelCombine restitution_combine;
    // Contacts are made within the sum of the pair's contact offsets: 0.01 by default, times the length scale.
    float contact_offset;
    // A pair rests at the sum of its rest offsets: 0 by default, and less than the contact offset.
    float rest_offset;
    // A contact gives an event when its normal force passes this, and when it falls back. Infinite by default.
    float force_threshold;
    // From 0 to 63. What meets is decided by a shared group, then exclusions, then inclusions, then the layer matrix.
    uint32_t layer;
    // Colliders that share a negative group never meet, and those that share a positive one always do.
    int32_t group;
    // For the filter shader and for queries.
    uint32_t filter_data[4];
    uint32_t reserved;
    // A bit for each layer that it meets even where the matrix says no.
    uint64_t include_layers;
    // A bit for each layer that it never meets.
    uint64_t exclude_layers;
    uint64_t user_data;
} KeelColliderDef;

KeelStatus keel_collider_def_init(KeelColliderDef *def, uint32_t size);

// Puts a shape on a body, and adds to the body's mass. `collider` may be null.
KeelStatus keel_collider_create(KeelWorld world, const KeelColliderDef *def, KeelCollider *collider);

// Adds a collider for each KeelColliderDef, and writes a KeelCollider for each unless `colliders` is null.
KeelStatus keel_collider_create_batch(KeelWorld world,
                                      const KeelArray *defs,
                                      const KeelBuffer *colliders);

// Takes a collider off its body, and wakes what it held up.
KeelStatus keel_collider_destroy(KeelWorld world, KeelCollider collider);

// Removes each KeelCollider. None may be listed twice.
KeelStatus keel_collider_destroy_batch(KeelWorld world, const KeelArray *colliders);

// Reads a collider's description.
KeelStatus keel_collider_get(KeelWorld world, KeelCollider collider, KeelColliderDef *def);

// Changes whatever differs from keel_collider_get, from the next step on, and wakes what that affects. If the new
// shape is an edit of the height field that it had, only the bodies over the edit wake.
KeelStatus keel_collider_set(KeelWorld world, KeelCollider collider, const KeelColliderDef *def);

// Lists each KeelMaterial that keel_collider_set_materials gave a collider.
KeelStatus keel_collider_get_materials(KeelWorld world,
                                       KeelCollider collider,
                                       const KeelBuffer *materials,
                                       uint32_t *count);

// Sets the table of KeelMaterial that a mesh's or height field's triangles name. One past its end is the collider's own.
KeelStatus keel_collider_set_materials(KeelWorld world,
                                       KeelCollider collider,
                                       const KeelArray *materials);

// =====================================================================================================================
// What a game does to bodies in each frame: reading, placing and pushing them, in batches.

// Where a body is and how it moves.
typedef struct KeelBodyState {
    // Of its origin.
    KeelPosition position;
    KeelQuat rotation;
    // Of its centre of mass.
    KeelVec3 linear_velocity;
    KeelVec3 angular_velocity;
    // Read only.
    uint64_t user_data;
    // KEEL_BODY_ASLEEP or 0. Read only.
    uint32_t flags;
    uint32_t reserved;
} KeelBodyState;

// The fields of a KeelBodyState that keel_body_set_states writes.
#define KEEL_STATE_POSITION 1
#define KEEL_STATE_ROTATION 2
#define KEEL_STATE_LINEAR_VELOCITY 4
#define KEEL_STATE_ANGULAR_VELOCITY 8
#define KEEL_STATE_ALL 15

// What a vector given to a body means.
typedef uint32_t KeelForceMode;

// In N, acting throughout the next step.
#define KEEL_FORCE_MODE_FORCE 0
// In N s, acting at once.
#define KEEL_FORCE_MODE_IMPULSE 1
// In m/s: an impulse, whatever the mass.
#define KEEL_FORCE_MODE_VELOCITY_CHANGE 2
// In m/s^2: a force, whatever the mass.
#define KEEL_FORCE_MODE_ACCELERATION 3
// The force acts at `point`, and not at the centre of mass.
#define KEEL_FORCE_AT_POINT 1

// A push and a turn for one body, in world axes. Zeroed, it does nothing.
typedef struct KeelForce {
    KeelBody body;
    KeelVec3 force;
    // In a mode that ignores mass, in rad/s or rad/s^2.
    KeelVec3 torque;
    KeelForceMode mode;
    // KEEL_FORCE_AT_POINT or 0.
    uint32_t flags;
    KeelPosition point;
} KeelForce;

// A push away from a point, which fades to nothing at `radius`.
typedef struct KeelExplosion {
    uint32_t size;
    // KEEL_FORCE_MODE_IMPULSE by default.
    KeelForceMode mode;
    KeelPosition center;
    // A bit for each layer that it reaches; all by default.
    uint64_t layers;
    // Measured to each body's nearest point, which is where the body is pushed.
    float radius;
    // At the centre, in the unit of `mode`. A negative one pulls.
    float strength;
    // Bodies are pushed away from the centre moved by this. An offset downward throws them up.
    KeelVec3 aim_offset;
    uint32_t reserved;
} KeelExplosion;

// Lists a KeelBody for each body that the last step moved.
KeelStatus keel_world_get_moved_bodies(KeelWorld world, const KeelBuffer *bodies, uint32_t *count);

// Writes a KeelBodyState for each KeelBody.
KeelStatus keel_body_get_states(KeelWorld world, const KeelArray *bodies, const KeelBuffer *states);

// Writes a KeelTransform for each KeelBody, for drawing: its pose a `fraction` of the way through the last step (1 is
// now), relative to `origin`, which may be null for the world's.
KeelStatus keel_body_get_transforms(KeelWorld world,
                                    const KeelArray *bodies,
                                    float fraction,
                                    const KeelPosition *origin,
                                    const KeelBuffer *transforms);

// Gives each KeelBody the `fields` (KEEL_STATE_ bits) of its KeelBodyState. A new pose takes effect at once, with no
// motion between. A change wakes the body, and whatever it held up.
KeelStatus keel_body_set_states(KeelWorld world,
                                const KeelArray *bodies,
                                const KeelArray *states,
                                uint32_t fields);

// Has each kinematic KeelBody move to its KeelPose over the next step, pushing what is in its way, and stop there.
KeelStatus keel_body_set_targets(KeelWorld world, const KeelArray *bodies, const KeelArray *poses);

// Applies each KeelForce, and wakes its body. A body that is disabled or not dynamic is left alone.
KeelStatus keel_body_apply_forces(KeelWorld world, const KeelArray *forces);

KeelStatus keel_explosion_init(KeelExplosion *explosion, uint32_t size);

// Pushes every dynamic body within reach, once each.
KeelStatus keel_world_explode(KeelWorld world, const KeelExplosion *explosion);

// =====================================================================================================================
// Streaming: bodies and colliders that are prepared on any thread, and come and go in one call.

// Bodies with their colliders, checked, scaled and under a tree. It never changes, and belongs to no world.
typedef uint64_t KeelTile;

// Prepares each KeelBodyDef and KeelColliderDef, on any thread. A collider's `body` is an index into `bodies`.
KeelStatus keel_tile_create(const KeelArray *bodies, const KeelArray *colliders, KeelTile *tile);

// Frees a tile. What it has added to worlds stays.
KeelStatus keel_tile_destroy(KeelTile tile);

// Makes a tile's bodies and then its colliders, with the result of making them one by one, but far faster. Writes a
// KeelBody for each body, and a KeelCollider for each collider unless `colliders` is null.
KeelStatus keel_world_add_tile(KeelWorld world,
                               KeelTile tile,
                               const KeelBuffer *bodies,
                               const KeelBuffer *colliders);

// Removes each KeelBody, and leaves asleep what sleeps on it, unless that is jointed to it. None may be listed twice.
KeelStatus keel_world_unload_bodies(KeelWorld world, const KeelArray *bodies);

// =====================================================================================================================
// Events, and what touches what.

typedef uint32_t KeelContactEventKind;

// The two have touched. Exactly one KEEL_CONTACT_END follows.
#define KEEL_CONTACT_BEGIN 0
// They still touch, and are awake.
#define KEEL_CONTACT_STAY 1
// They have parted, or one has been destroyed, disabled or filtered out. It has no points.
#define KEEL_CONTACT_END 2
// The force between them has passed the lower of their thresholds.
#define KEEL_CONTACT_FORCE_ABOVE 3
// It has fallen back, or they have parted.
#define KEEL_CONTACT_FORCE_BELOW 4

// Something that happened between two solid colliders. Either may have been destroyed since.
typedef struct KeelContactEvent {
    KeelContactEventKind kind;
    // The greatest at any point before the step.
    float approach_speed;
    KeelCollider colliders[2];
    KeelBody bodies[2];
    uint64_t collider_user_data[2];
    uint64_t body_user_data[2];
    // From the first to the second, at the point that pushed hardest.
    KeelVec3 normal;
    // All that the second received in the step, friction included. The first received the opposite.
    KeelVec3 impulse;
    // Within the list from keel_world_get_contact_points.
    uint32_t first_point;
    uint32_t point_count;
} KeelContactEvent;

// Where two colliders touch.
typedef struct KeelContactPoint {
    // On the first collider.
    KeelPosition position;
    // From the first to the second.
    KeelVec3 normal;
    // Negative is depth.
    float separation;
    // Along the normal, over the step.
    float impulse;
    // Before the step.
    float approach_speed;
    // For each collider, the child of a compound or the triangle of a mesh.
    uint32_t parts[2];
    // The second collider, from keel_collider_get_contacts. In an event's points it is 0.
    KeelCollider other;
} KeelContactPoint;

typedef uint32_t KeelTriggerEventKind;

// The two have begun to overlap. Exactly one KEEL_TRIGGER_EXIT follows.
#define KEEL_TRIGGER_ENTER 0
// They have parted, or one has been destroyed, disabled or filtered out.
#define KEEL_TRIGGER_EXIT 1

// Something entered or left a trigger. In each array the trigger is first. Two triggers that meet give one event.
typedef struct KeelTriggerEvent {
    KeelTriggerEventKind kind;
    uint32_t reserved;
    KeelCollider colliders[2];
    KeelBody bodies[2];
    uint64_t collider_user_data[2];
    uint64_t body_user_data[2];
} KeelTriggerEvent;

typedef uint32_t KeelBodyEventKind;

#define KEEL_BODY_EVENT_SLEEP 0
#define KEEL_BODY_EVENT_WAKE 1
// Its state was no longer finite, or it left the range of coordinates. It has been put back and disabled.
#define KEEL_BODY_EVENT_FAULT 2

typedef struct KeelBodyEvent {
    KeelBodyEventKind kind;
    uint32_t reserved;
    KeelBody body;
    uint64_t user_data;
} KeelBodyEvent;

// Lists each KeelContactEvent of the last step, after those of the edits before it. Every list of events stays as it
// is until the next step, whatever is made or destroyed meanwhile, and its order does not depend on threads.
KeelStatus keel_world_get_contact_events(KeelWorld world, const KeelBuffer *events, uint32_t *count);

// Lists each KeelContactPoint that the contact events refer to.
KeelStatus keel_world_get_contact_points(KeelWorld world, const KeelBuffer *points, uint32_t *count);

// Lists each KeelTriggerEvent of the last step.
KeelStatus keel_world_get_trigger_events(KeelWorld world, const KeelBuffer *events, uint32_t *count);

// Lists each KeelBodyEvent of the last step.
KeelStatus keel_world_get_body_events(KeelWorld world, const KeelBuffer *events, uint32_t *count);

// Lists a KeelCollider for each collider that overlapped this trigger at the end of the last step, or for each trigger
// that overlapped this collider.
KeelStatus keel_collider_get_overlaps(KeelWorld world,
                                      KeelCollider collider,
                                      const KeelBuffer *others,
                                      uint32_t *count);

// Lists each KeelContactPoint that a collider had in the last step, with that collider first. It needs no flags.
KeelStatus keel_collider_get_contacts(KeelWorld world,
                                      KeelCollider collider,
                                      const KeelBuffer *points,
                                      uint32_t *count);

// =====================================================================================================================
// The layer matrix, ignored pairs, the filter shader and the contact modifier.

// The pair's contacts push.
#define KEEL_PAIR_SOLVE 1
// It gives begin and end events, or enter and exit events for a trigger.
#define KEEL_PAIR_REPORT 2
// It gives stay events too.
#define KEEL_PAIR_REPORT_STAY 4
// Its contacts go through the contact modifier.
#define KEEL_PAIR_MODIFY 8
// It is swept when its bodies' modes and speeds call for that.
#define KEEL_PAIR_SWEEP 16
// It is ignored until its bounds part, or either collider's filter changes.
#define KEEL_PAIR_SUPPRESS 0
// It is ignored until its bounds part, or the shader is set again.
#define KEEL_PAIR_KILL 32768

// One collider of a pair, as a filter shader sees it.
typedef struct KeelFilterSide {
    KeelCollider collider;
    uint32_t filter_data[4];
    uint32_t layer;
    KeelBodyType body_type;
    // KEEL_COLLIDER_TRIGGER or 0.
    uint32_t flags;
    uint32_t reserved;
} KeelFilterSide;

// Judges a pair that layers, groups and ignored pairs have let through. `flags` are the KEEL_PAIR_ bits that it would
// have; return those that it should have, KEEL_PAIR_SUPPRESS or KEEL_PAIR_KILL. It runs on the thread that steps, when
// a pair appears or its filters change, and its answer must follow from its arguments alone.
typedef uint32_t (*KeelFilterShader)(const KeelFilterSide *a,
                                     const KeelFilterSide *b,
                                     uint32_t flags,
                                     const void *constants);

// One manifold, as a contact modifier sees it. A change to a value that is not finite, or is negative, is ignored.
typedef struct KeelContactEdit {
    // The fields before `normal` are read only.
    KeelCollider colliders[2];
    KeelBody bodies[2];
    // The colliders'.
    uint64_t user_data[2];
    KeelPosition positions[4];
    uint32_t point_count;
    // Of the second body relative to the first, at the first point.
    KeelVec3 relative_velocity;
    // From the first collider to the second.
    KeelVec3 normal;
    // What the relative velocity is driven to: by friction along the surface, and at the least along the normal.
    KeelVec3 target_velocity;
    // Negative is depth.
    float separations[4];
    // A bit for each point. Clear one to drop that point.
    uint32_t enabled_points;
    float static_friction;
    float dynamic_friction;
    float restitution;
    // The most that each point may push in the step, in N s.
    float max_impulse;
    uint32_t reserved;
} KeelContactEdit;

// Changes a manifold of a pair that has KEEL_PAIR_MODIFY, in each step that it has one. It runs on the thread that
// steps, or with KEEL_SETTINGS_PARALLEL_CALLBACKS on any of the world's threads, several at once.
typedef void (*KeelContactModifier)(KeelContactEdit *edit, void *context);

// Reads a row of the layer matrix: a bit for each layer that `layer` meets.
KeelStatus keel_world_get_layer_mask(KeelWorld world, uint32_t layer, uint64_t *mask);

// Sets a row of the layer matrix, and the column with it. At first every layer meets every other.
KeelStatus keel_world_set_layer_mask(KeelWorld world, uint32_t layer, uint64_t mask);

// Writes 1 if two colliders ignore each other, and 0 if not.
KeelStatus keel_collider_get_ignored(KeelWorld world, KeelCollider a, KeelCollider b, uint32_t *ignored);

// Has two colliders ignore each other, whatever their filters say; or, with `ignored` 0, meet again.
KeelStatus keel_collider_set_ignored(KeelWorld world, KeelCollider a, KeelCollider b, uint32_t ignored);

// Sets the filter shader, or with null clears it, and has every pair judged again. Keel copies the `size` bytes at
// `constants`, at most 1 MiB, and gives the shader that copy, aligned to 16.
KeelStatus keel_world_set_filter_shader(KeelWorld world, KeelFilterShader shader, const void *constants, uint32_t size);

// Sets the contact modifier, or with null clears it. `context` must stay valid for as long as it is set.
KeelStatus keel_world_set_contact_modifier(KeelWorld world, KeelContactModifier modifier, void *context);

// =====================================================================================================================
// Joints.

// A common kind of joint, for keel_joint_def_preset. Its main axis is the frames' x.
typedef uint32_t KeelJointKind;

#define KEEL_JOINT_FIXED 0
#define KEEL_JOINT_BALL 1
// Turns about x: `angular[0]`.
#define KEEL_JOINT_HINGE 2
// Slides along x: `linear[0]`.
#define KEEL_JOINT_SLIDER 3
// Keeps the distance that the frames have.
#define KEEL_JOINT_ROD 4
// Keeps them no farther apart than they are.
#define KEEL_JOINT_ROPE 5
// Pulls toward the distance that they have, at 2 Hz.
#define KEEL_JOINT_SPRING 6
// A ball joint that swings and twists by up to 45 degrees.
#define KEEL_JOINT_CONE_TWIST 7
// From a chassis to a wheel that spins about x (`angular[0]`), is sprung along y (`linear[1]`) and is steered about y
// (`angular[1]`). The spring suits a quarter of the chassis.
#define KEEL_JOINT_WHEEL 8
// Pulls the second frame's origin to the first's, at 5 Hz. Move the first frame to drag the body.
#define KEEL_JOINT_GRAB 9

// How a joint's axis may move.
typedef uint32_t KeelJointMotion;

#define KEEL_MOTION_FREE 0
// From `min` to `max`.
#define KEEL_MOTION_LIMITED 1
// The distance is held at `min`, and any other axis at zero.
#define KEEL_MOTION_LOCKED 2

// What a KeelSpring's two numbers mean.
typedef uint32_t KeelSpringMode;

// N/m and N s/m; or N m/rad and N m s/rad.
#define KEEL_SPRING_FORCE 0
// The same, for each unit of the mass that the two bodies show along the axis.
#define KEEL_SPRING_ACCELERATION 1
// A frequency in Hz, and a damping ratio of which 1 is critical.
#define KEEL_SPRING_FREQUENCY 2
// It does nothing, and lets its bodies collide. A joint that breaks gets this flag.
#define KEEL_JOINT_DISABLED 1
// Its two bodies collide with each other, and set off each other's triggers. The rod, rope, spring and grab have it.
#define KEEL_JOINT_COLLIDE 2
// This linear axis does not count toward the distance. Without one, a limit on the distance is a cylinder.
#define KEEL_JOINT_DISTANCE_IGNORES_X 4
#define KEEL_JOINT_DISTANCE_IGNORES_Y 8
#define KEEL_JOINT_DISTANCE_IGNORES_Z 16

// A damped spring. Any values are stable. All zero is no spring.
typedef struct KeelSpring {
    KeelSpringMode mode;
    float stiffness;
    float damping;
} KeelSpring;

// One way in which a joint can move, in metres or radians.
typedef struct KeelJointAxis {
    KeelJointMotion motion;
    // Either may be infinite.
    float min;
    float max;
    // Pushes back from past a limit. With none, the limits are hard.
    KeelSpring limit_spring;
    // Pulls with stiffness * (target - position) + damping * (target_velocity - velocity). For a motor, give it a
    // great damping and no stiffness.
    KeelSpring drive;
    float target;
    float target_velocity;
    // The drive's greatest, in N or N m whatever its mode. The default is infinite.
    float max_force;
    // The force or torque with which it resists moving.
    float friction;
    uint32_t reserved;
} KeelJointAxis;

// Everything that the host chooses about a joint. Its axes measure the second frame within the first.
typedef struct KeelJointDef {
    uint32_t size;
    // KEEL_JOINT_DISABLED and so on.
    uint32_t flags;
    // Either may be 0, for the world.
    KeelBody bodies[2];
    uint64_t user_data;
    // Each within its body's frame, or the world's.
    KeelPose frames[2];
    // Along the first frame's x, y and z.
    KeelJointAxis linear[3];
    // The twist about x, and the swing of x about y and about z. Two limited swings make an elliptical cone, with the
    // first's `limit_spring`. While a swing is locked the twist counts turns, and its limits may pass half a turn.
    KeelJointAxis angular[3];
    // Between the frames' origins.
    KeelJointAxis distance;
    // Turns the second frame toward `slerp_target` within the first, the shortest way.
    KeelSpring slerp_drive;
    KeelQuat slerp_target;
    // About the first frame's axes.
    KeelVec3 slerp_target_velocity;
    // About each of those axes. The default is infinite.
    float slerp_max_torque;
    // A greater force or torque over a step disables it, with an event. The default is infinite.
    float break_force;
    float break_torque;
    uint32_t reserved;
} KeelJointDef;

// Where a joint stands, and what it bears.
typedef struct KeelJointState {
    // The mean on the second body over the last step in which it was awake, in world axes.
    KeelVec3 force;
    // Likewise, about the second frame's origin.
    KeelVec3 torque;
    // The position of each axis.
    KeelVec3 linear;
    KeelVec3 angular;
    // Their rates.
    KeelVec3 linear_velocity;
    KeelVec3 angular_velocity;
    float distance;
    // How far it is outside its locks and hard limits.
    float linear_error;
    float angular_error;
    uint32_t reserved;
    // In the world.
    KeelPose frames[2];
} KeelJointState;

typedef uint32_t KeelJointEventKind;

// It bore more than its break force or torque, and has been disabled.
#define KEEL_JOINT_EVENT_BREAK 0

typedef struct KeelJointEvent {
    KeelJointEventKind kind;
    uint32_t reserved;
    KeelJoint joint;
    KeelBody bodies[2];
    uint64_t user_data;
    // What it bore in that step.
    KeelVec3 force;
    KeelVec3 torque;
    // If it was a mechanism that broke. `joint` is then 0.
    KeelMechanism mechanism;
} KeelJointEvent;

// Describes a joint with every axis free.
KeelStatus keel_joint_def_init(KeelJointDef *def, uint32_t size);

// Describes a joint of a named kind between two bodies as they now stand. The frames
// are given in the world. A null `frame_b` is the same as the first.
KeelStatus keel_joint_def_preset(KeelWorld world,
                                 KeelJointKind kind,
                                 KeelBody body_a,
                                 KeelBody body_b,
                                 const KeelPose *frame_a,
                                 const KeelPose *frame_b,
                                 KeelJointDef *def);

// Adds a joint, and wakes its bodies. If they are out of place, it draws them in without giving them speed. `joint`
// may be null.
KeelStatus keel_joint_create(KeelWorld world, const KeelJointDef *def, KeelJoint *joint);

// Removes a joint, and wakes its bodies.
KeelStatus keel_joint_destroy(KeelWorld world, KeelJoint joint);

// Reads a joint's description.
KeelStatus keel_joint_get(KeelWorld world, KeelJoint joint, KeelJointDef *def);

// Replaces a joint's description. A change to anything but `user_data` wakes its bodies.
KeelStatus keel_joint_set(KeelWorld world, KeelJoint joint, const KeelJointDef *def);

// Gives each KeelJoint its KeelJointDef.
KeelStatus keel_joint_set_batch(KeelWorld world, const KeelArray *joints, const KeelArray *defs);

// Which drive of a joint.
typedef uint32_t KeelDriveAxis;

#define KEEL_DRIVE_LINEAR_X 0
// A wheel's suspension.
#define KEEL_DRIVE_LINEAR_Y 1
#define KEEL_DRIVE_LINEAR_Z 2
// A hinge's or a wheel's motor.
#define KEEL_DRIVE_ANGULAR_X 3
// A wheel's steering.
#define KEEL_DRIVE_ANGULAR_Y 4
#define KEEL_DRIVE_ANGULAR_Z 5
#define KEEL_DRIVE_DISTANCE 6
#define KEEL_DRIVE_SLERP 7

// What one drive of a joint aims at. The fields are those of the same names in KeelJointAxis and KeelJointDef.
typedef struct KeelJointTarget {
    KeelJoint joint;
    KeelDriveAxis drive;
    float target;
    float target_velocity;
    // These two are for KEEL_DRIVE_SLERP, in place of those.
    KeelQuat slerp_target;
    KeelVec3 slerp_target_velocity;
} KeelJointTarget;

// Gives a drive each KeelJointTarget, and changes nothing else of its joint. A change wakes its bodies.
KeelStatus keel_joint_set_targets(KeelWorld world, const KeelArray *targets);

// Writes a KeelJointState for each KeelJoint.
KeelStatus keel_joint_get_states(KeelWorld world, const KeelArray *joints, const KeelBuffer *states);

// Lists a KeelJoint for each joint on a body.
KeelStatus keel_body_get_joints(KeelWorld world, KeelBody body, const KeelBuffer *joints, uint32_t *count);

// Lists a KeelJoint for each joint.
KeelStatus keel_world_get_joints(KeelWorld world, const KeelBuffer *joints, uint32_t *count);

// Lists each KeelJointEvent of the last step.
KeelStatus keel_world_get_joint_events(KeelWorld world, const KeelBuffer *events, uint32_t *count);

// =====================================================================================================================
// Gears, racks, pulleys and paths.

// What a mechanism ties together. Each has one position, which its axis locks, limits or drives.
typedef uint32_t KeelMechanismKind;

// Two hinges. Its position is the first's angle less `ratio` times the second's: its play.
#define KEEL_MECHANISM_GEAR 0
// A hinge and a slider. Its position is `ratio`, the pinion's radius, times the angle, less the slider's travel.
#define KEEL_MECHANISM_RACK_AND_PINION 1
// A rope from one body over two pulleys to another. Its position is what has been paid out: the first side's length,
// and `ratio` times the second's.
#define KEEL_MECHANISM_PULLEY 2
// The second body on a path. Its position is the distance along that.
#define KEEL_MECHANISM_PATH 3

// How a body on a path is turned.
typedef uint32_t KeelPathAlignment;

// As it likes, as a bead is.
#define KEEL_PATH_ALIGNMENT_FREE 0
// Its anchor's x lies along the path, and it can roll about that.
#define KEEL_PATH_ALIGNMENT_TANGENT 1
// And its anchor's y lies along the path's normal, as a cart's does.
#define KEEL_PATH_ALIGNMENT_FULL 2
// It does nothing. A mechanism that breaks gets this flag.
#define KEEL_MECHANISM_DISABLED 1
// The last of its `points` is followed by the first.
#define KEEL_MECHANISM_CLOSED_PATH 2

// Everything that the host chooses about a mechanism. A kind passes over the fields that are not its own.
typedef struct KeelMechanismDef {
    uint32_t size;
    KeelMechanismKind kind;
    // KEEL_MECHANISM_DISABLED and KEEL_MECHANISM_CLOSED_PATH.
    uint32_t flags;
    KeelPathAlignment alignment;
    uint64_t user_data;
    // Of a gear or a rack and pinion. It moves their second bodies, and their first ones bear the reaction.
    KeelJoint joints[2];
    // Of a pulley; a path has only the second. 0 is the world.
    KeelBody bodies[2];
    // Within each of those.
    KeelPose anchors[2];
    // What the pulleys or the path are fixed to.
    KeelBody carrier;
    // Within the carrier.
    KeelPosition pulleys[2];
    // KeelPosition, within the carrier. The path is a cubic spline through them.
    KeelArray points;
    // A KeelVec3 for each, which says how the path banks. Without them it starts with y up, and twists as little as it
    // can.
    KeelArray normals;
    // Without `points`, it runs on the path of this mechanism, as the carts of a train do. keel_mechanism_get names
    // the mechanism itself here.
    KeelMechanism path_of;
    // Acts on its position. That starts at zero, but for a path's.
    KeelJointAxis axis;
    float ratio;
    // A greater force or torque on the second body over a step disables it, with a KeelJointEvent. The default is
    // infinite.
    float break_force;
    float break_torque;
    uint32_t reserved;
} KeelMechanismDef;

// Where a mechanism stands, and what it bears.
typedef struct KeelMechanismState {
    // A closed path counts laps.
    double position;
    // Of a path: from end to end, or once round.
    double length;
    float velocity;
    // The mean on the second body over the last step in which it was awake, in world axes.
    KeelVec3 force;
    // Likewise, about its anchor.
    KeelVec3 torque;
    uint32_t reserved;
} KeelMechanismState;

// Describes a gear without play.
KeelStatus keel_mechanism_def_init(KeelMechanismDef *def, uint32_t size);

// Describes a gear or rack without play, a rope that is taut and can go slack, or a free run along a path.
KeelStatus keel_mechanism_def_preset(KeelMechanismKind kind, KeelMechanismDef *def);

// Adds a mechanism as its bodies now stand, and wakes them. It is destroyed with any of its bodies or joints.
// `mechanism` may be null.
KeelStatus keel_mechanism_create(KeelWorld world, const KeelMechanismDef *def, KeelMechanism *mechanism);

// Removes a mechanism, and wakes its bodies.
KeelStatus keel_mechanism_destroy(KeelWorld world, KeelMechanism mechanism);

// Reads a mechanism's description.
KeelStatus keel_mechanism_get(KeelWorld world, KeelMechanism mechanism, KeelMechanismDef *def);

// Replaces a mechanism's description, and wakes its bodies. If it ties other things, has another ratio or is enabled
// again, its position starts afresh.
KeelStatus keel_mechanism_set(KeelWorld world, KeelMechanism mechanism, const KeelMechanismDef *def);

// Writes a KeelMechanismState for each KeelMechanism.
KeelStatus keel_mechanism_get_states(KeelWorld world,
                                     const KeelArray *mechanisms,
                                     const KeelBuffer *states);

// Lists a KeelMechanism for each mechanism.
KeelStatus keel_world_get_mechanisms(KeelWorld world, const KeelBuffer *mechanisms, uint32_t *count);

// =====================================================================================================================
// Vehicles on wheels or tracks.

// The wheels and the drivetrain under one body.
typedef uint64_t KeelVehicle;

// A common kind of vehicle, for keel_vehicle_def_preset. Its chassis faces z, with y up.
typedef uint32_t KeelVehicleKind;

// Four driven wheels: front and then rear, each with that on -x first.
#define KEEL_VEHICLE_CAR 0
// Two tracks of six wheels, in the same order.
#define KEEL_VEHICLE_TRACKED 1

// What a wheel looks for the ground with.
typedef uint32_t KeelWheelCast;

// The cheapest. It meets a kerb only when that is under the hub.
#define KEEL_WHEEL_CAST_RAY 0
// Of the wheel's radius. It rolls over kerbs, but is as wide as it is high.
#define KEEL_WHEEL_CAST_SPHERE 1
// The wheel's own shape.
#define KEEL_WHEEL_CAST_CYLINDER 2

// The track that a wheel runs in. The wheels of a track turn as one.
typedef uint32_t KeelTrack;

#define KEEL_TRACK_NONE 0
#define KEEL_TRACK_LEFT 1
#define KEEL_TRACK_RIGHT 2
// It chooses its own gear. On by default.
#define KEEL_VEHICLE_AUTOMATIC 1
// The brakes ease off to keep each tyre at its peak. The handbrake does not. On by default.
#define KEEL_VEHICLE_ANTI_LOCK 2

// How a tyre's force follows its slip in one direction: up a parabola to its peak, and then down toward sliding.
typedef struct KeelSlipCurve {
    // The speed of slip over the speed of rolling: a slip ratio, or the tangent of a slip angle.
    float peak_slip;
    // Each multiplies the ground's static friction. By default they are 1.7 and 1.35.
    float peak_grip;
    float sliding_grip;
} KeelSlipCurve;

// One wheel, with its suspension, brakes and tyre. By default it is a car's, but neither steered, braked nor driven.
typedef struct KeelWheelDef {
    uint32_t size;
    KeelTrack track;
    // Of its hub on the chassis, when the vehicle stands under its own weight.
    KeelVec3 position;
    float radius;
    float width;
    // About its axle, in kg m^2.
    float inertia;
    // A frequency or an acceleration is fitted to its share of the chassis' mass.
    KeelSpring suspension;
    // How far it can rise to its stop, and how far it can hang.
    float bump_travel;
    float droop_travel;
    // In radians, at full steering. It is negative for a rear wheel that steers.
    float max_steering;
    // In N m, at full brake and at full handbrake.
    float brake_torque;
    float handbrake_torque;
    // Its part of the engine's torque, as open differentials share that out. Only the proportions count.
    float drive_share;
    // The force that resists rolling, as a share of its load. The ground's counts if that is greater.
    float rolling_resistance;
    // Along its heading, and across. The two share one ellipse of force.
    KeelSlipCurve longitudinal;
    KeelSlipCurve lateral;
    // An earlier wheel, usually the other of its axle, or -1. What follows acts between the two.
    int32_t partner;
    // In N for each metre by which their compressions differ.
    float anti_roll;
    // In N m: what a limited-slip differential passes between them under no power.
    float locking_torque;
    // And the share of their driving torque that it adds to that.
    float locking_share;
} KeelWheelDef;

// Everything that the host chooses about a vehicle, but for its wheels. Speeds of turning are in rad/s.
typedef struct KeelVehicleDef {
    uint32_t size;
    // KEEL_VEHICLE_AUTOMATIC and KEEL_VEHICLE_ANTI_LOCK.
    uint32_t flags;
    // The body that the wheels bear. The vehicle is destroyed with it, and does nothing unless it is dynamic.
    KeelBody chassis;
    uint64_t user_data;
    // A bit for each layer that the wheels stand on; all by default.
    uint64_t layers;
    // In the chassis' frame: z and y by default.
    KeelVec3 forward;
    KeelVec3 up;
    KeelWheelCast cast;
    // From 0, with which steered wheels stay parallel, to 1, with which all roll about one centre.
    float ackermann;
    // In m^2: its frontal area times its coefficient of drag, in air of 1.2 kg/m^3.
    float drag_area;
    // In N m, at even steps from `idle_speed` to `max_engine_speed`. With all zero there is no engine.
    float torque_curve[8];
    // Of the engine, in rad/s. It never runs slower than the first, and is cut above the second.
    float idle_speed;
    float max_engine_speed;
    // In kg m^2.
    float engine_inertia;
    // In N m, with a closed throttle at `max_engine_speed`.
    float engine_braking;
    // In N m: the most that the clutch passes. It takes up by itself between idling and twice that speed.
    float clutch_torque;
    // The engine's turns for each of the wheels', in the forward gears. Zeros end the list.
    float gear_ratios[12];
    // The same in reverse, as a positive number.
    float reverse_ratio;
    // The engine's speed at which it changes up under full throttle. Under less it does so sooner.
    float shift_speed;
    // In seconds: how long the clutch is open for a change.
    float shift_time;
    uint32_t reserved;
} KeelVehicleDef;

// What a driver does. It holds until it is given again.
typedef struct KeelVehicleInput {
    KeelVehicle vehicle;
    // From -1 to 1. With automatic gears a negative one reverses, and one against the way that it rolls brakes first.
    float throttle;
    // Each from 0 to 1.
    float brake;
    float handbrake;
    // From -1 to 1. A positive one turns it anticlockwise about its up axis.
    float steering;
    // From 0 to 1, at which the clutch is open.
    float clutch;
    // Unless they are automatic: -1 for reverse, 0 for neutral, and so on up.
    int32_t gear;
} KeelVehicleInput;

// How a vehicle is running.
typedef struct KeelVehicleState {
    // Along its forward axis, in m/s.
    float speed;
    // In rad/s.
    float engine_speed;
    int32_t gear;
    // How many wheels it has.
    uint32_t wheels;
} KeelVehicleState;

// Where a wheel is, and what it did in the last step in which it was awake.
typedef struct KeelWheelState {
    // Of its hub. Unsteered and unturned, it has the chassis' axes.
    KeelPose pose;
    // What it stands on. In the air these are 0, as are the point, the normal and the forces.
    KeelBody body;
    KeelCollider collider;
    // As the step began.
    KeelPosition point;
    KeelVec3 normal;
    // The triangle's index into the collider's materials.
    uint32_t material;
    // All that the ground gave it, in N, and the part of that along the normal.
    KeelVec3 force;
    float load;
    // In rad/s, and positive when it rolls forward.
    float spin;
    // In radians.
    float steering;
    // How far it has risen from its position.
    float compression;
    // The speed of slip over the speed of rolling. It is 1 in a burnout, and -1 in a skid.
    float slip_ratio;
    // In radians, from its heading to the way that it goes.
    float slip_angle;
    uint32_t reserved;
} KeelWheelState;

// Describes a vehicle without an engine.
KeelStatus keel_vehicle_def_init(KeelVehicleDef *def, uint32_t size);

KeelStatus keel_wheel_def_init(KeelWheelDef *def, uint32_t size);

// Describes a vehicle of a named kind, and lists a KeelWheelDef for each of its wheels. They are fitted to the mass of
// a chassis and to the bounds of its colliders.
KeelStatus keel_vehicle_def_preset(KeelWorld world,
                                   KeelVehicleKind kind,
                                   KeelBody chassis,
                                   KeelVehicleDef *def,
                                   const KeelBuffer *wheels,
                                   uint32_t *count);

// Puts each KeelWheelDef under a body. Their springs are fitted to its mass, and to gravity, as those are now.
KeelStatus keel_vehicle_create(KeelWorld world,
                               const KeelVehicleDef *def,
                               const KeelArray *wheels,
                               KeelVehicle *vehicle);

// Takes the wheels from under a chassis, and leaves that.
KeelStatus keel_vehicle_destroy(KeelWorld world, KeelVehicle vehicle);

// Reads a vehicle's description, and lists a KeelWheelDef for each of its wheels.
KeelStatus keel_vehicle_get(KeelWorld world,
                            KeelVehicle vehicle,
                            KeelVehicleDef *def,
                            const KeelBuffer *wheels,
                            uint32_t *count);

// Replaces a vehicle's description and its wheels', and fits their springs again. It keeps its motion.
KeelStatus keel_vehicle_set(KeelWorld world,
                            KeelVehicle vehicle,
                            const KeelVehicleDef *def,
                            const KeelArray *wheels);

// Works the controls of each KeelVehicleInput's vehicle. `torques` has a float, in N m, for each wheel of each in
// turn, which acts besides the engine's. It may be null, for none.
KeelStatus keel_vehicle_set_inputs(KeelWorld world, const KeelArray *inputs, const KeelArray *torques);

// Writes a KeelVehicleInput for each KeelVehicle: how its controls stand.
KeelStatus keel_vehicle_get_inputs(KeelWorld world, const KeelArray *vehicles, const KeelBuffer *inputs);

// Writes a KeelVehicleState for each KeelVehicle.
KeelStatus keel_vehicle_get_states(KeelWorld world, const KeelArray *vehicles, const KeelBuffer *states);

// Writes a KeelWheelState for each wheel of each KeelVehicle in turn, with its pose a `fraction` of the way through
// the last step.
KeelStatus keel_vehicle_get_wheel_states(KeelWorld world,
                                         const KeelArray *vehicles,
                                         float fraction,
                                         const KeelBuffer *states);

// Lists a KeelVehicle for each vehicle.
KeelStatus keel_world_get_vehicles(KeelWorld world, const KeelBuffer *vehicles, uint32_t *count);

// =====================================================================================================================
// Blasts, and bodies that come apart.

// A burst of momentum from a point. What is in its way takes it, and shields what is behind.
typedef struct KeelBlast {
    uint32_t size;
    // In N s on each square metre that faces it, a metre away. That falls with the square of the distance. A hand
    // grenade's is about 200.
    float impulse;
    // A collider that holds this point is passed over.
    KeelPosition center;
    // It also fades evenly to nothing here.
    float radius;
    // In m/s: the speed of its gas, beyond which it throws nothing, however light; 300 by default.
    float max_speed;
    // A bit for each layer that it pushes, and for each that gives cover; all by default.
    uint64_t layers;
    uint64_t cover_layers;
} KeelBlast;

KeelStatus keel_blast_init(KeelBlast *blast, uint32_t size);

// Pushes every dynamic body that the blast can see, at once, by the area that it turns toward it.
KeelStatus keel_world_blast(KeelWorld world, const KeelBlast *blast);

// Moves each KeelCollider, all of one body, onto a new dynamic body, and writes a KeelBody for each of those. `pieces`
// has a uint32_t for each collider, which numbers its new body from 0 up. If it is null, each gets its own.
//
// The pieces have the body's frame and settings, and each goes on at the velocity of its material, so momentum and
// angular momentum are kept. The colliders keep their handles. Joints stay with the body, which is disabled if it is
// left with no collider.
KeelStatus keel_body_split(KeelWorld world,
                           const KeelArray *colliders,
                           const KeelArray *pieces,
                           const KeelBuffer *bodies);

// =====================================================================================================================
// The records of queries: one that asks, one that filters, and one that answers.

// What a query asks.
typedef uint32_t KeelQueryKind;

// What the shape hits when it moves along `direction`. With no size, it is a ray.
#define KEEL_QUERY_CAST 0
// What it touches where it stands. The hits name colliders, and have no point or normal.
#define KEEL_QUERY_OVERLAP 1
// As KEEL_QUERY_OVERLAP, but between the world-aligned boxes around the shape and around each collider.
#define KEEL_QUERY_BOUNDS 2
// How far it is from each collider within `max_distance`, or how deep in it, with the nearest point.
#define KEEL_QUERY_DISTANCE 3

// How many hits a query gives.
typedef uint32_t KeelQueryMode;

// The nearest. Of hits at one distance, the one with the lowest handle.
#define KEEL_HITS_CLOSEST 0
// One, the same on every peer. With no room for hits it only counts, and stops at the first, which is quicker.
#define KEEL_HITS_ANY 1
// All of them from near to far, up to the first that blocks. A full buffer keeps the nearest.
#define KEEL_HITS_ALL 2
#define KEEL_QUERY_SKIP_STATIC 1
// Characters are kinematic.
#define KEEL_QUERY_SKIP_KINEMATIC 2
#define KEEL_QUERY_SKIP_DYNAMIC 4
// With neither this nor KEEL_QUERY_HIT_TRIGGERS, the world's settings decide.
#define KEEL_QUERY_SKIP_TRIGGERS 8
#define KEEL_QUERY_HIT_TRIGGERS 16
// Passes over each collider that the shape starts inside, as Unity's casts do.
#define KEEL_QUERY_SKIP_START_OVERLAPS 32
// A cast hits the backs of one-sided triangles. Other queries always do.
#define KEEL_QUERY_BACK_FACES 64
// KEEL_HITS_ALL gives a hit for each triangle and child, and not one for each collider.
#define KEEL_QUERY_EACH_PART 128

// A ray, a cast, an overlap or a search for what is near. The default is a ray that needs only its direction.
//
// The shape is a point unless you give `radius` (a sphere), that and `half_height` (a capsule along its own y axis),
// `half_extents` (a box) or `shape`.
typedef struct KeelQuery {
    uint32_t size;
    KeelQueryKind kind;
    // Where the shape starts.
    KeelPosition position;
    // Of a cast. Any length but zero.
    KeelVec3 direction;
    // How far a cast goes or a distance query looks. Infinite by default.
    float max_distance;
    KeelQueryMode mode;
    // KEEL_QUERY_SKIP_ bits and the others beside them.
    uint32_t flags;
    // A bit for each layer that may be hit. All by default.
    uint64_t layers;
    float radius;
    // Leaves out the caps.
    float half_height;
    KeelQuat rotation;
    KeelVec3 half_extents;
    uint32_t reserved;
    // A sphere, capsule, box, cylinder or hull, or 0.
    KeelShape shape;
    // A body that is not hit, such as the one that asks, or 0.
    KeelBody ignored_body;
} KeelQuery;

// What a callback makes of a collider or a hit. Any other value counts as KEEL_VERDICT_KEEP.
typedef uint32_t KeelVerdict;

// Whatever it would be without this callback.
#define KEEL_VERDICT_KEEP 0
// It is not hit.
#define KEEL_VERDICT_IGNORE 1
// It is hit, and the query goes on through it. Only KEEL_HITS_ALL reports it.
#define KEEL_VERDICT_TOUCH 2
// It is hit, and hides what is behind it.
#define KEEL_VERDICT_BLOCK 3

// Is asked about each collider that passes the other filters, before the exact test. `query` is the index in a batch.
typedef KeelVerdict (*KeelQueryBefore)(uint32_t query,
                                       KeelCollider collider,
                                       KeelBody body,
                                       uint64_t user_data,
                                       void *context);

// Where a query met a collider. A buffer for KEEL_HITS_ALL needs the fields up to `triangle`, which it is sorted by.
typedef struct KeelHit {
    // How far a cast travelled, or the gap that a distance query found. Zero if the shape starts inside.
    float distance;
    // Positive only if the shape starts inside: moving it this far along `normal` takes it out.
    float depth;
    KeelCollider collider;
    // The index in a compound, or KEEL_NO_PART.
    uint32_t child;
    // Your own index in a mesh, that in a height field, or KEEL_NO_PART.
    uint32_t triangle;
    // On the collider. For a distance query, the shape's nearest point is point + normal * (distance - depth).
    KeelPosition point;
    // Of the contact, out of the collider. At an edge it lies between those of the faces.
    KeelVec3 normal;
    // Of the face at the point; at an edge, the one that a cast runs most directly into.
    KeelVec3 face_normal;
    KeelBody body;
    // The collider's.
    uint64_t user_data;
    // The weights at the point of the triangle's second and third vertex.
    float barycentric[2];
    // The triangle's index into the collider's materials.
    uint32_t material;
    // KEEL_HIT_ bits.
    uint32_t flags;
} KeelHit;

// Is asked about each hit. If it ignores one triangle or child, the collider's others are still tried.
typedef KeelVerdict (*KeelQueryAfter)(uint32_t query, const KeelHit *hit, void *context);

// The less usual filters, which a whole batch shares. The callbacks may read the world and may be asked twice; in a
// batch they run on the world's threads, several at once.
typedef struct KeelQueryFilter {
    uint32_t size;
    uint32_t reserved;
    // For KEEL_HITS_ALL, a bit for each layer that blocks: nothing behind it is reported.
    uint64_t blocking_layers;
    // Unless all are zero, some word must share a bit with the same word of the collider's filter data.
    uint32_t filter_data[4];
    // KeelBody.
    KeelArray ignored_bodies;
    KeelQueryBefore before;
    KeelQueryAfter after;
    void *context;
} KeelQueryFilter;

// The child or triangle of a hit that has none.
#define KEEL_NO_PART UINT32_MAX
// The hit ended the query.
#define KEEL_HIT_BLOCKS 1

// How one query of a batch went.
typedef struct KeelQueryResult {
    // How many hits there are, which may be more than were written. Zero for a query that was refused.
    uint32_t count;
    KeelStatus status;
} KeelQueryResult;

// =====================================================================================================================
// Queries of a world or of one shape, and trajectories.

// A throw. Its shape, start and filters are those of a KeelQuery, whose kind, mode, direction and distance are unused.
typedef struct KeelTrajectory {
    uint32_t size;
    // At the start.
    KeelVec3 velocity;
    // As a body's.
    float gravity_scale;
    // As a body's.
    float linear_damping;
    // In seconds: the step that you run the world at. The path has a point for each.
    float dt;
    // In seconds: how long to follow it, for at most 65,536 steps.
    float max_time;
} KeelTrajectory;

// How a trajectory ends.
typedef struct KeelLanding {
    // Set this to sizeof(KeelLanding) before the call, unless it is in a KeelBuffer.
    uint32_t size;
    KeelStatus status;
    // 1 if it hit something, and otherwise 0. The hit's distance is measured along the arc.
    uint32_t hit_count;
    // How many points the path has, its start and end included, which may be more than were written.
    uint32_t point_count;
    // Where the shape is at the end.
    KeelPosition position;
    // Its velocity then.
    KeelVec3 velocity;
    // In seconds: when it hits, or `max_time`.
    float time;
} KeelLanding;

KeelStatus keel_query_init(KeelQuery *query, uint32_t size);

KeelStatus keel_query_filter_init(KeelQueryFilter *filter, uint32_t size);

// Runs a query: writes as many KeelHit as fit, and how many there are. `filter` may be null, and so may `hits` if the
// count is all that you want. It sees every edit without a step, allocates nothing, and may run on many threads.
KeelStatus keel_world_query(KeelWorld world,
                            const KeelQuery *query,
                            const KeelQueryFilter *filter,
                            const KeelBuffer *hits,
                            uint32_t *count);

// Runs each KeelQuery on the world's threads, with the results of single calls, and writes a KeelQueryResult for each.
// Query i gets the run of hits.count / queries.count hits that starts at i times that; the rest of a run is left as it
// was. A bad query gets its own status and the others still run: the call succeeds, and keel_last_error names the
// first.
KeelStatus keel_world_query_batch(KeelWorld world,
                                  const KeelArray *queries,
                                  const KeelQueryFilter *filter,
                                  const KeelBuffer *hits,
                                  const KeelBuffer *results);

// Runs a query against one shape at `pose`, with no world: a cast, an overlap, the nearest point, or the depth and the
// way out. Writes the closest KeelHit, which names no collider, and a count of 0 or 1.
KeelStatus keel_shape_query(KeelShape shape,
                            const KeelPose *pose,
                            const KeelQuery *query,
                            const KeelBuffer *hits,
                            uint32_t *count);

// keel_shape_query for each KeelShape, KeelPose and KeelQuery, on this thread. Its output is as that of
// keel_world_query_batch. A stride of 0 repeats a shape or a pose.
KeelStatus keel_shape_query_batch(const KeelArray *shapes,
                                  const KeelArray *poses,
                                  const KeelArray *queries,
                                  const KeelBuffer *hits,
                                  const KeelBuffer *results);

KeelStatus keel_trajectory_init(KeelTrajectory *trajectory, uint32_t size);

// Sweeps a query's shape along the arc that a body would fly, to its first KeelHit. `path` gets as many of the arc's
// points (KeelPosition) as fit. `filter`, `path` and `hits` may be null.
KeelStatus keel_world_cast_trajectory(KeelWorld world,
                                      const KeelQuery *query,
                                      const KeelTrajectory *trajectory,
                                      const KeelQueryFilter *filter,
                                      const KeelBuffer *path,
                                      const KeelBuffer *hits,
                                      KeelLanding *landing);

// keel_world_cast_trajectory for each KeelQuery and KeelTrajectory, on the world's threads, with a KeelLanding for
// each. `paths` and `hits` are shared out, and bad throws reported, as in keel_world_query_batch.
KeelStatus keel_world_cast_trajectory_batch(KeelWorld world,
                                            const KeelArray *queries,
                                            const KeelArray *trajectories,
                                            const KeelQueryFilter *filter,
                                            const KeelBuffer *paths,
                                            const KeelBuffer *hits,
                                            const KeelBuffer *landings);

// =====================================================================================================================
// The character controller.

typedef uint64_t KeelCharacter;

// It moves out of static and kinematic colliders that overlap it, and so is pushed by them. Set by default.
#define KEEL_CHARACTER_OVERLAP_RECOVERY 1
// Bodies, joints, forces and water leave it where it is. It still rides platforms, and weighs on them.
#define KEEL_CHARACTER_IMMOVABLE 2

// A capsule that walks. Its layer, filter and user data are those of its collider: see KeelCharacterState.
typedef struct KeelCharacterDef {
    uint32_t size;
    // KEEL_CHARACTER_OVERLAP_RECOVERY and KEEL_CHARACTER_IMMOVABLE.
    uint32_t flags;
    // Of its feet: the point on the ground that it stands over. The capsule starts one skin width above.
    KeelPosition position;
    // The capsule's axis. It falls the opposite way.
    KeelVec3 up;
    float radius;
    // Of the whole capsule, at least twice its radius.
    float height;
    // The gap that it keeps to everything, at least a thousandth of its radius.
    float skin_width;
    // In radians: the steepest ground that it stands on and climbs.
    float slope_limit;
    // The highest ledge that it walks onto.
    float step_height;
    // The deepest drop that it follows without leaving the ground.
    float snap_distance;
    // Multiplies the strength of the world's gravity. With 0, falling is left to the velocity of each move.
    float gravity_scale;
    // In kg. With 0, nothing pushes it, and it weighs on nothing.
    float mass;
    // In N: the hardest that it pushes a dynamic body that is in its way.
    float push_force;
    // In kg/m^3: how heavy it is for the water that it displaces. By default it floats with a tenth of it dry.
    float density;
    uint32_t reserved;
} KeelCharacterDef;

// What a character tries to do in one move.
typedef struct KeelCharacterMove {
    KeelCharacter character;
    // Its own velocity. That of its platform, of its fall and of any push are added.
    KeelVec3 velocity;
    // If positive, it leaps at this speed, whether or not it is on the ground, and gravity slows it from then on.
    float jump_speed;
} KeelCharacterMove;

// A wall or a steep slope was in its way.
#define KEEL_CHARACTER_HIT_SIDE 1
// It hit its head.
#define KEEL_CHARACTER_HIT_CEILING 2
// It stands on the ground.
#define KEEL_CHARACTER_GROUNDED 4
// Something presses into its capsule that it has no room to get away from.
#define KEEL_CHARACTER_CRUSHED 8
// It is off the ground, and borne by a fluid.
#define KEEL_CHARACTER_SWIMMING 16

// Where a character is, and how its last move went.
typedef struct KeelCharacterState {
    // Of its feet.
    KeelPosition position;
    // How fast it really moves, with its platform and whatever has pushed it.
    KeelVec3 velocity;
    // KEEL_CHARACTER_GROUNDED and the bits beside it.
    uint32_t flags;
    // Its own body and capsule, which go when it is destroyed. Their type and shape cannot be changed. Give the body
    // a force, an impulse or a velocity to push the character.
    KeelBody body;
    KeelCollider collider;
    // In radians about its up axis: how far its platform turned it. Add this to the way it faces.
    float turn;
    // The triangle's index into the collider's materials. This and all that follows is zero unless it is grounded.
    uint32_t ground_material;
    KeelBody ground_body;
    KeelCollider ground_collider;
    KeelPosition ground_point;
    // Of the face that it stands on, so the edge of a stair is level.
    KeelVec3 ground_normal;
    // Of the surface at that point.
    KeelVec3 ground_velocity;
} KeelCharacterState;

// Describes a person 1.8 m tall.
KeelStatus keel_character_def_init(KeelCharacterDef *def, uint32_t size);

// Adds a character, with a body and a capsule collider of its own.
KeelStatus keel_character_create(KeelWorld world, const KeelCharacterDef *def, KeelCharacter *character);

// Removes a character with its body.
KeelStatus keel_character_destroy(KeelWorld world, KeelCharacter character);

// Reads a character's description as it is now.
KeelStatus keel_character_get(KeelWorld world, KeelCharacter character, KeelCharacterDef *def);

// Changes whatever differs from keel_character_get. A new position puts it there at once, at rest.
KeelStatus keel_character_set(KeelWorld world, KeelCharacter character, const KeelCharacterDef *def);

// Crouches or stands up, keeping its feet where they are. Writes 1; or, if there is no room, 0 and changes nothing.
KeelStatus keel_character_resize(KeelWorld world, KeelCharacter character, float height, uint32_t *fits);

// Makes each KeelCharacterMove, lasting `dt` seconds, at once and on the world's threads, with the result of making
// them one by one. Writes a KeelCharacterState for each, unless `states` is null. Call it once for each step, before
// or after it.
KeelStatus keel_character_move(KeelWorld world,
                               const KeelArray *moves,
                               float dt,
                               const KeelBuffer *states);

// Writes a KeelCharacterState for each KeelCharacter.
KeelStatus keel_character_get_states(KeelWorld world,
                                     const KeelArray *characters,
                                     const KeelBuffer *states);

// Lists a KeelHit for each of the first eight colliders that a character's last move ran into or stood on.
KeelStatus keel_character_get_hits(KeelWorld world,
                                   KeelCharacter character,
                                   const KeelBuffer *hits,
                                   uint32_t *count);

// Lists a KeelCharacter for each character.
KeelStatus keel_world_get_characters(KeelWorld world, const KeelBuffer *characters, uint32_t *count);

// =====================================================================================================================
// Ragdolls that follow an animation.

// The bodies and joints of one skeleton.
typedef uint64_t KeelRig;

// One bone of a skeleton. It has a body if it has a shape or a radius.
typedef struct KeelBoneDef {
    uint32_t size;
    // An earlier bone, or -1.
    int32_t parent;
    // What it collides as. With 0, that is a capsule along y, of the `radius` and `half_height` that follow.
    KeelShape shape;
    float radius;
    float half_height;
    // The place of its shape within it.
    KeelTransform transform;
    // Its bind pose, within its parent or else within the rig. Its joint is at its origin.
    KeelTransform bind;
    // Turns the bone's axes into its joint's, whose x is the one that it twists about.
    KeelQuat joint_axes;
    // In radians from the bind pose: the least and the greatest twist, and swing about the joint's y and z. Two zeros
    // lock an axis. By default each is 45 degrees either way.
    KeelVec3 min_angles;
    KeelVec3 max_angles;
    // In kg. With 0, it has the collider's density.
    float mass;
    // In N m: the torque with which its joint resists turning.
    float friction;
    // In N m: the most that its joint drives with, at full strength. The default is infinite.
    float max_torque;
    uint32_t reserved;
} KeelBoneDef;

// What moves a rig.
typedef uint32_t KeelRigMode;

// Only gravity and what hits it.
#define KEEL_RIG_LIMP 0
// Its joints drive toward the animation, and its root is held to that as far as its `balance` goes.
#define KEEL_RIG_POWERED 1
// The animation alone. It pushes dynamic bodies, and is never pushed.
#define KEEL_RIG_KINEMATIC 2

// What the host chooses about a rig, besides its bones and their colliders.
typedef struct KeelRigDef {
    uint32_t size;
    // What moves it, until a drive says otherwise.
    KeelRigMode mode;
    // Of the space that its skeleton is given in.
    KeelPose pose;
    // How briskly each joint brings its whole limb to the animation: by default at 10 Hz, and critically damped.
    float frequency;
    float damping_ratio;
    // The greatest force that holds its root to the animation, as a multiple of its weight at 9.81 m/s^2; 5 by default.
    // With 0, only its own joints hold it up.
    float balance;
    uint32_t reserved;
} KeelRigDef;

// Puts it in the pose at once, at rest.
#define KEEL_RIG_TELEPORT 1

// What one rig is to do in the next step.
typedef struct KeelRigDrive {
    KeelRig rig;
    // A change keeps its bodies' velocities.
    KeelRigMode mode;
    // Usually 1. For a powered rig it multiplies every strength, so that 0 is limp. A kinematic one is posed this far
    // from how it lay when it became so, toward the animation.
    float weight;
    // Of the space that its skeleton is given in.
    KeelPose pose;
    // KEEL_RIG_TELEPORT or 0.
    uint32_t flags;
    uint32_t reserved;
} KeelRigDrive;

// What a bone's transform is given within.
typedef uint32_t KeelBoneSpace;

// Its parent, or the rig if it has none.
#define KEEL_BONE_SPACE_PARENT 0
// The rig's pose, as it was last given.
#define KEEL_BONE_SPACE_RIG 1

// What a rig has made for a bone. All are 0 for one without a shape.
typedef struct KeelRigPart {
    // Its frame is the bone's.
    KeelBody body;
    KeelCollider collider;
    // To the nearest body up the skeleton. A root's is to the world, and is its balance.
    KeelJoint joint;
} KeelRigPart;

KeelStatus keel_bone_def_init(KeelBoneDef *def, uint32_t size);

// Lists a KeelBoneDef for each of the 16 bones of a person, who stands in a T pose on the origin, with y up, and faces z.
//
// In order: the pelvis, belly, chest and head; the left upper arm, forearm and hand; the left thigh, shin and foot; and
// the same six of the right. No bone is turned in the bind pose. The hands have no bodies.
KeelStatus keel_bone_def_humanoid(float height,
                                  float mass,
                                  const KeelBuffer *bones,
                                  uint32_t *count);

KeelStatus keel_rig_def_init(KeelRigDef *def, uint32_t size);

// Gives each KeelBoneDef a body and a joint, in the bind pose. Bones that are jointed, or that touch there, do not
// collide. `collider` may be null; it gives every collider its material, filter, flags and user data.
KeelStatus keel_rig_create(KeelWorld world,
                           const KeelRigDef *def,
                           const KeelArray *bones,
                           const KeelColliderDef *collider,
                           KeelRig *rig);

// Removes a rig with those of its bodies that are left.
KeelStatus keel_rig_destroy(KeelWorld world, KeelRig rig);

// Reads a rig's description, with the mode and pose that it was last given.
KeelStatus keel_rig_get(KeelWorld world, KeelRig rig, KeelRigDef *def);

// Replaces a rig's description. It takes the mode and pose as from a drive, and keeps its weight and its motion.
KeelStatus keel_rig_set(KeelWorld world, KeelRig rig, const KeelRigDef *def);

// Has the rig of each KeelRigDrive reach a pose at the end of the next step, and hold it from then on.
//
// `bones` has a KeelTransform for each bone of each rig in turn, within its parent. `strengths` has a float for each of
// those, by which its joint's frequency and greatest torque are multiplied. Either may be null, to keep what was last
// given.
KeelStatus keel_rig_drive(KeelWorld world,
                          const KeelArray *drives,
                          const KeelArray *bones,
                          const KeelArray *strengths);

// Writes a KeelTransform for each bone of each KeelRig in turn, a `fraction` of the way through the last step. A bone
// without a body is within its parent as it was last driven.
KeelStatus keel_rig_get_transforms(KeelWorld world,
                                   const KeelArray *rigs,
                                   KeelBoneSpace space,
                                   float fraction,
                                   const KeelBuffer *bones);

// Lists a KeelRigPart for each of a rig's bones. They are yours to change or destroy, as to cut off a limb.
KeelStatus keel_rig_get_parts(KeelWorld world, KeelRig rig, const KeelBuffer *parts, uint32_t *count);

// Lists a KeelRig for each rig.
KeelStatus keel_world_get_rigs(KeelWorld world, const KeelBuffer *rigs, uint32_t *count);

// =====================================================================================================================
// Fluids and their surfaces.

// The shape of a fluid's top. It never changes, and belongs to no world.
typedef uint64_t KeelSurface;

// A body of fluid in a world.
typedef uint64_t KeelFluid;

typedef uint32_t KeelSurfaceKind;

// A sum of Gerstner waves.
#define KEEL_SURFACE_WAVES 0
// A grid of heights, such as an FFT ocean's.
#define KEEL_SURFACE_GRID 1
// The host's own function.
#define KEEL_SURFACE_CALLBACK 2
// The grid tiles the plane. Without this its rim extends outward.
#define KEEL_SURFACE_REPEATS 1

// One train of deep-water waves.
//
// With k = 2 pi / wavelength and angle = k dot(direction, p) - omega time + phase, it moves the water whose rest place
// is p back along `direction` by sharpness amplitude sin(angle), and up by amplitude cos(angle).
typedef struct KeelWave {
    float amplitude;
    float wavelength;
    // In the fluid's frame. Any length but zero is accepted.
    float direction_x;
    float direction_z;
    // From 0 for a sine wave to 1 for a trochoid. The sum of sharpness amplitude k over all waves must be below 1.
    float sharpness;
    float phase;
    // 2 pi / omega, in seconds. 0 makes omega the root of gravity times k; infinity freezes the wave.
    float period;
} KeelWave;

// What a KeelSurfaceCallback says of the water at one point.
typedef struct KeelHostSample {
    // Of the surface over or under the point, above the fluid's position.
    float height;
    // Of the water at the point, in world axes. The fluid's current is added to it.
    KeelVec3 velocity;
} KeelHostSample;

// Fills a sample, which starts as zeros, for each of the points of one body. A sample that is not finite is replaced
// by the mean of the rest, and reported. It runs on the thread that calls, or with KEEL_SETTINGS_PARALLEL_CALLBACKS on
// any of the world's threads, several at once.
typedef void (*KeelSurfaceCallback)(double time,
                                    const KeelPosition *points,
                                    KeelHostSample *samples,
                                    uint32_t count,
                                    void *context);

// Each kind of surface reads only its own fields.
typedef struct KeelSurfaceDef {
    uint32_t size;
    KeelSurfaceKind kind;
    // For waves: at most 32 KeelWave.
    KeelArray waves;
    // For a grid: samples_x * samples_z floats above the fluid's position, where the first lies. x varies fastest.
    KeelArray heights;
    // For a grid: a KeelVec3 for each height, in the fluid's frame, or none for still water.
    KeelArray velocities;
    uint32_t samples_x;
    uint32_t samples_z;
    // For a grid: the distance between samples.
    float spacing;
    // KEEL_SURFACE_REPEATS or 0.
    uint32_t flags;
    // For a grid: when the heights were true. For up to 0.25 s either side, they rise and fall at their velocity.
    double time;
    // For a callback: its heights are held within this distance of zero. Bodies farther above are not asked about.
    float reach;
    uint32_t reserved;
    // It and `context` must stay valid while any fluid has the surface, in a world or in a snapshot.
    KeelSurfaceCallback callback;
    void *context;
} KeelSurfaceDef;

// A body of water, air or any other fluid. The default is a boundless lake of fresh water, with its top at the origin.
typedef struct KeelFluidDef {
    uint32_t size;
    // How far its frame is turned about its y axis, which opposes gravity.
    float heading;
    // The origin of its frame, on its mean surface.
    KeelPosition position;
    // The region that it fills, in its frame, up to its surface: max.y has no effect. Corners may be infinite. A body
    // counts as inside when the centre of its bounds is.
    KeelAabb bounds;
    // In kg/m^3; 1.225 for air. Where fluids overlap, the denser takes the space.
    float density;
    // The dynamic viscosity, in Pa s; 1.8e-5 for air.
    float viscosity;
    // Its steady velocity, in world axes.
    KeelVec3 current;
    // Triangles with longer edges are split to follow the surface. 0 leaves it to the surface.
    float spacing;
    // In a world, a bit for each layer: it acts on a body that has a collider on one of them.
    uint64_t layers;
    // 0 for a level plane. keel_fluid_get gives KEEL_SAME for any other, whose handle may be destroyed meanwhile.
    KeelSurface surface;
} KeelFluidDef;

KeelStatus keel_surface_def_init(KeelSurfaceDef *def, uint32_t size);

// Makes a surface from a copy of the arrays. To upload a new grid, make another and give it to keel_fluid_set.
KeelStatus keel_surface_create(const KeelSurfaceDef *def, KeelSurface *surface);

// Frees the handle. Fluids that have the surface keep it.
KeelStatus keel_surface_destroy(KeelSurface surface);

KeelStatus keel_fluid_def_init(KeelFluidDef *def, uint32_t size);

// Adds a fluid, and wakes what it touches. Every body then floats by its own density. `fluid` may be null.
KeelStatus keel_fluid_create(KeelWorld world, const KeelFluidDef *def, KeelFluid *fluid);

// Removes a fluid. What was in it leaves it, and wakes.
KeelStatus keel_fluid_destroy(KeelWorld world, KeelFluid fluid);

// Reads a fluid's description.
KeelStatus keel_fluid_get(KeelWorld world, KeelFluid fluid, KeelFluidDef *def);

// Changes a fluid, and wakes what it touches. A new surface alone wakes only the bodies near it.
KeelStatus keel_fluid_set(KeelWorld world, KeelFluid fluid, const KeelFluidDef *def);

// Lists a KeelFluid for each fluid.
KeelStatus keel_world_get_fluids(KeelWorld world, const KeelBuffer *fluids, uint32_t *count);

// =====================================================================================================================
// How bodies float, in a world or without one.

// What stands for a body in the water. Every kind has the true volume and centroid.
typedef uint32_t KeelWaterDetail;

// The shape itself.
#define KEEL_WATER_EXACT 0
// A mesh of some 80 triangles.
#define KEEL_WATER_SIMPLIFIED 1
// A box, stretched to float as the shape does.
#define KEEL_WATER_BOX 2
// Eight points, one for each eighth of that box.
#define KEEL_WATER_PROBES 3
// No fluid acts on the body.
#define KEEL_BUOYANCY_DISABLED 1

// How one body floats. Each strength multiplies an effect: 1, the default, is its natural size, and 0 switches it off.
typedef struct KeelBuoyancyDef {
    uint32_t size;
    // KEEL_BUOYANCY_DISABLED or 0.
    uint32_t flags;
    // What it displaces, in its own frame, such as a boat's outer skin; a mesh may be unwelded, inside out or open.
    // 0 is the union of its colliders that are not triggers.
    // keel_body_get_buoyancy gives KEEL_SAME for any other.
    KeelShape shape;
    KeelWaterDetail detail;
    // The pressure on faces that move along their normals, and the loss to the waves that the body makes.
    float drag;
    // The pressure on faces that meet the flow at a slant, as a keel or a planing hull does.
    float lift;
    // The friction of the skin, from the fluid's viscosity.
    float friction;
    // A torque against spin, for what the faces do not stop.
    float angular_damping;
    // The blow on faces as they enter.
    float slamming;
    // The inertia of the fluid that moves with the body, and the push of a wave's acceleration.
    float added_mass;
    uint32_t reserved;
} KeelBuoyancyDef;

// How a body lay in the fluids during a step, and what they did to it. It is all zero for a dry body.
//
// The volume, its centre, the areas and the waterline are those in the densest fluid that it touches. The forces are
// those of all fluids, in world axes, and the torques are about the centre of mass.
typedef struct KeelImmersion {
    // Everything, added mass included: the steady force that gives the body its motion over the step.
    KeelVec3 force;
    KeelVec3 torque;
    // The centre of buoyancy.
    KeelPosition center;
    float volume;
    float wetted_area;
    // The area of the surface within the body, seen from above.
    float waterplane_area;
    // The length of that area's outline. Probes have none.
    float waterline_length;
    // The force of still pressure alone.
    KeelVec3 buoyancy;
    KeelVec3 buoyancy_torque;
    // How many samples from a KeelSurfaceCallback were not finite.
    uint32_t bad_samples;
    uint32_t reserved;
} KeelImmersion;

// A piece of a waterline. The pieces run counter-clockwise, seen from above, and come in no order.
typedef struct KeelWaterline {
    KeelPosition start;
    KeelPosition end;
} KeelWaterline;

typedef uint32_t KeelWaterEventKind;

// The body has begun to displace the fluid. Exactly one KEEL_WATER_EXIT follows.
#define KEEL_WATER_ENTER 0
// It no longer does, or one of the two has been destroyed or disabled.
#define KEEL_WATER_EXIT 1
// A KeelSurfaceCallback gave it a sample that was not finite.
#define KEEL_WATER_BAD_SAMPLE 2

typedef struct KeelWaterEvent {
    KeelWaterEventKind kind;
    // How fast the body was rising or falling through the fluid.
    float speed;
    KeelBody body;
    // The body's.
    uint64_t user_data;
    KeelFluid fluid;
    // The centre of the part that was first or last wet: where to put a splash.
    KeelPosition position;
} KeelWaterEvent;

// Water without a world: the step that the host is about to take.
typedef struct KeelWaterStep {
    uint32_t size;
    KeelBackend backend;
    // At the start of the step.
    double time;
    // The acceleration that the host gives every body. Buoyancy opposes it.
    KeelVec3 gravity;
    // With 0, the default, the result is the force at this instant.
    float dt;
    // Into how many steps of symplectic Euler the host cuts it, with the force held. Unity and PhysX take 1.
    uint32_t substeps;
    uint32_t reserved;
} KeelWaterStep;

// A body that the host moves. Velocities and forces are in world axes.
typedef struct KeelFloatingBody {
    // What it displaces, unless its KeelBuoyancyDef names a shape.
    KeelShape shape;
    KeelPosition position;
    KeelQuat rotation;
    // Of the centre of mass.
    KeelVec3 linear_velocity;
    KeelVec3 angular_velocity;
    float mass;
    // In the body's frame.
    KeelVec3 center_of_mass;
    // About the centre of mass, in the body's axes.
    KeelSym3 inertia;
    // All else that acts on it during the step, but gravity. Include the weight of what it carries.
    KeelVec3 force;
    KeelVec3 torque;
} KeelFloatingBody;

// The water over or under one point.
typedef struct KeelWaterSample {
    // Of the surface, above the fluid's position.
    float height;
    // Of the point below the surface; negative above it.
    float depth;
    KeelVec3 normal;
    // Of the water at the point, or at the surface if the point is above the mean level.
    KeelVec3 velocity;
} KeelWaterSample;

KeelStatus keel_buoyancy_def_init(KeelBuoyancyDef *def, uint32_t size);

// Reads how a body floats.
KeelStatus keel_body_get_buoyancy(KeelWorld world, KeelBody body, KeelBuoyancyDef *def);

// Changes how a body floats, and wakes it. Without this call it floats as the default says.
KeelStatus keel_body_set_buoyancy(KeelWorld world, KeelBody body, const KeelBuoyancyDef *def);

// Writes a KeelImmersion for each of `bodies` (KeelBody), from the last step in which it was awake.
// A kinematic body is awake only while it moves.
KeelStatus keel_body_get_immersions(KeelWorld world,
                                    const KeelArray *bodies,
                                    const KeelBuffer *immersions);

// Lists each KeelWaterline of a body as it lies now, for foam and spray.
KeelStatus keel_body_get_waterlines(KeelWorld world, KeelBody body, const KeelBuffer *pieces, uint32_t *count);

// Lists each KeelWaterEvent of the last step.
KeelStatus keel_world_get_water_events(KeelWorld world, const KeelBuffer *events, uint32_t *count);

KeelStatus keel_water_step_init(KeelWaterStep *step, uint32_t size);

// Without a world, writes a KeelImmersion for each of `bodies` (KeelFloatingBody) in `fluids` (KeelFluidDef).
//
// Its force and torque, held through the step, move the body as Keel's own world would: stably, whatever its density.
// `buoyancies` has a KeelBuoyancyDef for each body, or none for the default. Threads may share out the bodies.
KeelStatus keel_water_get_forces(const KeelWaterStep *step,
                                 const KeelArray *fluids,
                                 const KeelArray *bodies,
                                 const KeelArray *buoyancies,
                                 const KeelBuffer *results);

// Without a world, lists each KeelWaterline of the bodies in turn, at the step's start. The arrays are as above.
KeelStatus keel_water_get_waterlines(const KeelWaterStep *step,
                                     const KeelArray *fluids,
                                     const KeelArray *bodies,
                                     const KeelArray *buoyancies,
                                     const KeelBuffer *pieces,
                                     uint32_t *count);

// Without a world, writes a KeelWaterSample for each of `points` (KeelPosition) at the step's start.
//
// `bad_samples`, which may be null, counts the answers of a KeelSurfaceCallback that were not finite.
KeelStatus keel_water_sample(const KeelWaterStep *step,
                             const KeelFluidDef *fluid,
                             const KeelArray *points,
                             const KeelBuffer *samples,
                             uint32_t *bad_samples);

// keel_water_sample for a world's fluid as it is now: the heights that bodies float on.
KeelStatus keel_fluid_sample(KeelWorld world,
                             KeelFluid fluid,
                             const KeelArray *points,
                             const KeelBuffer *samples,
                             uint32_t *bad_samples);

// =====================================================================================================================
// Rollback: saving a world's state in memory, and going back to it.

// Holds one saved state of a world. It is not a stored format.
typedef uint64_t KeelSnapshot;

// Makes a snapshot that holds nothing yet.
KeelStatus keel_snapshot_create(KeelSnapshot *snapshot);

// Frees a snapshot, before or after its world, and the shapes that only it kept alive.
KeelStatus keel_snapshot_destroy(KeelSnapshot snapshot);

// Replaces what a snapshot holds with a world's state, reusing its memory. Shapes are shared, not copied.
// It only reads the world, so queries may run meanwhile.
KeelStatus keel_world_save(KeelWorld world, KeelSnapshot snapshot);

// Puts a world back in a state that was saved from it. The same calls then give the same results, bit for bit.
// Handles are rewound too: discard those made since the save, since they will be given out again.
// The filter shader and the contact modifier stay as they are now.
KeelStatus keel_world_restore(KeelWorld world, KeelSnapshot snapshot);

// =====================================================================================================================
// Worlds, parts of worlds, shapes and deltas as bytes, to keep or to send.

// Bytes in the stored format, which Keel holds until keel_bytes_destroy. Every later version of Keel reads them.
typedef uint64_t KeelBytes;

// Where a saved world's shapes are.
typedef uint32_t KeelShapeStorage;

// In its bytes.
#define KEEL_SHAPE_STORAGE_HELD 0
// With the host, who gives them to the world that loads it. It names each by keel_shape_get_hash.
#define KEEL_SHAPE_STORAGE_NAMED 1

// A hash of a shape's geometry.
typedef struct KeelShapeHash {
    uint64_t low;
    uint64_t high;
} KeelShapeHash;

// Gives the address and the number of the bytes. The address is valid until keel_bytes_destroy.
KeelStatus keel_bytes_get(KeelBytes bytes, const void **data, uint64_t *size);

KeelStatus keel_bytes_destroy(KeelBytes bytes);

// Writes a shape as it has been cooked.
KeelStatus keel_shape_to_bytes(KeelShape shape, KeelBytes *bytes);

// Reads what keel_shape_to_bytes wrote. Bytes from a newer version give KEEL_UNSUPPORTED, here and below.
KeelStatus keel_shape_create_from_bytes(const void *data, uint64_t size, KeelShape *shape);

// The hash by which saved bytes name a shape. It is the same on every platform, and after loading.
KeelStatus keel_shape_get_hash(KeelShape shape, KeelShapeHash *hash);

// Writes all of a world's state. A world that loads it goes on with the same hashes.
KeelStatus keel_world_to_bytes(KeelWorld world, KeelShapeStorage storage, KeelBytes *bytes);

// Replaces all of a world's state with what keel_world_to_bytes wrote. `shapes` has a KeelShape for each that the bytes
// name, and may be null.
//
// The world keeps its back end, threads, kind of broad phase, filter shader and contact modifier. Discard the handles that
// it had, and adopt those of the saved world.
KeelStatus keel_world_load(KeelWorld world,
                           const void *data,
                           uint64_t size,
                           const KeelArray *shapes);

// Turns handles of the saved world that this one has loaded into its own. Each is a uint64_t, of any kind of object.
// `handles` and `adopted` may be the same memory.
KeelStatus keel_world_adopt_handles(KeelWorld world, const KeelArray *handles, const KeelBuffer *adopted);

// Writes each KeelBody, with its colliders and buoyancy, and the joints, mechanisms, vehicles, characters and rigs that
// need no other body. Contacts and fluids are left out.
KeelStatus keel_world_part_to_bytes(KeelWorld world,
                                    const KeelArray *bodies,
                                    KeelShapeStorage storage,
                                    KeelBytes *bytes);

// Adds a copy of a part, or of the bodies of a whole saved world, with its origin at `pose`. It writes as many of the new
// KeelBody as fit, in the order in which they were listed, and how many there are. `shapes` is as for keel_world_load.
// `bodies` and `count` may be null.
KeelStatus keel_world_add_part(KeelWorld world,
                               const void *data,
                               uint64_t size,
                               const KeelArray *shapes,
                               const KeelPose *pose,
                               const KeelBuffer *bodies,
                               uint32_t *count);

// Writes what has changed from one snapshot to another, with the shapes that the first lacks.
KeelStatus keel_snapshot_delta(KeelSnapshot from, KeelSnapshot to, KeelBytes *bytes);

// Gives a world the state that a delta leads to, as keel_world_load would. `from` must hold the state that the delta was
// made from, but may be another world's, as a client's is.
KeelStatus keel_world_apply_delta(KeelWorld world,
                                  KeelSnapshot from,
                                  const void *data,
                                  uint64_t size);

// Names the first object and field in which two saved worlds differ, such as "body 12.def.state.pose.position.y", or
// writes "" if they are the same. The number is the low 24 bits of the object's handle.
//
// `text` (char) gets as much as fits, and a terminator; 256 are enough. `size` gets the bytes that all of it needs.
KeelStatus keel_first_difference(const void *a,
                                 uint64_t a_size,
                                 const void *b,
                                 uint64_t b_size,
                                 const KeelBuffer *text,
                                 uint32_t *size);

// =====================================================================================================================
// Debug drawing, counters, and answers in words.

// Colliders as triangles: grey if static, teal if kinematic, orange awake, blue asleep, magenta swept, green triggers.
#define KEEL_DRAW_SHAPES 1
// Each collider's box in the broad phase.
#define KEEL_DRAW_BOUNDS 2
// The boxes of the broad phase's tree nodes, coloured by depth.
#define KEEL_DRAW_TREE 4
// A line for each pair of colliders whose boxes overlap.
#define KEEL_DRAW_PAIRS 8
// Contact points, with their normals and impulses.
#define KEEL_DRAW_CONTACTS 16
// Joint frames and limits, mechanisms, and wheels.
#define KEEL_DRAW_JOINTS 32
// Each dynamic body's axes, at its centre of mass.
#define KEEL_DRAW_CENTERS_OF_MASS 64
// The surface of each fluid, as triangles.
#define KEEL_DRAW_WATER 128
// Waterlines and centres of buoyancy.
#define KEEL_DRAW_BUOYANCY 256
// Characters, with the normal of the ground under them, and the skeletons that powered rigs are driven toward.
#define KEEL_DRAW_CHARACTERS 512
// Recent ray and shape casts, with their hits; see keel_world_keep_casts.
#define KEEL_DRAW_CASTS 1024
// Colliders as lines, in the colours of KEEL_DRAW_SHAPES.
#define KEEL_DRAW_OUTLINES 2048
#define KEEL_DRAW_ALL 4095
// For keel_shape_draw_simplices.
#define KEEL_ALL_ROUNDS UINT32_MAX

// In sRGB. `a` is opacity.
typedef struct KeelColor {
    uint8_t r;
    uint8_t g;
    uint8_t b;
    uint8_t a;
} KeelColor;

typedef struct KeelLine {
    KeelVec3 a;
    KeelVec3 b;
    KeelColor color;
} KeelLine;

// Counter-clockwise from the front.
typedef struct KeelTriangle {
    KeelVec3 a;
    KeelVec3 b;
    KeelVec3 c;
    KeelColor color;
} KeelTriangle;

// What to draw, and where.
typedef struct KeelDrawDef {
    uint32_t size;
    // KEEL_DRAW_ bits. By default, the shapes.
    uint32_t layers;
    // Every point is given relative to this one. Put it near the camera.
    KeelPosition origin;
    // Relative to `origin`. What lies wholly outside is left out. By default, it holds everything.
    KeelAabb bounds;
} KeelDrawDef;

KeelStatus keel_draw_def_init(KeelDrawDef *def, uint32_t size);

// Fills `lines` (KeelLine) and `triangles` (KeelTriangle) with as much of a drawing as fits.
//
// The counts tell how many there are in all. `def` and either buffer may be null.
KeelStatus keel_world_draw(KeelWorld world,
                           const KeelDrawDef *def,
                           const KeelBuffer *lines,
                           const KeelBuffer *triangles,
                           uint32_t *line_count,
                           uint32_t *triangle_count);

// Has a world remember its last `count` casts for KEEL_DRAW_CASTS, which shows those since the step before last.
//
// With 0, the default, it keeps none. Casts take a lock while it keeps any. The limit is 1,048,576.
KeelStatus keel_world_keep_casts(KeelWorld world, uint32_t count);

// Fills `lines` (KeelLine) with GJK's simplex for two convex shapes: that of one round from 0, or KEEL_ALL_ROUNDS.
//
// The simplex lies in the Minkowski difference a - b of the shapes, less any rounding radius, so the search ends at
// its point nearest the origin. The first three lines are axes that mark the origin. `round_count` may be null.
KeelStatus keel_shape_draw_simplices(KeelShape shape_a,
                                     const KeelTransform *transform_a,
                                     KeelShape shape_b,
                                     const KeelTransform *transform_b,
                                     uint32_t round,
                                     const KeelBuffer *lines,
                                     uint32_t *line_count,
                                     uint32_t *round_count);

// What a world holds now, and what its last step did.
typedef struct KeelCounters {
    uint32_t size;
    // The sum of the stages that follow, in milliseconds on the clock.
    float step_ms;
    // Finding new pairs in the broad phase.
    float pairs_ms;
    // The narrow phase.
    float contacts_ms;
    float water_ms;
    float islands_ms;
    // Solving contacts and joints, and moving bodies.
    float solve_ms;
    // Continuous collision.
    float sweep_ms;
    // Moving bounds, and keeping the broad phase's trees in shape.
    float refit_ms;
    float events_ms;
    float sleep_ms;
    uint32_t bodies;
    // Dynamic and kinematic bodies that the next step will move.
    uint32_t awake_bodies;
    uint32_t colliders;
    // Pairs of colliders whose boxes overlap, asleep or awake.
    uint32_t pairs;
    // The manifolds that the last step solved.
    uint32_t contacts;
    // The awake islands of the last step.
    uint32_t islands;
    // The most substeps that any of them took, as a multiple of the usual number.
    uint32_t substep_multiple;
    // The most colours of constraints that the last step needed in any group of islands.
    uint32_t colors;
    // The share of the solver's lanes that held a constraint, or 0 if there was none.
    float lane_occupancy;
    // The bodies that the last step swept.
    uint32_t sweeps;
    uint32_t reserved;
    // Steps taken, other than those of 0 s.
    uint64_t steps;
    // In the world's large buffers. Shapes are shared, and not counted.
    uint64_t bytes;
} KeelCounters;

// Counts what the world holds. The cost follows the number of awake bodies.
KeelStatus keel_world_get_counters(KeelWorld world, KeelCounters *counters);

// Lists a collider's filter, trigger and sweep settings, one to a line, for people to read.
//
// `text` (char) gets as much UTF-8 as fits, and a terminator. `size` gets the bytes that all of it needs.
KeelStatus keel_collider_describe(KeelWorld world,
                                  KeelCollider collider,
                                  const KeelBuffer *text,
                                  uint32_t *size);

// Says in a sentence why two colliders do not collide, or that they do. The outputs are keel_collider_describe's.
KeelStatus keel_collider_explain_pair(KeelWorld world,
                                      KeelCollider a,
                                      KeelCollider b,
                                      const KeelBuffer *text,
                                      uint32_t *size);

// =====================================================================================================================
// Diagnosis: what will make a world explode, jitter or tunnel.

// What a KeelProblem is, and what its `value` and `limit` measure.
typedef uint32_t KeelProblemKind;

// Two colliders lie deep in each other. The depth.
#define KEEL_PROBLEM_DEEP_OVERLAP 0
// A joint's bodies are not where it holds them. The error, in metres or radians.
#define KEEL_PROBLEM_JOINT_OUT_OF_PLACE 1
// A joint has stayed out of place, since other joints or contacts keep it from closing. The same error.
#define KEEL_PROBLEM_JOINT_CONFLICT 2
// A body touches, or is jointed to, one that is lighter by more than the solver holds. The ratio.
#define KEEL_PROBLEM_MASS_RATIO 3
// A body moves too far in a step for its contacts, and is not swept. The distance.
#define KEEL_PROBLEM_FAST_AND_NOT_SWEPT 4
// A dynamic body's collider is thinner than the overlap that contacts allow. The thickness.
#define KEEL_PROBLEM_THIN_COLLIDER 5
// It is that small in every direction. The width.
#define KEEL_PROBLEM_TINY_COLLIDER 6
// An inertia does not fit the body's size, or any body. A radius of gyration, or a ratio of moments.
#define KEEL_PROBLEM_IMPLAUSIBLE_INERTIA 7
// A dynamic body's filters let it hit no collider in the world. It has no figures.
#define KEEL_PROBLEM_HITS_NOTHING 8

// Something that keel_world_diagnose found. Handles that do not apply are 0.
typedef struct KeelProblem {
    KeelProblemKind kind;
    // At least 1: how many times it is past its limit.
    float severity;
    float value;
    float limit;
    KeelBody bodies[2];
    KeelCollider colliders[2];
    KeelJoint joint;
} KeelProblem;

// Lists a KeelProblem for each thing that will make a world explode, jitter or tunnel, worst first. A healthy one has
// none. It may be called before the first step. It tests every pair that is near, so it is not for every frame.
//
// `advice` is a buffer of bytes. It gets terminated UTF-8 with a line for each problem that says what is wrong and what
// to do, in words that may change, and `advice_size` gets the bytes that all of it needs. Both may be null.
KeelStatus keel_world_diagnose(KeelWorld world,
                               const KeelBuffer *problems,
                               uint32_t *count,
                               const KeelBuffer *advice,
                               uint32_t *advice_size);

// =====================================================================================================================
// Recorders: they gather frames of a world, and save them as a web page that needs no network or server.

typedef uint64_t KeelRecorder;

// What a recorder keeps.
typedef struct KeelRecorderDef {
    uint32_t size;
    // KEEL_DRAW_ bits. By default: joints, water, buoyancy, characters and casts. Shapes are always kept, whole.
    uint32_t layers;
    // The origin of the scene. Put it near what happens.
    KeelPosition origin;
    // Relative to `origin`. The layers are cut to these. By default, they hold everything.
    KeelAabb bounds;
    // Where the camera starts, relative to `origin`. If it equals `target`, the camera frames the moving bodies.
    KeelVec3 eye;
    KeelVec3 target;
    // The greatest size of the file: from 64 KiB to 400 MiB, and 64 MiB by default.
    uint64_t max_bytes;
    // Null, or at most 1,024 bytes of UTF-8.
    const char *title;
} KeelRecorderDef;

KeelStatus keel_recorder_def_init(KeelRecorderDef *def, uint32_t size);

// Makes a recorder with no frames. `def` may be null.
KeelStatus keel_recorder_create(const KeelRecorderDef *def, KeelRecorder *recorder);

// Ends a recorder, without saving.
KeelStatus keel_recorder_destroy(KeelRecorder recorder);

// Adds a frame that shows the world as it is now.
//
// If that would pass `max_bytes`, recording stops for good with KEEL_LIMIT_EXCEEDED. The frames so far can still be
// saved, and the page says that it stopped.
KeelStatus keel_recorder_record(KeelRecorder recorder, KeelWorld world);

// Gives a body a name of at most 1,024 bytes of UTF-8, which the viewer shows as plain text.
KeelStatus keel_recorder_name_body(KeelRecorder recorder, KeelBody body, const char *name);

// Writes the page. On KEEL_IO_ERROR, a file that was at `path` is left whole. Recording can go on afterwards.
KeelStatus keel_recorder_save(KeelRecorder recorder, const char *path);

// =====================================================================================================================
// The batch kernels, which need no world.

// Vectors as three arrays of floats, which a kernel reads. Values must be finite and within 1e18.
typedef struct KeelColumns {
    const float *x;
    const float *y;
    const float *z;
} KeelColumns;

// Vectors as three arrays of floats, which a kernel writes. They must overlap no other array of the call.
typedef struct KeelColumnsOut {
    float *x;
    float *y;
    float *z;
} KeelColumnsOut;

// Shapes and their places. Each is a local box grown by a radius: a sphere has no half extents, a capsule has one, and
// any other shape gives its local bounds and no radius. Centres, half extents and radii that are null are zero.
typedef struct KeelPlacedShapes {
    KeelColumns center;
    KeelColumns half_extents;
    const float *radius;
    KeelColumns translation;
    // The x, y and z of each quaternion. Any length but zero is accepted.
    KeelColumns rotation;
    const float *rotation_w;
} KeelPlacedShapes;

// A kind of shape for keel_kernel_support, which says what the columns of its sizes hold. Others may be null.
typedef uint32_t KeelPrimitive;

// x is the radius.
#define KEEL_PRIMITIVE_SPHERE 0
// Along y. x is the radius, and y is half the height of the straight part.
#define KEEL_PRIMITIVE_CAPSULE 1
// x, y and z are the half extents.
#define KEEL_PRIMITIVE_BOX 2

// The indices of two boxes that overlap.
typedef struct KeelIndexPair {
    uint32_t low;
    uint32_t high;
} KeelIndexPair;

// The part of a solid that lies below a plane. A centre is zero if its volume or area is.
typedef struct KeelClipped {
    // Negative if the triangles face inward.
    float volume;
    KeelVec3 centroid;
    float wetted_area;
    float waterplane_area;
    KeelVec3 waterplane_center;
    // The integral of the outer product of r with itself over the waterplane, with r from its centre.
    KeelSym3 waterplane_moments;
} KeelClipped;

// Writes the bounds of `count` shapes, rounded outward.
KeelStatus keel_kernel_refit_shapes(KeelBackend backend,
                                    const KeelPlacedShapes *shapes,
                                    uint32_t count,
                                    const KeelColumnsOut *min,
                                    const KeelColumnsOut *max);

// Refits one level of an 8-wide tree: parent i becomes the union of children 8i to 8i + 7, or of as many as there are.
//
// There are (child_count + 7) / 8 parents. A child that is not in use has a min of +INFINITY and a max of -INFINITY.
KeelStatus keel_kernel_refit_nodes(KeelBackend backend,
                                   const KeelColumns *child_min,
                                   const KeelColumns *child_max,
                                   uint32_t child_count,
                                   const KeelColumnsOut *min,
                                   const KeelColumnsOut *max);

// Sorts `count` boxes, whose corners may be infinite, and finds the pairs that share a point. Any output may be null.
//
// `axis` is the one that parts the boxes best, and `order` (uint32_t) lists them by their low ends along it. `pairs`
// (KeelIndexPair) gets as many pairs as fit, and `pair_count` how many there are. With neither, the call only sorts.
KeelStatus keel_kernel_sweep(KeelBackend backend,
                             const KeelColumns *min,
                             const KeelColumns *max,
                             uint32_t count,
                             uint32_t *axis,
                             const KeelBuffer *order,
                             const KeelBuffer *pairs,
                             uint64_t *pair_count);

// Writes `count` support points: the point of a shape about the origin that lies farthest along a direction.
//
// `shape_count` and `direction_count` are each `count`, or 1 to use the same for all.
KeelStatus keel_kernel_support(KeelBackend backend,
                               KeelPrimitive kind,
                               const KeelColumns *sizes,
                               uint32_t shape_count,
                               const KeelColumns *directions,
                               uint32_t direction_count,
                               const KeelColumnsOut *points,
                               uint32_t count);

// For each of `count` directions, writes the index of the farthest vertex: the lowest on a tie.
//
// If `starts` is null, all the vertices are one hull. Otherwise it has count + 1 entries, and direction i has a hull
// of its own: the vertices from starts[i] up to starts[i + 1].
KeelStatus keel_kernel_support_hulls(KeelBackend backend,
                                     const KeelColumns *vertices,
                                     uint32_t vertex_count,
                                     const uint32_t *starts,
                                     const KeelColumns *directions,
                                     uint32_t count,
                                     uint32_t *indices);

// Measures a mesh below each of `planes` (KeelPlane), into `results` (KeelClipped).
//
// `corners` points to three KeelColumns: the first, second and third corner of `count` triangles, counter-clockwise
// from outside. The mesh must be closed below a plane, and may be open above it.
KeelStatus keel_kernel_clip(KeelBackend backend,
                            const KeelColumns *corners,
                            uint32_t count,
                            const KeelArray *planes,
                            const KeelBuffer *results);

#ifdef __cplusplus
}
#endif

#endif
