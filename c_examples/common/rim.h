// Finds the rims of a mesh's holes.
#ifndef KEEL_EXAMPLE_RIM_H
#define KEEL_EXAMPLE_RIM_H

#include <math.h>

#include "scene.h"

// One triangle's use of an edge. `across` is a unit vector in the triangle, square to the edge.
typedef struct {
    uint32_t low, high;
    KeelPosition across, normal;
} EdgeUse;

static inline double vector_dot(KeelPosition a, KeelPosition b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

static inline KeelPosition vector_sum(KeelPosition a, KeelPosition b, double times) {
    return (KeelPosition){a.x + times * b.x, a.y + times * b.y, a.z + times * b.z};
}

static inline KeelPosition unit_cross(KeelPosition a, KeelPosition b) {
    KeelPosition c = {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
    return vector_sum((KeelPosition){0, 0, 0}, c, 1 / sqrt(vector_dot(c, c)));
}

static inline KeelPosition widened(KeelVec3 v) { return (KeelPosition){v.x, v.y, v.z}; }

static inline int rim_order(const void* first, const void* second) {
    const EdgeUse *a = first, *b = second;
    return a->low != b->low ? (a->low > b->low) - (a->low < b->low) : (a->high > b->high) - (a->high < b->high);
}

// Whether the point just past an edge, and just before its triangle, is in another part: a ray from there meets more
// backs than fronts. It tries two, since one may leave by a hole of that part's own.
static inline int rim_is_hidden(KeelWorld world, KeelPosition middle, const EdgeUse* edge, double size) {
    KeelPosition ways[] = {edge->normal, vector_sum(unit_cross(edge->normal, edge->across), edge->normal, 0.1)};
    for (int i = 0; i < 2; i++) {
        KeelQuery ray;
        uint32_t fronts, faces;
        must(keel_query_init(&ray, sizeof ray));
        ray.position = vector_sum(middle, vector_sum(edge->normal, edge->across, -1), 1e-4 * size);
        ray.direction = (KeelVec3){(float)ways[i].x, (float)ways[i].y, (float)ways[i].z};
        ray.mode = KEEL_HITS_ALL;
        ray.flags |= KEEL_QUERY_EACH_PART;
        must(keel_world_query(world, &ray, NULL, NULL, &fronts));
        ray.flags |= KEEL_QUERY_BACK_FACES;
        must(keel_world_query(world, &ray, NULL, NULL, &faces));
        if (faces > 2 * fronts) return 1;
    }
    return 0;
}

// The least height along `up` of any open edge that no other part hides, or infinity. An edge is open if all its
// triangles leave it the same way, as a lone one does, or one with its copies and its back.
static inline double lowest_rim(KeelShape mesh, KeelPosition up, double size) {
    uint32_t vertex_count, triangle_count;
    must(keel_shape_tessellate(mesh, NULL, NULL, &vertex_count, &triangle_count));
    KeelVec3* vertices = calloc(vertex_count, sizeof *vertices);
    uint32_t(*triangles)[3] = calloc(triangle_count, sizeof *triangles);
    EdgeUse *edges = calloc(triangle_count, 3 * sizeof *edges), *end = edges;
    if (!vertices || !triangles || !edges) fputs("out of memory\n", stderr), exit(1);
    must(keel_shape_tessellate(mesh, KEEL_BUFFER(vertices, vertex_count), KEEL_BUFFER(triangles, triangle_count),
                               &vertex_count, &triangle_count));
    for (uint32_t i = 0; i < 3 * triangle_count; i++) {
        uint32_t a = triangles[i / 3][i % 3], b = triangles[i / 3][(i + 1) % 3], c = triangles[i / 3][(i + 2) % 3];
        KeelPosition from = widened(vertices[a]), along = vector_sum(widened(vertices[b]), from, -1);
        KeelPosition normal = unit_cross(along, vector_sum(widened(vertices[c]), from, -1));
        *end++ = (EdgeUse){a < b ? a : b, a < b ? b : a, unit_cross(normal, along), normal};
    }
    qsort(edges, (size_t)(end - edges), sizeof *edges, rim_order);

    KeelWorld world = make_world(1);
    add_body(world, body_at(KEEL_BODY_STATIC, 0, 0, 0), collider_of(mesh));
    double lowest = INFINITY;
    for (EdgeUse *edge = edges, *next = edges; edge < end; edge = next) {
        int is_open = 1;
        for (; next < end && !rim_order(edge, next); next++) is_open &= vector_dot(edge->across, next->across) > 0.999;
        KeelPosition a = widened(vertices[edge->low]), b = widened(vertices[edge->high]);
        if (!is_open || rim_is_hidden(world, vector_sum(a, vector_sum(b, a, -1), 0.5), edge, size)) continue;
        lowest = fmin(lowest, fmin(vector_dot(a, up), vector_dot(b, up)));
    }
    must(keel_world_destroy(world));
    free(vertices);
    free(triangles);
    free(edges);
    return lowest;
}

#endif
