// What a mesh displaces in fresh water, and how it floats. Y is up.
//
//     hydrostatics MESH.obj --level Y
//     hydrostatics MESH.obj --density RHO [--heel DEG]
//
// The first measures the mesh as it stands, with the water at height Y. The second turns it DEG about z, releases it as
// a solid with its centroid on still water at y = 0, and prints where its own origin and axes come to rest.
#include "common/obj.h"
#include "common/scene.h"

#define WATER_DENSITY 1000
#define PI 3.14159265358979323846
// The body is at rest while no point moves faster than this share of the root of gravity times its radius.
#define REST_SPEED 1e-5
enum { MAX_STEPS = 200000 };

// NAN where an option was not given.
typedef struct {
    const char* path;
    double level, density, heel;
} Options;

// A mesh moved so that the centre of its bounds is the origin, which keeps its digits however far out it was drawn.
typedef struct {
    KeelShape shape;
    KeelVec3 offset;
    KeelShapeInfo info;
    double radius;
} Hull;

static void refuse(const char* argument, const char* why) {
    fprintf(stderr, "hydrostatics: %s %s\n", argument, why);
    fputs("usage: hydrostatics MESH.obj --level Y\n       hydrostatics MESH.obj --density RHO [--heel DEG]\n", stderr);
    exit(2);
}

static Options read_options(int count, char** arguments) {
    Options options = {NULL, NAN, NAN, NAN};
    for (int i = 1; i < count; i++) {
        const char* name = arguments[i];
        double* value = !strcmp(name, "--level")     ? &options.level
                        : !strcmp(name, "--density") ? &options.density
                        : !strcmp(name, "--heel")    ? &options.heel
                                                     : NULL;
        if (!value && (options.path || name[0] == '-')) refuse(name, "is not an option");
        if (!value) {
            options.path = name;
            continue;
        }
        char* end = NULL;
        if (++i < count) *value = strtod(arguments[i], &end);
        if (!end || end == arguments[i] || *end || !isfinite(*value)) refuse(name, "needs a finite number");
    }
    if (!options.path) refuse("MESH.obj", "is missing");
    if (!isnan(options.level) == !isnan(options.density)) refuse("--level or --density", "is needed, but not both");
    if (!isnan(options.heel) && isnan(options.density)) refuse("--heel", "needs --density");
    if (options.density <= 0) refuse("--density", "must be positive");
    if (options.density > WATER_DENSITY) refuse("--density", "is above the water's 1000, so it sinks for ever");
    return options;
}

static KeelVec3 middle_of(const ObjMesh* mesh) {
    KeelVec3 low = {INFINITY, INFINITY, INFINITY}, high = {-INFINITY, -INFINITY, -INFINITY};
    for (size_t i = 0; i < 3 * (size_t)mesh->triangle_count; i++) {
        KeelVec3 v = mesh->vertices[mesh->indices[i]];
        low = (KeelVec3){fminf(low.x, v.x), fminf(low.y, v.y), fminf(low.z, v.z)};
        high = (KeelVec3){fmaxf(high.x, v.x), fmaxf(high.y, v.y), fmaxf(high.z, v.z)};
    }
    return (KeelVec3){(low.x + high.x) / 2, (low.y + high.y) / 2, (low.z + high.z) / 2};
}

static Hull load_hull(const char* path) {
    ObjMesh mesh;
    if (!obj_load(path, &mesh)) {
        fprintf(stderr, "hydrostatics: %s: %s\n", path, mesh.error);
        exit(1);
    }
    Hull hull = {.offset = middle_of(&mesh), .info = {.size = sizeof hull.info}};
    for (KeelVec3* v = mesh.vertices; v < mesh.vertices + mesh.vertex_count; v++) {
        *v = (KeelVec3){v->x - hull.offset.x, v->y - hull.offset.y, v->z - hull.offset.z};
    }
    KeelMeshDef def;
    must(keel_mesh_def_init(&def, sizeof def));
    def.vertices = *KEEL_ARRAY(mesh.vertices, mesh.vertex_count);
    def.triangles = *KEEL_ARRAY((uint32_t(*)[3])mesh.indices, mesh.triangle_count);
    must(keel_shape_create_mesh(&def, &hull.shape));
    must(keel_shape_get_info(hull.shape, &hull.info));
    obj_free(&mesh);
    KeelVec3 half = hull.info.bounds.max;
    hull.radius = sqrt((double)half.x * half.x + (double)half.y * half.y + (double)half.z * half.z);
    return hull;
}

// With the hull unturned at the origin. No world is needed.
static KeelImmersion measure(const Hull* hull, double level) {
    KeelWaterStep step;
    KeelFluidDef water;
    KeelImmersion wet;
    must(keel_water_step_init(&step, sizeof step));
    must(keel_fluid_def_init(&water, sizeof water));
    water.position.y = fmax(-2 * hull->radius, fmin(level, 2 * hull->radius));
    KeelFloatingBody body = {.shape = hull->shape, .rotation = {0, 0, 0, 1}, .mass = 1, .inertia = {1, 1, 1, 0, 0, 0}};
    must(keel_water_get_forces(&step, KEEL_ARRAY(&water, 1), KEEL_ARRAY(&body, 1), NULL, KEEL_BUFFER(&wet, 1)));
    return wet;
}

