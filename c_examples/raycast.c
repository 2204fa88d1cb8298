// raycast MESH.obj [--radius R]
//
// Reads lines "ox oy oz dx dy dz" from standard input, and casts each as a ray, or as a sphere of radius R, against
// both sides of the mesh. Prints a line for each: "miss", or the distance, the point, the normal and the triangle.
// Blank lines are passed over. At a bad line it answers those before it, names the line, and fails.
//
// This shows a batch of queries. For work, use `keel raycast`, which reads more formats and kinds of table.
#include "common/obj.h"
#include "common/scene.h"

#define BAD_LINE "expected six numbers, ox oy oz dx dy dz; keel raycast reads other kinds of table"
enum { BATCH = 1024, LINE_BYTES = 4096 };

static KeelQuery queries[BATCH];
static unsigned long line_numbers[BATCH];

// Returns zero if Keel refused one of them.
static int answer(KeelWorld world, uint32_t count) {
    static KeelHit hits[BATCH];
    static KeelQueryResult results[BATCH];
    must(keel_world_query_batch(world, KEEL_ARRAY(queries, count), NULL, KEEL_BUFFER(hits, count),
                                KEEL_BUFFER(results, count)));
    for (uint32_t i = 0; i < count; i++) {
        const KeelHit* hit = &hits[i];
        if (results[i].status != KEEL_OK) {
            // Asked alone, it gives the cause without its place in the batch.
            keel_world_query(world, &queries[i], NULL, NULL, &results[i].count);
            fprintf(stderr, "line %lu: %s\n", line_numbers[i], keel_last_error());
            return 0;
        }
        if (results[i].count == 0) {
            puts("miss");
        } else {
            printf("%.9g %.12g %.12g %.12g %.7g %.7g %.7g %u\n", hit->distance, hit->point.x, hit->point.y,
                   hit->point.z, hit->normal.x, hit->normal.y, hit->normal.z, (unsigned)hit->triangle);
        }
    }
    return 1;
}

static int is_blank(const char* text) { return text[strspn(text, " \t\r\n")] == 0; }

static int parse_ray(const char* text, KeelQuery* query) {
    double v[6];
    for (int i = 0; i < 6; i++) {
        char* rest;
        v[i] = strtod(text, &rest);
        if (rest == text || !strchr(" \t\r\n", *rest)) return 0;
        text = rest;
    }
    // A direction may have any length, even one that no float holds.
    int exponent = 0;
    double longest = fmax(fabs(v[3]), fmax(fabs(v[4]), fabs(v[5])));
    if (isfinite(longest)) frexp(longest, &exponent);
    for (int i = 3; i < 6; i++) v[i] = ldexp(v[i], -exponent);
    query->position = (KeelPosition){v[0], v[1], v[2]};
    query->direction = (KeelVec3){(float)v[3], (float)v[4], (float)v[5]};
    return is_blank(text);
}

static int cast_lines(KeelWorld world, float radius) {
    char text[LINE_BYTES];
    uint32_t count = 0;
    for (unsigned long line = 1; fgets(text, sizeof text, stdin); line++) {
        int is_whole = strchr(text, '\n') || feof(stdin);
        if (is_whole && is_blank(text)) continue;
        must(keel_query_init(&queries[count], sizeof *queries));
        queries[count].radius = radius;
        line_numbers[count] = line;
        if (!is_whole || !parse_ray(text, &queries[count])) {
            if (answer(world, count)) fprintf(stderr, "line %lu: %s\n", line, BAD_LINE);
            return 0;
        }
        if (++count < BATCH) continue;
        if (!answer(world, count)) return 0;
        count = 0;
    }
    return answer(world, count);
}

// The shape is cooked about a point near it, and its body is put there.
static KeelWorld load_world(const char* path) {
    ObjMesh mesh;
    if (!obj_load(path, &mesh)) {
        fprintf(stderr, "%s: %s\n", path, mesh.error);
        exit(1);
    }
    KeelPosition middle = obj_middle(&mesh), origin = {round(middle.x), round(middle.y), round(middle.z)};
    obj_set_origin(&mesh, origin);
    KeelMeshDef def = obj_mesh_def(&mesh);
    KeelShape shape;
    def.flags = KEEL_MESH_TWO_SIDED;
    must(keel_shape_create_mesh(&def, &shape));
    obj_free(&mesh);
    KeelWorld world = make_world(0);
    add_body(world, body_at(KEEL_BODY_STATIC, origin.x, origin.y, origin.z), collider_of(shape));
    must(keel_shape_destroy(shape));
    return world;
}

static int usage(void) {
    fputs("usage: raycast MESH.obj [--radius R] < RAYS\n", stderr);
    fputs("R is from 0 to 1e6, and a ray is \"ox oy oz dx dy dz\". See also: keel raycast --help\n", stderr);
    return 2;
}

int main(int argc, char** argv) {
    const char* path = NULL;
    double radius = 0;
    for (int i = 1; i < argc; i++) {
        if (!strcmp(argv[i], "--radius") && i + 1 < argc) {
            char* rest;
            radius = strtod(argv[++i], &rest);
            if (rest == argv[i] || *rest || !(radius >= 0 && radius <= 1e6)) return usage();
        } else if (path || argv[i][0] == '-') {
            return usage();
        } else {
            path = argv[i];
        }
    }
    if (!path) return usage();

    KeelWorld world = load_world(path);
    int succeeded = cast_lines(world, (float)radius);
    must(keel_world_destroy(world));
    return succeeded && fflush(stdout) == 0 ? 0 : 1;
}
