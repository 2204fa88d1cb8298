// walkers LEVEL.obj [--two-sided]
//
// 200 characters run and jump at random through a level, y up and in metres, for a minute. Prints the time for each
// move, and fails if any passes through a triangle or gets stuck. One that walks off the level starts again.
#include "common/level.h"
#include "common/replay.h"
#include <time.h>

enum { WALKERS = 200, SECONDS = 60, RATE = 60, WAYS = 16, WALKER_LAYER = 1 };

static const float SPEED = 5, TAU = 6.2831853f;

static KeelWorld world;
static ObjMesh mesh;
static double* floor_areas;
static int is_two_sided;
static KeelCharacterDef person;
static uint64_t seed = 1;

static KeelQuery query_at_center(KeelPosition feet) {
    KeelQuery query;
    must(keel_query_init(&query, sizeof query));
    query.position = (KeelPosition){feet.x, feet.y + person.skin_width + person.height / 2, feet.z};
    query.flags = KEEL_QUERY_SKIP_KINEMATIC;
    return query;
}

static int finds_something(const KeelQuery* query) {
    uint32_t count;
    must(keel_world_query(world, query, NULL, NULL, &count));
    return count > 0;
}

static KeelVec3 corner(uint32_t triangle, int which) { return mesh.vertices[mesh.indices[3 * triangle + which]]; }

// Lists the sum of the triangles' areas so far, as seen from above. Those that face down count for nothing.
static void measure_floor(void) {
    floor_areas = malloc(mesh.triangle_count * sizeof *floor_areas);
    if (!floor_areas) exit(1);
    double sum = 0;
    for (uint32_t i = 0; i < mesh.triangle_count; i++) {
        KeelVec3 a = corner(i, 0), b = corner(i, 1), c = corner(i, 2);
        double area = (double)(b.z - a.z) * (c.x - a.x) - (double)(b.x - a.x) * (c.z - a.z);
        floor_areas[i] = sum += is_two_sided ? fabs(area) : fmax(area, 0);
    }
}

// Every square metre is as likely as any other, however few triangles it is made of.
static KeelPosition point_on_floor(void) {
    double area = random_between(&seed, 0, 1) * floor_areas[mesh.triangle_count - 1];
    uint32_t low = 0, high = mesh.triangle_count - 1;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (floor_areas[middle] > area) high = middle;
        else low = middle + 1;
    }
    KeelVec3 a = corner(low, 0), b = corner(low, 1), c = corner(low, 2);
    double from_a = sqrt(random_between(&seed, 0, 1)), of_c = from_a * random_between(&seed, 0, 1);
    double of_a = 1 - from_a, of_b = from_a - of_c;
    return (KeelPosition){of_a * a.x + of_b * b.x + of_c * c.x, of_a * a.y + of_b * b.y + of_c * c.y,
                          of_a * a.z + of_b * b.z + of_c * c.z};
}

// A place with room to stand, just over ground that is nearly level. Walkers that start in each other soon part.
static KeelPosition free_place(void) {
    for (int attempt = 0; attempt < 100000; attempt++) {
        KeelPosition feet = point_on_floor();
        feet.y += 0.1;
        KeelQuery down = query_at_center(feet), room = down;
        KeelHit floor;
        uint32_t count;
        down.direction.y = -1;
        down.max_distance = person.height;
        must(keel_world_query(world, &down, NULL, KEEL_BUFFER(&floor, 1), &count));
        room.kind = KEEL_QUERY_OVERLAP;
        room.radius = person.radius + person.skin_width;
        room.half_height = person.height / 2 - person.radius;
        if (count > 0 && floor.normal.y > 0.9f && !finds_something(&room)) return feet;
    }
    fputs("the level has no room for the walkers\n", stderr);
    exit(1);
}

static double distance_between(KeelPosition a, KeelPosition b) { return hypot(hypot(a.x - b.x, a.y - b.y), a.z - b.z); }

static int passed_through(KeelPosition from, KeelPosition to) {
    KeelQuery ray = query_at_center(from);
    ray.direction = (KeelVec3){(float)(to.x - from.x), (float)(to.y - from.y), (float)(to.z - from.z)};
    ray.max_distance = (float)distance_between(from, to);
    return ray.max_distance > 0 && finds_something(&ray);
}

static KeelVec3 heading(float angle) { return (KeelVec3){SPEED * cosf(angle), 0, SPEED * sinf(angle)}; }

