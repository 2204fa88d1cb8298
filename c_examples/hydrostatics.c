// What a mesh displaces in fresh water, and how it floats. Y is up. With --level it is measured as it stands, with the
// water at height Y. With --density it is turned DEG about z, and settles as a solid in still water at y = 0.
//
// This shows water with no world. For work, use `keel hydrostatics`, which has more formats, figures and checks.
#include "common/tool.h"

#define USAGE \
    "usage: hydrostatics MESH.obj (--level Y | --density RHO [--heel DEG])\nSee also: keel hydrostatics --help\n"
#define WATER_DENSITY 1000
#define DEGREE (3.14159265358979323846 / 180)
// In radians: the first turn, which tips it off a balance that is unstable, the longest, and the last.
#define FIRST_TURN 2e-3
#define LONGEST_TURN 0.03
#define LAST_TURN 1e-6
enum { ABOUT_X, ABOUT_Z, MAX_TURNS = 1000 };

// It turns about its own origin, and the water is at `level` above that.
typedef struct {
    KeelShape shape;
    KeelQuat rotation;
    double radius, level;
} Hull;

static KeelPosition rotated(KeelQuat q, KeelPosition v) {
    double x = 2 * (q.y * v.z - q.z * v.y), y = 2 * (q.z * v.x - q.x * v.z), z = 2 * (q.x * v.y - q.y * v.x);
    return (KeelPosition){v.x + q.w * x + q.y * z - q.z * y, v.y + q.w * y + q.z * x - q.x * z,
                          v.z + q.w * z + q.x * y - q.y * x};
}

static KeelQuat turned(KeelQuat q, int axis, double angle) {
    double length = hypot(hypot(q.x, q.y), hypot(q.z, q.w)), s = sin(angle / 2) / length, c = cos(angle / 2) / length;
    double x = axis == ABOUT_X ? s : 0, z = s - x;
    return (KeelQuat){(float)(c * q.x + x * q.w - z * q.y), (float)(c * q.y + z * q.x - x * q.z),
                      (float)(c * q.z + z * q.w + x * q.y), (float)(c * q.w - x * q.x - z * q.z)};
}

static KeelImmersion measure(const Hull* hull, double level) {
    KeelWaterStep step;
    KeelFluidDef water;
    KeelImmersion wet;
    must(keel_water_step_init(&step, sizeof step));
    must(keel_fluid_def_init(&water, sizeof water));
    water.position.y = fmax(-2 * hull->radius, fmin(level, 2 * hull->radius));
    KeelFloatingBody body = {.shape = hull->shape, .rotation = hull->rotation, .mass = 1, .inertia = {1, 1, 1, 0, 0, 0}};
    must(keel_water_get_forces(&step, KEEL_ARRAY(&water, 1), KEEL_ARRAY(&body, 1), NULL, KEEL_BUFFER(&wet, 1)));
    return wet;
}

// Finds the level at which it displaces `volume`: by Newton's method, halving where that would leave the range.
static KeelImmersion sink(Hull* hull, double volume) {
    for (double low = -hull->radius, high = hull->radius;;) {
        KeelImmersion wet = measure(hull, hull->level);
        double excess = wet.volume - volume, next = hull->level - excess / wet.waterplane_area;
        if (fabs(excess) <= 1e-6 * volume || high - low < 1e-7 * hull->radius) return wet;
        *(excess > 0 ? &high : &low) = hull->level;
        hull->level = low < next && next < high ? next : (low + high) / 2;
    }
}

// Turns it as buoyancy would, by less each time the way changes. Before each turn about z it settles about x.
static int settle(Hull* hull, KeelPosition centroid, double volume, int axis) {
    double turn = FIRST_TURN;
    for (int turns = 0; turns < MAX_TURNS && (axis == ABOUT_X || settle(hull, centroid, volume, ABOUT_X)); turns++) {
        if (fabs(turn) < LAST_TURN) return 1;
        KeelPosition lift = sink(hull, volume).center, weight = rotated(hull->rotation, centroid);
        double arm = axis == ABOUT_X ? weight.z - lift.z : lift.x - weight.x;
        turn = arm * turn > 0 ? copysign(fmin(1.2 * fabs(turn), LONGEST_TURN), turn) : -turn / 2;
        hull->rotation = turned(hull->rotation, axis, turn);
    }
    return 0;
}

