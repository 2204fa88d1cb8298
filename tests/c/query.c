// Queries, trajectories and characters through the C interface.
#include "../../c_examples/common/scene.h"
#include "check.h"
#include <stddef.h>

static KeelWorld world;
static KeelBody cubes[10];

static KeelQuery ray(float dx, float dy) {
    KeelQuery query;
    CHECK_OK(keel_query_init(&query, sizeof query));
    query.position.y = 0.5;
    query.direction = (KeelVec3){dx, dy, 0};
    return query;
}

static KeelHit first_hit(KeelQuery query, const KeelQueryFilter* filter) {
    KeelHit hit;
    uint32_t count;
    CHECK_OK(keel_world_query(world, &query, filter, KEEL_BUFFER(&hit, 1), &count));
    CHECK(count == 1);
    return hit;
}

static void each_shape_and_flag_has_its_meaning(void) {
    KeelQuery query = ray(3, 0);
    KeelHit hit = first_hit(query, NULL);
    CHECK(hit.distance == 1.5f && hit.body == cubes[0] && hit.normal.x == -1 && hit.triangle == KEEL_NO_PART);
    query.ignored_body = cubes[0];
    query.radius = 0.25f;
    CHECK_NEAR(first_hit(query, NULL).distance, 3.25, 1e-6);
    query.half_height = 0.5f;
    CHECK_NEAR(first_hit(query, NULL).depth, 0.25, 1e-6);
    query.flags = KEEL_QUERY_SKIP_START_OVERLAPS;
    CHECK(first_hit(query, NULL).body == cubes[1]);

    uint32_t count;
    query.half_extents.x = 1;
    CHECK_REFUSED(keel_world_query(world, &query, NULL, NULL, &count), KEEL_INVALID_ARGUMENT, "one shape");
    query = ray(1, 0);
    query.flags = KEEL_QUERY_SKIP_STATIC;
    CHECK_OK(keel_world_query(world, &query, NULL, NULL, &count));
    CHECK(count == 0);
    query.flags = 1 << 20;
    CHECK_REFUSED(keel_world_query(world, &query, NULL, NULL, &count), KEEL_INVALID_ARGUMENT, "flags");
}

static void short_records_are_sorted_in_place_and_nothing_else_is_written(void) {
    KeelHit hits[4];
    KeelQuery query = ray(1, 0);
    KeelBuffer buffer = {hits, 3, sizeof *hits, offsetof(KeelHit, point), 0};
    uint32_t count;
    memset(hits, 0, sizeof hits);
    query.mode = KEEL_HITS_ALL;
    CHECK_OK(keel_world_query(world, &query, NULL, &buffer, &count));
    CHECK(count == 10 && hits[0].distance == 1.5f && hits[1].distance == 3.5f && hits[2].distance == 5.5f);
    CHECK(hits[0].body == 0 && hits[3].collider == 0);
    buffer.record_size = sizeof(float);
    CHECK_REFUSED(keel_world_query(world, &query, NULL, &buffer, &count), KEEL_INVALID_ARGUMENT, "record_size");
}

static KeelVerdict reads_but_cannot_write(uint32_t query, const KeelHit* hit, void* context) {
    CHECK(query == 0 && state_of(world, hit->body).position.x > 0);
    CHECK(keel_body_destroy(world, hit->body) == KEEL_BUSY);
    return hit->distance < *(float*)context ? KEEL_VERDICT_IGNORE : KEEL_VERDICT_KEEP;
}

static void a_filter_ignores_bodies_and_calls_back(void) {
    KeelQueryFilter filter;
    float nearest = 7;
    CHECK_OK(keel_query_filter_init(&filter, sizeof filter));
    filter.ignored_bodies = *KEEL_ARRAY(cubes, 2);
    CHECK(first_hit(ray(1, 0), &filter).body == cubes[2]);
    filter.after = reads_but_cannot_write;
    filter.context = &nearest;
    CHECK(first_hit(ray(1, 0), &filter).body == cubes[3]);
}

static void a_bad_query_in_a_batch_fails_alone(void) {
    enum { COUNT = 300 };
    static KeelQuery queries[COUNT];
    static KeelHit hits[COUNT];
    static KeelQueryResult results[COUNT];
    for (int i = 0; i < COUNT; i++) {
        queries[i] = ray(i % 100 == 70 ? NAN : 1, -0.002f * (float)i);
        queries[i].direction.z = 0.01f;
    }
    CHECK_OK(keel_world_query_batch(world, KEEL_ARRAY(queries, COUNT), NULL, KEEL_BUFFER(hits, COUNT),
                                    KEEL_BUFFER(results, COUNT)));
    CHECK(strstr(keel_last_error(), "queries[70]: direction"));
    for (int i = 0; i < COUNT; i++) {
        CHECK(results[i].status == (i % 100 == 70 ? KEEL_INVALID_ARGUMENT : KEEL_OK));
        if (results[i].count == 0) continue;
        KeelHit single = first_hit(queries[i], NULL);
        CHECK(!memcmp(&single, &hits[i], sizeof single));
    }
}

static void each_cast_of_a_batch_ignores_its_own_body(void) {
    enum { COUNT = 150 };
    static KeelQuery queries[COUNT];
    static KeelHit hits[COUNT];
    static KeelQueryResult results[COUNT];
    for (int i = 0; i < COUNT; i++) {
        queries[i] = ray(1, 0);
        queries[i].position.y += 0.001 * i;
        queries[i].radius = i % 2 ? 0.1f : 0;
        queries[i].ignored_body = cubes[i % 3];
    }
    CHECK_OK(keel_world_query_batch(world, KEEL_ARRAY(queries, COUNT), NULL, KEEL_BUFFER(hits, COUNT),
                                    KEEL_BUFFER(results, COUNT)));
    for (int i = 0; i < COUNT; i++) {
        KeelHit single = first_hit(queries[i], NULL);
        CHECK(results[i].count == 1 && hits[i].body == cubes[i % 3 == 0] && !memcmp(&single, &hits[i], sizeof single));
    }
}

