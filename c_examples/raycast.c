// Reads lines "ox oy oz dx dy dz" from standard input, and casts each as a ray, or as a sphere of radius R, against
// both sides of a mesh. Prints a line for each: "miss", or the distance, the point, the normal and the triangle.
//
// This shows a query with no world. For work, use `keel raycast`: it is faster, and reads more formats and tables.
#include "common/tool.h"

#define USAGE "usage: raycast MESH.obj [--radius R] < RAYS\nSee also: keel raycast --help\n"

// Returns what is wrong with the line, or null.
static const char* cast(KeelShape mesh, const KeelPose* pose, float radius, const char* line) {
    KeelQuery query;
    KeelPosition *from = &query.position, way;
    char surplus;
    must(keel_query_init(&query, sizeof query));
    if (sscanf(line, "%lf %lf %lf %lf %lf %lf %c", &from->x, &from->y, &from->z, &way.x, &way.y, &way.z, &surplus) != 6) {
        return "expected six numbers, ox oy oz dx dy dz; keel raycast reads other kinds of table";
    }
    // A direction may have any length, even one that no float holds.
    double length = fmax(hypot(way.x, hypot(way.y, way.z)), 1e-300);
    query.direction = (KeelVec3){(float)(way.x / length), (float)(way.y / length), (float)(way.z / length)};
    query.radius = radius;

    KeelHit hit;
    uint32_t count;
    if (keel_shape_query(mesh, pose, &query, KEEL_BUFFER(&hit, 1), &count) != KEEL_OK) return keel_last_error();
    if (count == 0) {
        puts("miss");
    } else {
        printf("%.9g %.12g %.12g %.12g %.7g %.7g %.7g %u\n", hit.distance, hit.point.x, hit.point.y, hit.point.z,
               hit.normal.x, hit.normal.y, hit.normal.z, (unsigned)hit.triangle);
    }
    return NULL;
}

int main(int count, char** arguments) {
    (void)count;
    double radius = 0;
    const char *path = read_arguments(arguments, (Flag[]){{"--radius", &radius}, {NULL, NULL}}, USAGE), *fault = NULL;
    if (radius < 0 || radius > 1e6) refuse("--radius", "must be from 0 to 1e6", USAGE);
    KeelPose pose = {.rotation = {0, 0, 0, 1}};
    KeelShape mesh = load_mesh(path, KEEL_MESH_TWO_SIDED, &pose.position);

    char line[4096];
    for (unsigned long number = 1; !fault && fgets(line, sizeof line, stdin); number++) {
        if (!strchr(line, '\n') && !feof(stdin)) fault = "it is too long, or is not text";
        if (!fault && line[strspn(line, " \t\r\n")]) fault = cast(mesh, &pose, (float)radius, line);
        if (fault) fprintf(stderr, "line %lu: %s\n", number, fault);
    }
    must(keel_shape_destroy(mesh));
    return fault || fflush(stdout) != 0;
}
