// What a mesh displaces in fresh water, and how it floats. Y is up.
//
//     hydrostatics MESH.obj --level Y
//     hydrostatics MESH.obj --density RHO [--heel DEG]
//
// The first measures the mesh as it stands, with the water at height Y. The second turns it DEG about z, lets it
// settle as a solid in still water at y = 0, and prints where its own origin and axes come to rest.
//
// This shows water without a world. For work, use `keel hydrostatics`, which has more formats, figures and checks.
#include "common/obj.h"
#include "common/rim.h"
#include "common/scene.h"

#define WATER_DENSITY 1000
#define PI 3.14159265358979323846
// In radians: the first turn, which tips it off a balance that is unstable, the longest, and the last.
#define FIRST_TURN 2e-3
#define LONGEST_TURN 0.03
#define LAST_TURN 1e-6
enum { MAX_TRIES = 1000 };
enum { ABOUT_X, ABOUT_Z };
static const KeelQuat UNTURNED = {0, 0, 0, 1};
static const KeelPosition UP = {0, 1, 0};

// NAN where an option was not given.
typedef struct {
    const char* path;
    double level, density, heel;
} Options;

// A mesh moved so that the centre of its bounds is the origin, which keeps its digits however far out it was drawn.
typedef struct {
    KeelShape shape;
    KeelPosition offset;
    double radius;
} Hull;

// A hull that must displace `volume`, with the water at `level`.
typedef struct {
    KeelPosition centroid;
    double volume, level;
    KeelQuat rotation;
} Afloat;