static void two_shapes_meet_without_a_world(void) {
    KeelShape box = make_box(2, 2, 2), ball = make_sphere(0.75f);
    KeelPose pose = {{0, -1, 0}, {0, 0, 0, 1}};
    KeelQuery query = ray(0, 0);
    KeelHit hit, batched;
    KeelQueryResult result;
    query.kind = KEEL_QUERY_DISTANCE;
    query.shape = ball;
    CHECK_OK(keel_shape_query(box, &pose, &query, KEEL_BUFFER(&hit, 1), &result.count));
    CHECK(result.count == 1 && hit.depth == 0.25f && hit.normal.y == 1);
    CHECK_OK(keel_shape_query_batch(KEEL_ARRAY(&box, 1), KEEL_ARRAY(&pose, 1), KEEL_ARRAY(&query, 1),
                                    KEEL_BUFFER(&batched, 1), KEEL_BUFFER(&result, 1)));
    CHECK(!memcmp(&hit, &batched, sizeof hit));
    CHECK_OK(keel_shape_destroy(ball));
    CHECK(keel_shape_query(box, &pose, &query, NULL, &result.count) == KEEL_INVALID_HANDLE);
    CHECK_OK(keel_shape_destroy(box));
}

static void a_throw_follows_its_arc(void) {
    KeelQuery query = ray(0, 0);
    KeelTrajectory throws[2];
    KeelLanding landing, landings[2];
    KeelPosition path[8];
    KeelHit hit;
    CHECK_OK(keel_trajectory_init(&throws[0], sizeof *throws));
    throws[0].velocity.x = -10;
    throws[1] = throws[0];
    throws[1].dt = 0;
    landing.size = sizeof landing;
    CHECK_OK(keel_world_cast_trajectory(world, &query, throws, NULL, KEEL_BUFFER(path, 8), KEEL_BUFFER(&hit, 1),
                                        &landing));
    CHECK(landing.hit_count == 1 && landing.point_count == 21 && path[0].y == 0.5);
    CHECK_NEAR(hit.point.x, -10 * sqrt(1 / 9.81), 0.03);
    KeelArray twice = {&query, 2, 0, sizeof query, 0};
    CHECK_OK(keel_world_cast_trajectory_batch(world, &twice, KEEL_ARRAY(throws, 2), NULL, NULL, NULL,
                                              KEEL_BUFFER(landings, 2)));
    CHECK(!memcmp(&landing, landings, sizeof landing) && landings[1].status == KEEL_INVALID_ARGUMENT);
}

static void a_character_walks_into_a_cube(void) {
    KeelCharacterDef def;
    KeelCharacterMove move = {0, {5, 0, 0}, 0};
    KeelCharacterState state, read;
    KeelHit hits[8];
    uint32_t count, fits;
    CHECK_OK(keel_character_def_init(&def, sizeof def));
    CHECK_OK(keel_character_create(world, &def, &move.character));
    for (int i = 0; i < 30; i++) CHECK_OK(keel_character_move(world, KEEL_ARRAY(&move, 1), DT, KEEL_BUFFER(&state, 1)));
    CHECK(state.flags == (KEEL_CHARACTER_GROUNDED | KEEL_CHARACTER_HIT_SIDE) && state.ground_normal.y == 1);
    CHECK_NEAR(state.position.x, 1.5 - def.radius - def.skin_width, 1e-4);
    CHECK_OK(keel_character_get_states(world, KEEL_ARRAY(&move.character, 1), KEEL_BUFFER(&read, 1)));
    CHECK(!memcmp(&state, &read, sizeof state));
    CHECK_OK(keel_character_get_hits(world, move.character, KEEL_BUFFER(hits, 8), &count));
    CHECK(count == 2 && hits[0].body == cubes[0] && hits[1].body == state.ground_body);

    CHECK_OK(keel_character_resize(world, move.character, 1, &fits));
    CHECK_OK(keel_character_get(world, move.character, &def));
    CHECK(fits && def.height == 1 && def.position.x == state.position.x);
    def.radius = -1;
    CHECK_REFUSED(keel_character_set(world, move.character, &def), KEEL_INVALID_ARGUMENT, "radius is -1");
    CHECK_OK(keel_character_destroy(world, move.character));
    CHECK_REFUSED(keel_character_move(world, KEEL_ARRAY(&move, 1), DT, NULL), KEEL_INVALID_HANDLE, "moves[0]");
}

int main(void) {
    world = make_world(2);
    add_block(world, (KeelPosition){0, -1, 0}, (KeelVec3){100, 2, 100});
    for (int i = 0; i < 10; i++) cubes[i] = add_block(world, (KeelPosition){2 * i + 2, 0.5, 0}, (KeelVec3){1, 1, 1});
    each_shape_and_flag_has_its_meaning();
    short_records_are_sorted_in_place_and_nothing_else_is_written();
    a_filter_ignores_bodies_and_calls_back();
    a_bad_query_in_a_batch_fails_alone();
    each_cast_of_a_batch_ignores_its_own_body();
    two_shapes_meet_without_a_world();
    a_throw_follows_its_arc();
    a_character_walks_into_a_cube();
    CHECK_OK(keel_world_destroy(world));
    return 0;
}
