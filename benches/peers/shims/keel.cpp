// Keel through its C interface, with default settings. Set KEEL_PORTABLE to time the portable back end.
#include "referee.h"
#include <keel.h>
#include <cstdio>
#include <cstdlib>
#include <vector>

namespace {

struct World {
    KeelWorld id = 0;
    bool single_queries = false;
    std::vector<KeelBody> bodies;
};

void must(KeelStatus status) {
    if (status == KEEL_OK) return;
    std::fprintf(stderr, "keel: %s\n", keel_last_error());
    std::exit(1);
}

KeelVec3 vec(const float* v) { return {v[0], v[1], v[2]}; }

template <class T> KeelArray array(const T* data, size_t count, uint32_t size = sizeof(T)) {
    return {data, uint32_t(count), size, size, 0};
}

KeelShape create_shape(const RefShape& s) {
    KeelShape shape = 0;
    KeelVec3 half = vec(s.size);
    KeelArray vertices = array(s.vertices, s.vertex_count, 12);
    if (s.kind == REF_SPHERE) must(keel_shape_create_sphere(s.size[0], &shape));
    if (s.kind == REF_BOX) must(keel_shape_create_box(&half, &shape));
    if (s.kind == REF_CAPSULE) must(keel_shape_create_capsule(s.size[0], s.size[1], &shape));
    if (s.kind == REF_HULL) must(keel_shape_create_hull(&vertices, 0, &shape));
    if (s.kind == REF_MESH) {
        KeelMeshDef def;
        must(keel_mesh_def_init(&def, sizeof def));
        def.vertices = vertices;
        def.triangles = array(s.indices, s.triangle_count, 12);
        must(keel_shape_create_mesh(&def, &shape));
    }
    return shape;
}

KeelBody create_body(KeelWorld world, const RefBody& b, KeelShape shape, bool uncapped) {
    const RefState& s = b.state;
    KeelBodyDef body;
    must(keel_body_def_init(&body, sizeof body));
    body.type = b.flags & REF_DYNAMIC ? KEEL_BODY_DYNAMIC : KEEL_BODY_STATIC;
    body.position = {s.pos[0], s.pos[1], s.pos[2]};
    body.rotation = {s.rot[0], s.rot[1], s.rot[2], s.rot[3]};
    body.linear_velocity = vec(s.lin);
    body.angular_velocity = vec(s.ang);
    if (b.flags & REF_CCD) body.ccd = KEEL_CCD_SWEPT_ALL;
    if (b.flags & REF_ASLEEP) body.flags |= KEEL_BODY_ASLEEP;
    if (uncapped) body.max_linear_speed = REF_SPEED_CAP;

    KeelColliderDef collider;
    must(keel_collider_def_init(&collider, sizeof collider));
    must(keel_body_create(world, &body, &collider.body));
    collider.shape = shape;
    collider.density = b.density;
    collider.static_friction = collider.dynamic_friction = b.friction;
    collider.restitution = b.restitution;
    if (b.flags & REF_NO_SELF) collider.group = -1;
    must(keel_collider_create(world, &collider, nullptr));
    return collider.body;
}

void create_joint(const World& w, const RefJoint& j) {
    KeelJointDef def;
    must(keel_joint_def_init(&def, sizeof def));
    def.bodies[0] = w.bodies[j.a];
    def.bodies[1] = w.bodies[j.b];
    def.frames[0].position = {j.local_a[0], j.local_a[1], j.local_a[2]};
    def.frames[1].position = {j.local_b[0], j.local_b[1], j.local_b[2]};
    for (KeelJointAxis& axis : def.linear) axis.motion = KEEL_MOTION_LOCKED;
    must(keel_joint_create(w.id, &def, nullptr));
}

void* create(const RefWorld* in) {
    auto* w = new World;
    w->single_queries = in->option == 1;
    KeelWorldDef def;
    must(keel_world_def_init(&def, sizeof def));
    def.threads = in->threads;
    if (std::getenv("KEEL_PORTABLE")) def.backend = KEEL_BACKEND_PORTABLE;
    must(keel_world_create(&def, &w->id));

    KeelSettings settings;
    must(keel_settings_init(&settings, sizeof settings));
    settings.gravity = vec(in->gravity);
    if (!(in->flags & REF_SLEEP)) settings.flags &= ~KEEL_SETTINGS_SLEEP;
    must(keel_world_set_settings(w->id, &settings));

    std::vector<KeelShape> shapes;
    for (uint32_t i = 0; i < in->shape_count; i++) shapes.push_back(create_shape(in->shapes[i]));
    for (uint32_t i = 0; i < in->body_count; i++) {
        const RefBody& body = in->bodies[i];
        w->bodies.push_back(create_body(w->id, body, shapes[body.shape], in->flags & REF_UNCAPPED));
    }
    for (uint32_t i = 0; i < in->joint_count; i++) create_joint(*w, in->joints[i]);
    for (KeelShape shape : shapes) must(keel_shape_destroy(shape));
    must(keel_world_optimize(w->id));
    return w;
}

void destroy(void* p) {
    must(keel_world_destroy(((World*)p)->id));
    delete (World*)p;
}

uint32_t step(void* p) { return keel_world_step(((World*)p)->id, REF_DT) != KEEL_OK; }

// A RefState is the start of a KeelBodyState.
void read(void* p, RefState* out) {
    auto* w = (World*)p;
    KeelArray bodies = array(w->bodies.data(), w->bodies.size());
    KeelBuffer states = {out, bodies.count, sizeof *out, sizeof *out, 0};
    must(keel_body_get_states(w->id, &bodies, &states));
}

KeelQuery query_of_kind(const RefQueryKind& k) {
    KeelQuery query;
    must(keel_query_init(&query, sizeof query));
    query.max_distance = k.length;
    query.radius = k.radius;
    query.half_height = k.half_height;
    if (k.kind == REF_RAY_ANY) query.mode = KEEL_HITS_ANY;
    if (k.kind == REF_SPHERE_OVERLAP) query.kind = KEEL_QUERY_OVERLAP, query.mode = KEEL_HITS_ALL;
    return query;
}

void aim(KeelQuery& query, const RefQuery& along) {
    query.position = {along.origin[0], along.origin[1], along.origin[2]};
    query.direction = vec(along.dir);
}

float answer(const RefQueryKind& k, uint32_t count, const KeelHit& hit) {
    if (k.kind == REF_SPHERE_OVERLAP) return float(count);
    if (count == 0) return REF_MISS;
    return k.kind == REF_RAY_ANY ? 0 : hit.distance;
}

void query(void* p, const RefQueryKind* k, const RefQuery* q, uint32_t n, float* out) {
    constexpr uint32_t BATCH = 64;
    auto* w = (World*)p;
    std::vector<KeelQuery> queries(BATCH, query_of_kind(*k));
    KeelHit hits[BATCH];
    KeelQueryResult results[BATCH];
    // An overlap asks only for its count.
    uint32_t room = k->kind == REF_SPHERE_OVERLAP ? 0 : 1;
    for (uint32_t i = 0; i < n && w->single_queries; i++) {
        KeelBuffer hit = {hits, room, sizeof *hits, sizeof *hits, 0};
        aim(queries[0], q[i]);
        must(keel_world_query(w->id, &queries[0], nullptr, &hit, &results[0].count));
        out[i] = answer(*k, results[0].count, hits[0]);
    }
    for (uint32_t first = 0; first < n && !w->single_queries; first += BATCH) {
        uint32_t count = n - first < BATCH ? n - first : BATCH;
        for (uint32_t i = 0; i < count; i++) aim(queries[i], q[first + i]);
        KeelArray asked = array(queries.data(), count);
        KeelBuffer found = {hits, room * count, sizeof *hits, sizeof *hits, 0};
        KeelBuffer counted = {results, count, sizeof *results, sizeof *results, 0};
        must(keel_world_query_batch(w->id, &asked, nullptr, &found, &counted));
        for (uint32_t i = 0; i < count; i++) {
            must(results[i].status);
            out[first + i] = answer(*k, results[i].count, hits[i]);
        }
    }
}

} // namespace

extern "C" const RefApi referee_keel = {create, destroy, step, read, query};
