// A ball of 1,000 kg swings through a brick wall, on a chain whose links weigh 1 kg each.
#include "common/replay.h"
#include <math.h>

enum { LINKS = 16, ROWS = 10, COLUMNS = 9, STEPS = 300 };

static const float PIVOT_HEIGHT = 11, LINK_LENGTH = 0.5f, BALL_RADIUS = 0.9f;

static KeelBodyDef weighing(float mass, double x) {
    KeelBodyDef def = body_at(KEEL_BODY_DYNAMIC, x, PIVOT_HEIGHT, 0);
    def.flags |= KEEL_BODY_OWN_MASS;
    def.mass = mass;
    return def;
}

static KeelJoint join(KeelWorld world, KeelBody first, KeelBody second, double x) {
    KeelJointDef def = {.size = sizeof def};
    KeelJoint joint;
    must(keel_joint_def_preset(world, KEEL_JOINT_BALL, first, second, &(KeelPose){{x, PIVOT_HEIGHT, 0}, {0, 0, 0, 1}}, NULL, &def));
    must(keel_joint_create(world, &def, &joint));
    return joint;
}

// The chain starts level, stretched out along -x from the crane's arm.
static KeelBody hang_ball(KeelWorld world, KeelJoint* joints) {
    add_block(world, (KeelPosition){0, PIVOT_HEIGHT / 2, -7}, (KeelVec3){0.7f, PIVOT_HEIGHT, 0.7f});
    KeelBody last = add_block(world, (KeelPosition){0, PIVOT_HEIGHT + 0.4, -3.4}, (KeelVec3){0.7f, 0.8f, 7.9f});
    KeelShape link, ball = make_sphere(BALL_RADIUS);
    must(keel_shape_create_capsule(0.1f, LINK_LENGTH / 2 - 0.1f, &link));
    for (int i = 0; i <= LINKS; i++) {
        double end = -LINK_LENGTH * i;
        KeelBodyDef def = i < LINKS ? weighing(1, end - LINK_LENGTH / 2) : weighing(1000, end - BALL_RADIUS);
        def.rotation = (KeelQuat){0, 0, 1, 1};
        KeelBody next = add_body(world, def, collider_of(i < LINKS ? link : ball));
        joints[i] = join(world, last, next, end);
        last = next;
    }
    must(keel_shape_destroy(link));
    must(keel_shape_destroy(ball));
    return last;
}

// Returns a brick from the middle of the top row.
static KeelBody build_wall(KeelWorld world) {
    KeelColliderDef brick = collider_of(make_box(0.5f, 0.5f, 0.98f));
    KeelBody top = 0;
    brick.density = 200;
    for (int row = 0; row < ROWS; row++) {
        int count = COLUMNS - row % 2;
        for (int i = 0; i < count; i++) {
            KeelBody body = add_body(world, body_at(KEEL_BODY_DYNAMIC, 1, 0.25 + 0.5 * row, i - (count - 1) / 2.0), brick);
            if (i == count / 2) top = body;
        }
    }
    must(keel_shape_destroy(brick.shape));
    return top;
}

int main(void) {
    KeelWorld world = make_world(1);
    KeelJoint joints[LINKS + 1];
    add_block(world, (KeelPosition){0, -1, 0}, (KeelVec3){400, 2, 400});
    KeelBody ball = hang_ball(world, joints), top_brick = build_wall(world);

    KeelRecorderDef recording = replay_def("Wrecking ball");
    recording.layers = KEEL_DRAW_JOINTS | KEEL_DRAW_CONTACTS;
    recording.eye = (KeelVec3){-12, 7, 15};
    recording.target = (KeelVec3){0.5f, 5.2f, 0};
    Replay replay = replay_begin(recording, 1);
    replay_name(&replay, ball, "ball");

    float stretch = 0;
    for (int step = 0; step < STEPS; step++) {
        KeelJointState states[LINKS + 1];
        float gaps = 0;
        must(keel_world_step(world, DT));
        replay_step(&replay, world);
        must(keel_joint_get_states(world, KEEL_ARRAY(joints, LINKS + 1), KEEL_BUFFER(states, LINKS + 1)));
        for (int i = 0; i <= LINKS; i++) gaps += states[i].linear_error;
        stretch = fmaxf(stretch, gaps / (LINKS * LINK_LENGTH));
    }
    replay_end(&replay);

    double height = state_of(world, top_brick).position.y;
    printf("the chain stretched by at most %.3f%%, and the top brick ended %.2f m up\n", 100 * stretch, height);
    must(keel_world_destroy(world));
    return !(stretch < 0.02f && height < ROWS / 4.0);
}