static void set_passes_others(KeelCollider collider, int passes) {
    KeelColliderDef def;
    must(keel_collider_def_init(&def, sizeof def));
    must(keel_collider_get(world, collider, &def));
    def.layer = WALKER_LAYER;
    def.exclude_layers = passes ? 1 << WALKER_LAYER : 0;
    must(keel_collider_set(world, collider, &def));
}

// Whether no short run in any direction, with or without a jump, takes it 10 cm away. A crowd around it does not count.
static int is_stuck(KeelCharacter character, KeelCharacterState* state) {
    KeelPosition start = state->position;
    set_passes_others(state->collider, 1);
    for (int step = 0; step < WAYS * RATE / 4 && distance_between(start, state->position) < 0.1; step++) {
        int jumps = step >= WAYS * RATE / 8 && state->flags & KEEL_CHARACTER_GROUNDED;
        KeelCharacterMove move = {character, heading(2 * TAU * (float)(step / (RATE / 4)) / WAYS), jumps ? SPEED : 0};
        must(keel_character_move(world, KEEL_ARRAY(&move, 1), DT, KEEL_BUFFER(state, 1)));
    }
    set_passes_others(state->collider, 0);
    return distance_between(start, state->position) < 0.1;
}

int main(int argc, char** argv) {
    static KeelCharacterMove moves[WALKERS];
    static KeelCharacterState states[WALKERS];
    static KeelPosition last[WALKERS], a_second_ago[WALKERS];
    if (argc < 2 || argc > 3 || (argc == 3 && strcmp(argv[2], "--two-sided"))) {
        fputs("usage: walkers LEVEL.obj [--two-sided]\n", stderr);
        return 2;
    }
    is_two_sided = argc == 3;
    world = load_level(argv[1], is_two_sided ? KEEL_MESH_TWO_SIDED : 0, 1, &mesh);
    measure_floor();
    float bottom = mesh.vertices[0].y;
    for (uint32_t i = 0; i < mesh.vertex_count; i++) bottom = fminf(bottom, mesh.vertices[i].y);
    must(keel_character_def_init(&person, sizeof person));
    for (int i = 0; i < WALKERS; i++) {
        person.position = last[i] = free_place();
        must(keel_character_create(world, &person, &moves[i].character));
        must(keel_character_get_states(world, KEEL_ARRAY(&moves[i].character, 1), KEEL_BUFFER(&states[i], 1)));
        set_passes_others(states[i].collider, 0);
    }

    KeelRecorderDef recording = replay_def("Walkers");
    recording.bounds = (KeelAabb){{-3, -50, -3}, {3, 50, 3}};
    recording.layers = KEEL_DRAW_CHARACTERS;
    Replay replay = replay_begin(recording, 4);

    int passed = 0, stuck = 0, fell = 0;
    clock_t spent = 0;
    for (int step = 0; step < SECONDS * RATE; step++) {
        for (int i = 0; i < WALKERS; i++) {
            int turns = (step + i) % RATE == 0, is_grounded = states[i].flags & KEEL_CHARACTER_GROUNDED;
            if (turns) moves[i].velocity = heading(random_between(&seed, 0, TAU));
            moves[i].jump_speed = turns && is_grounded && random_between(&seed, 0, 1) < 0.2f ? SPEED : 0;
        }
        clock_t began = clock();
        must(keel_character_move(world, KEEL_ARRAY(moves, WALKERS), DT, KEEL_BUFFER(states, WALKERS)));
        spent += clock() - began;
        must(keel_world_step(world, DT));
        replay_step(&replay, world);
        for (int i = 0; i < WALKERS; i++) {
            passed += passed_through(last[i], states[i].position);
            if ((step + i) % RATE == 0) {
                int has_stayed = distance_between(a_second_ago[i], states[i].position) < 0.1;
                stuck += has_stayed && is_stuck(moves[i].character, &states[i]);
                a_second_ago[i] = states[i].position;
            }
            last[i] = states[i].position;
            if (last[i].y > bottom - 2 * person.height) continue;
            fell++;
            person.position = last[i] = free_place();
            must(keel_character_set(world, moves[i].character, &person));
        }
    }
    replay_end(&replay);
    printf("%.2f us a move; %d passed through, %d stuck, %d walked off the level\n",
           1e6 * (double)spent / CLOCKS_PER_SEC / (WALKERS * SECONDS * RATE), passed, stuck, fell);
    free(floor_areas);
    obj_free(&mesh);
    must(keel_world_destroy(world));
    return passed || stuck;
}
