// A wall of welded blocks stands on two piers. A shot makes a hole in it, and then a charge takes away each pier. It
// fails unless the wall stands after the first and falls after the second.
#include "common/replay.h"

enum { COLUMNS = 14, ROWS = 10, PIER_ROWS = 3, PIER_COLUMNS = 4, SHOT = 90, CHARGES = 210, STEPS = 420 };

static const KeelVec3 BLOCK = {0.5f, 0.25f, 0.4f};

static void weld(KeelWorld world, KeelBody first, KeelBody second, KeelPosition at) {
    KeelJointDef def = {.size = sizeof def};
    must(keel_joint_def_preset(world, KEEL_JOINT_FIXED, first, second, &(KeelPose){at, {0, 0, 0, 1}}, NULL, &def));
    def.break_force = 80e3f;
    def.break_torque = 20e3f;
    must(keel_joint_create(world, &def, NULL));
}

// Returns the block in the middle of the top.
static KeelBody build_wall(KeelWorld world, KeelBody ground) {
    KeelBody blocks[ROWS][COLUMNS] = {{0}};
    KeelColliderDef collider = collider_of(make_box(BLOCK.x, BLOCK.y, BLOCK.z));
    collider.density = 1900;
    for (int row = 0; row < ROWS; row++) {
        for (int column = 0; column < COLUMNS; column++) {
            if (row < PIER_ROWS && column >= PIER_COLUMNS && column < COLUMNS - PIER_COLUMNS) continue;
            double x = BLOCK.x * (column + 0.5 - COLUMNS / 2), y = BLOCK.y * (row + 0.5);
            KeelBody block = blocks[row][column] = add_body(world, body_at(KEEL_BODY_DYNAMIC, x, y, 0), collider);
            KeelBody below = row ? blocks[row - 1][column] : ground, beside = column ? blocks[row][column - 1] : 0;
            if (below) weld(world, below, block, (KeelPosition){x, y - BLOCK.y / 2, 0});
            if (beside) weld(world, beside, block, (KeelPosition){x - BLOCK.x / 2, y, 0});
        }
    }
    must(keel_shape_destroy(collider.shape));
    return blocks[ROWS - 1][COLUMNS / 2];
}

static void shoot(KeelWorld world) {
    KeelBodyDef def = body_at(KEEL_BODY_DYNAMIC, 0.25, 1.65, 6);
    KeelColliderDef collider = collider_of(make_sphere(0.08f));
    def.linear_velocity.z = -300;
    collider.density = 7800;
    add_body(world, def, collider);
    must(keel_shape_destroy(collider.shape));
}

static void set_off_charges(KeelWorld world) {
    KeelBlast blast;
    must(keel_blast_init(&blast, sizeof blast));
    blast.impulse = 20000;
    blast.radius = 2.5f;
    for (int side = -1; side <= 1; side += 2) {
        blast.center = (KeelPosition){side * BLOCK.x * (COLUMNS - PIER_COLUMNS) / 2, 0.35, 0.6};
        must(keel_world_blast(world, &blast));
    }
}

int main(void) {
    KeelWorld world = make_world(1);
    KeelBody top = build_wall(world, add_block(world, (KeelPosition){0, -0.5, 0}, (KeelVec3){200, 1, 200}));
    KeelRecorderDef def = replay_def("Falling wall");
    def.layers = 0;
    def.eye = (KeelVec3){7, 4, 9};
    def.target = (KeelVec3){0, 1, 0};
    Replay replay = replay_begin(def, 2);

    double height = state_of(world, top).position.y, drops[2] = {0, 0};
    uint32_t broken[2] = {0, 0};
    for (int step = 0; step < STEPS; step++) {
        uint32_t count;
        if (step == SHOT) shoot(world);
        if (step == CHARGES) set_off_charges(world);
        must(keel_world_step(world, DT));
        must(keel_world_get_joint_events(world, NULL, &count));
        broken[step >= CHARGES] += count;
        drops[step >= CHARGES] = height - state_of(world, top).position.y;
        replay_step(&replay, world);
    }
    replay_end(&replay);
    printf("the shot broke %u welds and the top sank %.3f m; the charges broke %u and it fell %.1f m\n", broken[0],
           drops[0], broken[1], drops[1]);
    must(keel_world_destroy(world));
    return !(broken[0] > 0 && drops[0] < 0.05 && drops[1] > 0.5);
}
