// A client joins a running game by its saved world. The server's player kicks a ball, and the client hears of each kick
// some frames late: it rolls back, and plays those frames again. Once it misses a kick, finds that it differs, and is put
// right by a delta. It fails unless the two end alike.
#include "common/scene.h"
#include <inttypes.h>

enum { JOIN = 50, LAG = 6, LOST_KICK = 100, CHECKS = 60, FRAMES = 240 };

// What a game would send.
typedef struct {
    KeelBytes bytes;
    const void* data;
    uint64_t size;
} Message;

static Message message_of(KeelBytes bytes) {
    Message message = {.bytes = bytes};
    must(keel_bytes_get(bytes, &message.data, &message.size));
    return message;
}

static Message saved(KeelWorld world) {
    KeelBytes bytes;
    must(keel_world_to_bytes(world, KEEL_SHAPE_STORAGE_HELD, &bytes));
    return message_of(bytes);
}

static uint64_t hash_of(KeelWorld world) {
    uint64_t hash;
    must(keel_world_get_hash(world, &hash));
    return hash;
}

// Returns the ball.
static KeelBody build_level(KeelWorld world) {
    KeelColliderDef crate = collider_of(make_box(1, 1, 1)), ball = collider_of(make_sphere(0.5f));
    add_block(world, (KeelPosition){0, -1, 0}, (KeelVec3){200, 2, 200});
    for (int i = 0; i < 400; i++) add_body(world, body_at(KEEL_BODY_DYNAMIC, 3 * (i % 10), 0.5 + i / 200, 3 * (i / 10 % 20)), crate);
    KeelBody body = add_body(world, body_at(KEEL_BODY_DYNAMIC, -4, 0.5, 0.2), ball);
    must(keel_shape_destroy(crate.shape));
    must(keel_shape_destroy(ball.shape));
    return body;
}

static int is_kick(int frame) { return frame % 20 == 0; }

static void play_frame(KeelWorld world, KeelBody ball, int kicks) {
    KeelForce kick = {.body = ball, .force = {2, 0, 0.1f}, .mode = KEEL_FORCE_MODE_VELOCITY_CHANGE};
    if (kicks) must(keel_body_apply_forces(world, KEEL_ARRAY(&kick, 1)));
    must(keel_world_step(world, DT));
}

// `agreed` has each side's snapshot of the last state that they were known to share.
static void check(KeelWorld server, KeelWorld client, const KeelSnapshot agreed[2], KeelSnapshot spare) {
    if (hash_of(server) != hash_of(client)) {
        char field[256];
        uint32_t size;
        KeelBytes delta;
        must(keel_world_save(server, spare));
        must(keel_snapshot_delta(agreed[0], spare, &delta));
        Message truth = saved(server), own = saved(client), change = message_of(delta);
        must(keel_first_difference(truth.data, truth.size, own.data, own.size, KEEL_BUFFER(field, sizeof field), &size));
        printf("they differ in %s; a delta of %" PRIu64 " bytes mends that\n", field, change.size);
        must(keel_world_apply_delta(client, agreed[1], change.data, change.size));
        must(keel_bytes_destroy(truth.bytes));
        must(keel_bytes_destroy(own.bytes));
        must(keel_bytes_destroy(delta));
    }
    must(keel_world_save(server, agreed[0]));
    must(keel_world_save(client, agreed[1]));
}

int main(void) {
    KeelWorld server = make_world(1), client = make_world(2);
    KeelBody ball = build_level(server), own_ball;
    KeelSnapshot snapshots[LAG + 3], *history = snapshots, *agreed = snapshots + LAG;
    for (int i = 0; i < LAG + 3; i++) must(keel_snapshot_create(&snapshots[i]));
    for (int frame = 0; frame < JOIN; frame++) play_frame(server, ball, is_kick(frame));

    Message welcome = saved(server);
    must(keel_world_load(client, welcome.data, welcome.size, NULL));
    must(keel_world_adopt_handles(client, KEEL_ARRAY(&ball, 1), KEEL_BUFFER(&own_ball, 1)));
    printf("the client joins at frame %d, by %" PRIu64 " bytes\n", JOIN, welcome.size);
    must(keel_bytes_destroy(welcome.bytes));
    check(server, client, agreed, snapshots[LAG + 2]);

    int rollbacks = 0;
    for (int frame = JOIN; frame < FRAMES; frame++) {
        int heard = frame - LAG;
        if (heard >= JOIN && is_kick(heard) && heard != LOST_KICK) {
            must(keel_world_restore(client, history[heard % LAG]));
            for (int again = heard; again < frame; again++) {
                must(keel_world_save(client, history[again % LAG]));
                play_frame(client, own_ball, again == heard);
            }
            rollbacks++;
        }
        if (frame % CHECKS == 0) check(server, client, agreed, snapshots[LAG + 2]);
        must(keel_world_save(client, history[frame % LAG]));
        play_frame(client, own_ball, 0);
        play_frame(server, ball, is_kick(frame));
    }

    int are_alike = hash_of(server) == hash_of(client);
    printf("after %d rollbacks they %s\n", rollbacks, are_alike ? "end alike" : "differ");
    for (int i = 0; i < LAG + 3; i++) must(keel_snapshot_destroy(snapshots[i]));
    must(keel_world_destroy(server));
    must(keel_world_destroy(client));
    return !are_alike;
}
