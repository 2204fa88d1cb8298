// The scene of Pile.cs, built from C.

#include <keel.h>

#define TRY(call) \
    if ((call) != KEEL_OK) return 0

// The state hash after some steps, or 0 if a call was refused.
uint64_t probe_pile_hash(int count, int steps) {
    KeelWorld world;
    KeelShape ground, shapes[2];
    TRY(keel_world_create(0, &world));
    TRY(keel_shape_create_plane(&ground));
    TRY(keel_shape_create_box(&(KeelVec3){0.5f, 0.5f, 0.5f}, &shapes[0]));
    TRY(keel_shape_create_sphere(0.5f, &shapes[1]));

    for (int i = -1; i < count; i++) {
        KeelBodyDef body;
        KeelColliderDef collider;
        TRY(keel_body_def_init(&body, sizeof body));
        TRY(keel_collider_def_init(&collider, sizeof collider));
        body.type = i < 0 ? KEEL_BODY_STATIC : KEEL_BODY_DYNAMIC;
        if (i >= 0) body.position = (KeelPosition){i % 5 * 1.125 + i / 25 * 0.25, 1 + i / 25 * 1.5, i / 5 % 5 * 1.125};
        TRY(keel_body_create(world, &body, &collider.body));
        collider.shape = i < 0 ? ground : shapes[i % 2];
        collider.flags = KEEL_COLLIDER_CONTACT_EVENTS | KEEL_COLLIDER_STAY_EVENTS;
        TRY(keel_collider_create(world, &collider, 0));
    }
    for (int step = 0; step < steps; step++) TRY(keel_world_step(world, 1.0f / 60));

    uint64_t hash;
    TRY(keel_world_get_hash(world, &hash));
    TRY(keel_world_destroy(world));
    TRY(keel_shape_destroy(ground));
    TRY(keel_shape_destroy(shapes[0]));
    TRY(keel_shape_destroy(shapes[1]));
    return hash;
}