// Prints where the file's own origin and axes come to rest. Returns whether they do.
static int print_rest(Hull* hull, KeelPosition middle, double density, double heel) {
    KeelImmersion whole = measure(hull, INFINITY);
    KeelPosition centroid = {middle.x + whole.center.x, middle.y + whole.center.y, middle.z + whole.center.z};
    hull->rotation = turned(hull->rotation, ABOUT_Z, heel * DEGREE);
    KeelPosition start = rotated(hull->rotation, centroid);
    double volume = whole.volume * density / WATER_DENSITY;
    // As dense as the water, it rests any way up.
    int rests = density == WATER_DENSITY || settle(hull, whole.center, volume, ABOUT_Z);
    KeelImmersion wet = sink(hull, volume);
    KeelQuat q = hull->rotation;
    KeelPosition end = rotated(q, centroid);
    printf("position %.10g %.10g %.10g\n", start.x - end.x, -hull->level - rotated(q, middle).y, start.z - end.z);
    printf("rotation %.9g %.9g %.9g %.9g\nvolume %.7g\n", q.x, q.y, q.z, q.w, wet.volume);
    if (!rests) fputs("no rest was found\n", stderr);
    return rests;
}

static void print_immersion(KeelImmersion wet, KeelPosition middle) {
    KeelPosition at = wet.volume > 0 ? middle : (KeelPosition){0, 0, 0};
    printf("volume %.7g\n", wet.volume);
    printf("centre %.10g %.10g %.10g\n", wet.center.x + at.x, wet.center.y + at.y, wet.center.z + at.z);
    printf("waterplane %.7g\nwetted %.7g\n", wet.waterplane_area, wet.wetted_area);
}

// Keel puts a lid on each hole, which suits a game's boat. Figures for a hull that would fill are wrong, though.
static int is_watertight(const Hull* hull) {
    uint32_t count, wet = 0;
    must(keel_shape_find_open_edges(hull->shape, NULL, &count));
    KeelVec3(*edges)[2] = calloc((size_t)count + 1, sizeof *edges);
    must(keel_shape_find_open_edges(hull->shape, KEEL_BUFFER(edges, count + 1), &count));
    for (uint32_t i = 0; i < 2 * count; i++) {
        KeelVec3 end = edges[i / 2][i % 2];
        wet += rotated(hull->rotation, (KeelPosition){end.x, end.y, end.z}).y < hull->level - 1e-5 * hull->radius;
    }
    free(edges);
    if (wet) fputs("the mesh is open below the water, and these figures are with a lid on each hole\n", stderr);
    return !wet;
}

int main(int count, char** arguments) {
    (void)count;
    double level = NAN, density = NAN, heel = NAN;
    const Flag flags[] = {{"--level", &level}, {"--density", &density}, {"--heel", &heel}, {NULL, NULL}};
    const char* path = read_arguments(arguments, flags, USAGE);
    if (!isnan(level) == !isnan(density)) refuse("--level or --density", "is needed, but not both", USAGE);
    if (!isnan(heel) && isnan(density)) refuse("--heel", "needs --density", USAGE);
    if (density <= 0) refuse("--density", "must be positive", USAGE);
    if (density > WATER_DENSITY) refuse("--density", "is above the water's 1000, so it sinks for ever", USAGE);

    KeelPosition middle;
    KeelShapeInfo info = {.size = sizeof info};
    Hull hull = {.shape = load_mesh(path, 0, &middle), .rotation = {0, 0, 0, 1}};
    must(keel_shape_get_info(hull.shape, &info));
    hull.radius = hypot(info.bounds.max.x, hypot(info.bounds.max.y, info.bounds.max.z));
    hull.level = isnan(level) ? 0 : level - middle.y;
    if (!isnan(level)) print_immersion(measure(&hull, hull.level), middle);
    int is_right = (!isnan(level) || print_rest(&hull, middle, density, isnan(heel) ? 0 : heel)) && is_watertight(&hull);
    must(keel_shape_destroy(hull.shape));
    return !is_right;
}