static void refuse(const char* argument, const char* why) {
    fprintf(stderr, "hydrostatics: %s %s\n", argument, why);
    fputs("usage: hydrostatics MESH.obj --level Y\n       hydrostatics MESH.obj --density RHO [--heel DEG]\n", stderr);
    fputs("See also: keel hydrostatics --help\n", stderr);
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

static Hull load_hull(const char* path) {
    ObjMesh mesh;
    if (!obj_load(path, &mesh)) {
        fprintf(stderr, "hydrostatics: %s: %s\n", path, mesh.error);
        exit(1);
    }
    Hull hull = {.offset = obj_middle(&mesh)};
    obj_set_origin(&mesh, hull.offset);
    KeelMeshDef def = obj_mesh_def(&mesh);
    KeelShapeInfo info = {.size = sizeof info};
    must(keel_shape_create_mesh(&def, &hull.shape));
    must(keel_shape_get_info(hull.shape, &info));
    obj_free(&mesh);
    hull.radius = hypot(info.bounds.max.x, hypot(info.bounds.max.y, info.bounds.max.z));
    return hull;
}

// Keel puts a lid on each hole, which suits a game's boat. Figures for a hull that would fill are wrong, though.
static int is_watertight(const Hull* hull, KeelPosition up, double level) {
    if (lowest_rim(hull->shape, up, hull->radius) >= level - 1e-5 * hull->radius) return 1;
    fputs("hydrostatics: the mesh is open below the water, and these figures are with a lid on each hole\n", stderr);
    return 0;
}

// With the middle of the hull at the origin.
static KeelImmersion measure(const Hull* hull, KeelQuat rotation, double level) {
    KeelWaterStep step;
    KeelFluidDef water;
    KeelImmersion wet;
    must(keel_water_step_init(&step, sizeof step));
    must(keel_fluid_def_init(&water, sizeof water));
    water.position.y = fmax(-2 * hull->radius, fmin(level, 2 * hull->radius));
    KeelFloatingBody body = {.shape = hull->shape, .rotation = rotation, .mass = 1, .inertia = {1, 1, 1, 0, 0, 0}};
    must(keel_water_get_forces(&step, KEEL_ARRAY(&water, 1), KEEL_ARRAY(&body, 1), NULL, KEEL_BUFFER(&wet, 1)));
    return wet;
}

static int print_hydrostatics(const Hull* hull, double level) {
    KeelImmersion wet = measure(hull, UNTURNED, level - hull->offset.y);
    KeelPosition offset = wet.volume > 0 ? hull->offset : (KeelPosition){0, 0, 0};
    printf("volume %.7g\n", wet.volume);
    printf("centre %.10g %.10g %.10g\n", wet.center.x + offset.x, wet.center.y + offset.y, wet.center.z + offset.z);
    printf("waterplane %.7g\nwetted %.7g\n", wet.waterplane_area, wet.wetted_area);
    return is_watertight(hull, UP, level - hull->offset.y);
}

static KeelPosition rotated(KeelQuat q, KeelPosition v) {
    double x = 2.0 * q.y * v.z - 2.0 * q.z * v.y, y = 2.0 * q.z * v.x - 2.0 * q.x * v.z;
    double z = 2.0 * q.x * v.y - 2.0 * q.y * v.x;
    return (KeelPosition){v.x + q.w * x + q.y * z - q.z * y,
                          v.y + q.w * y + q.z * x - q.x * z,
                          v.z + q.w * z + q.x * y - q.y * x};
}

static KeelQuat turned(KeelQuat q, int axis, double angle) {
    double length = hypot(hypot(q.x, q.y), hypot(q.z, q.w)), s = sin(angle / 2) / length, c = cos(angle / 2) / length;
    double x = axis == ABOUT_X ? s : 0, z = s - x;
    return (KeelQuat){(float)(c * q.x + x * q.w - z * q.y), (float)(c * q.y + z * q.x - x * q.z),
                      (float)(c * q.z + z * q.w + x * q.y), (float)(c * q.w - x * q.x - z * q.z)};
}

// Newton's method on the level, halving where that would leave the range.
static KeelImmersion sink(const Hull* hull, Afloat* afloat) {
    for (double low = -hull->radius, high = hull->radius;;) {
        KeelImmersion wet = measure(hull, afloat->rotation, afloat->level);
        double excess = wet.volume - afloat->volume, next = afloat->level - excess / wet.waterplane_area;
        if (fabs(excess) <= 1e-6 * afloat->volume || high - low < 1e-7 * hull->radius) return wet;
        *(excess > 0 ? &high : &low) = afloat->level;
        afloat->level = low < next && next < high ? next : (low + high) / 2;
    }
}

// Turns it as buoyancy would, by less each time the way changes. Before each turn about z it settles about x.
static int settle(const Hull* hull, Afloat* afloat, int axis) {
    double turn = FIRST_TURN;
    for (int tries = 0; tries < MAX_TRIES; tries++) {
        if (axis == ABOUT_Z && !settle(hull, afloat, ABOUT_X)) return 0;
        if (fabs(turn) < LAST_TURN) return 1;
        KeelPosition lift = sink(hull, afloat).center, weight = rotated(afloat->rotation, afloat->centroid);
        double arm = axis == ABOUT_X ? weight.z - lift.z : lift.x - weight.x;
        turn = arm * turn > 0 ? copysign(fmin(1.2 * fabs(turn), LONGEST_TURN), turn) : -turn / 2;
        afloat->rotation = turned(afloat->rotation, axis, turn);
    }
    return 0;
}

static int print_rest(const Hull* hull, double density, double heel) {
    KeelImmersion whole = measure(hull, UNTURNED, INFINITY);
    KeelQuat start = turned(UNTURNED, ABOUT_Z, heel * PI / 180);
    Afloat afloat = {whole.center, whole.volume * density / WATER_DENSITY, 0, start};
    // As dense as the water, it rests any way up.
    int rests = density == WATER_DENSITY || settle(hull, &afloat, ABOUT_Z);
    KeelImmersion wet = sink(hull, &afloat);

    // Its centroid has moved only up or down.
    KeelQuat q = afloat.rotation;
    KeelPosition centroid = vector_sum(hull->offset, whole.center, 1);
    KeelPosition from = rotated(start, centroid), to = rotated(q, centroid);
    printf("position %.10g %.10g %.10g\n", from.x - to.x, -afloat.level - rotated(q, hull->offset).y, from.z - to.z);
    printf("rotation %.9g %.9g %.9g %.9g\nvolume %.7g\n", q.x, q.y, q.z, q.w, wet.volume);
    if (!rests) fputs("hydrostatics: no rest was found\n", stderr);
    return is_watertight(hull, rotated((KeelQuat){-q.x, -q.y, -q.z, q.w}, UP), afloat.level) && rests;
}

int main(int count, char** arguments) {
    Options options = read_options(count, arguments);
    Hull hull = load_hull(options.path);
    int is_done = isnan(options.density) ? print_hydrostatics(&hull, options.level)
                                         : print_rest(&hull, options.density, isnan(options.heel) ? 0 : options.heel);
    must(keel_shape_destroy(hull.shape));
    return !is_done;
}
