// A filter shader, a trigger and a one-way platform.
//
// Red and blue balls are thrown up through a platform, which holds them when they come down. A red ball lands on a
// blue one and passes through it, since the shader lets no ball meet one of the other team. A trigger counts arrivals.
#include "common/replay.h"

enum { TEAM_WORD = 0, NEUTRAL = 0, RED = 1, BLUE = 2, PLATFORM = 7, PAIRS = 4, BALLS = 2 * PAIRS };

typedef struct {
    uint32_t team_word;
} Rules;

static uint32_t keep_teams_apart(const KeelFilterSide* a, const KeelFilterSide* b, uint32_t flags, const void* constants) {
    uint32_t word = ((const Rules*)constants)->team_word;
    uint32_t first = a->filter_data[word], second = b->filter_data[word];
    return first != NEUTRAL && second != NEUTRAL && first != second ? KEEL_PAIR_SUPPRESS : flags;
}

// The platform holds only what is on top of it and not on its way up.
static void hold_from_above(KeelContactEdit* edit, void* context) {
    (void)context;
    float toward_ball = edit->user_data[0] == PLATFORM ? 1.0f : -1.0f;
    if (toward_ball * edit->normal.y < 0.7f || toward_ball * edit->relative_velocity.y > 0.5f) edit->enabled_points = 0;
}

static void build_level(KeelWorld world) {
    add_block(world, (KeelPosition){0, -0.5, 0}, (KeelVec3){16, 1, 8});

    KeelColliderDef platform = collider_of(make_box(10, 0.2f, 3));
    platform.flags = KEEL_COLLIDER_MODIFY_CONTACTS;
    platform.user_data = PLATFORM;
    add_body(world, body_at(KEEL_BODY_STATIC, 0, 2.9, 0), platform);
    must(keel_shape_destroy(platform.shape));

    KeelColliderDef zone = collider_of(make_box(10, 0.5f, 3));
    zone.flags = KEEL_COLLIDER_TRIGGER;
    add_body(world, body_at(KEEL_BODY_STATIC, 0, 3.25, 0), zone);
    must(keel_shape_destroy(zone.shape));
}

static void throw_balls(KeelWorld world, KeelBody balls[BALLS]) {
    KeelColliderDef collider = collider_of(make_sphere(0.4f));
    for (int i = 0; i < BALLS; i++) {
        int is_red = i >= PAIRS;
        KeelBodyDef body = body_at(KEEL_BODY_DYNAMIC, 2.0 * (i % PAIRS) - 3, is_red ? 1.5 : 0.5, 0.3 * is_red);
        body.linear_velocity.y = is_red ? 11.0f : 9.0f;
        collider.filter_data[TEAM_WORD] = is_red ? RED : BLUE;
        balls[i] = add_body(world, body, collider);
    }
    must(keel_shape_destroy(collider.shape));
}

int main(void) {
    KeelWorld world = make_world(1);
    Rules rules = {TEAM_WORD};
    must(keel_world_set_filter_shader(world, keep_teams_apart, &rules, sizeof rules));
    must(keel_world_set_contact_modifier(world, hold_from_above, NULL));
    KeelBody balls[BALLS];
    build_level(world);
    throw_balls(world, balls);

    Replay replay = replay_begin(replay_def("Filters"), 1);
    int inside = 0;
    for (int step = 1; step <= 240; step++) {
        must(keel_world_step(world, DT));
        replay_step(&replay, world);
        KeelTriggerEvent events[2 * BALLS];
        uint32_t count;
        must(keel_world_get_trigger_events(world, KEEL_BUFFER(events, 2 * BALLS), &count));
        for (uint32_t i = 0; i < count; i++) inside += events[i].kind == KEEL_TRIGGER_ENTER ? 1 : -1;
        if (count > 0) printf("%.2f s: %d in the zone\n", step * DT, inside);
    }
    replay_end(&replay);

    int resting = 0;
    for (int i = 0; i < BALLS; i++) {
        double height = state_of(world, balls[i]).position.y;
        resting += height > 3.39 && height < 3.41;
    }
    printf("%d of %d balls rest on the platform\n", resting, BALLS);
    must(keel_world_destroy(world));
    return resting == BALLS && inside == BALLS ? 0 : 1;
}