static void print_hydrostatics(const Hull* hull, double level) {
    KeelImmersion wet = measure(hull, level - hull->offset.y);
    KeelVec3 offset = wet.volume > 0 ? hull->offset : (KeelVec3){0, 0, 0};
    printf("volume %.7g\n", wet.volume);
    printf("centre %.9g %.9g %.9g\n", wet.center.x + offset.x, wet.center.y + offset.y, wet.center.z + offset.z);
    printf("waterplane %.7g\nwetted %.7g\n", wet.waterplane_area, wet.wetted_area);
}

static KeelPosition rotated(KeelQuat q, KeelVec3 v) {
    double x = 2.0 * q.y * v.z - 2.0 * q.z * v.y, y = 2.0 * q.z * v.x - 2.0 * q.x * v.z;
    double z = 2.0 * q.x * v.y - 2.0 * q.y * v.x;
    return (KeelPosition){v.x + q.w * x + q.y * z - q.z * y,
                          v.y + q.w * y + q.z * x - q.x * z,
                          v.z + q.w * z + q.x * y - q.y * x};
}

// An open mesh has no inertia of its own, and takes that of its bounds. Where it rests does not depend on that.
static KeelSym3 inertia_of(const Hull* hull, float mass) {
    if (hull->info.volume > 0) {
        KeelSym3 i = hull->info.inertia;
        float k = mass / hull->info.volume;
        return (KeelSym3){k * i.xx, k * i.yy, k * i.zz, k * i.xy, k * i.xz, k * i.yz};
    }
    KeelVec3 h = hull->info.bounds.max;
    float x = mass * h.x * h.x / 3, y = mass * h.y * h.y / 3, z = mass * h.z * h.z / 3;
    return (KeelSym3){y + z, z + x, x + y, 0, 0, 0};
}

static KeelBody release(KeelWorld world, const Hull* hull, double density, double heel) {
    KeelImmersion whole = measure(hull, INFINITY);
    KeelBodyDef def = body_at(KEEL_BODY_DYNAMIC, 0, 0, 0);
    def.flags = KEEL_BODY_OWN_MASS | KEEL_BODY_OWN_CENTER | KEEL_BODY_OWN_INERTIA | KEEL_BODY_NEVER_SLEEPS;
    def.mass = (float)density * whole.volume;
    def.center_of_mass = (KeelVec3){(float)whole.center.x, (float)whole.center.y, (float)whole.center.z};
    def.inertia = inertia_of(hull, def.mass);
    def.rotation = (KeelQuat){0, 0, (float)sin(heel * PI / 360), (float)cos(heel * PI / 360)};
    def.position = rotated(def.rotation, hull->offset);
    def.position.y = -rotated(def.rotation, def.center_of_mass).y;
    KeelBody body;
    KeelBuoyancyDef buoyancy;
    must(keel_body_create(world, &def, &body));
    must(keel_buoyancy_def_init(&buoyancy, sizeof buoyancy));
    buoyancy.shape = hull->shape;
    must(keel_body_set_buoyancy(world, body, &buoyancy));
    return body;
}

// Time runs in units of the root of radius over gravity, so a toy takes as many steps as a tanker. Drift and yaw change
// nothing, and are not waited for.
static int settle(KeelWorld world, KeelBody body, double radius) {
    enum { STEPS_PER_UNIT = 12, QUIET_STEPS = 40 * STEPS_PER_UNIT };
    double unit = sqrt(radius / 9.81);
    for (int step = 0, quiet = 0; step < MAX_STEPS; step++) {
        must(keel_world_step(world, (float)fmin(unit / STEPS_PER_UNIT, 1)));
        KeelBodyState state = state_of(world, body);
        KeelVec3 spin = state.angular_velocity;
        double speed = fabs(state.linear_velocity.y) / radius + hypot(spin.x, spin.z);
        quiet = speed * unit < REST_SPEED ? quiet + 1 : 0;
        if (quiet == QUIET_STEPS) return 1;
    }
    return 0;
}

static int print_rest(const Hull* hull, double density, double heel) {
    KeelWorld world = make_world(1);
    KeelFluidDef water;
    must(keel_fluid_def_init(&water, sizeof water));
    must(keel_fluid_create(world, &water, NULL));
    KeelBody body = release(world, hull, density, heel);
    int rests = settle(world, body, hull->radius);

    KeelBodyState state = state_of(world, body);
    KeelPosition p = state.position, offset = rotated(state.rotation, hull->offset);
    KeelImmersion wet;
    must(keel_body_get_immersions(world, KEEL_ARRAY(&body, 1), KEEL_BUFFER(&wet, 1)));
    printf("position %.9g %.9g %.9g\n", p.x - offset.x, p.y - offset.y, p.z - offset.z);
    printf("rotation %.9g %.9g %.9g %.9g\n", state.rotation.x, state.rotation.y, state.rotation.z, state.rotation.w);
    printf("volume %.7g\n", wet.volume);
    if (!rests) fprintf(stderr, "hydrostatics: the body is still moving after %d steps\n", MAX_STEPS);
    must(keel_world_destroy(world));
    return rests;
}

int main(int count, char** arguments) {
    Options options = read_options(count, arguments);
    Hull hull = load_hull(options.path);
    int is_done = 1;
    if (isnan(options.density)) {
        print_hydrostatics(&hull, options.level);
    } else {
        is_done = print_rest(&hull, options.density, isnan(options.heel) ? 0 : options.heel);
    }
    must(keel_shape_destroy(hull.shape));
    return !is_done;
}
