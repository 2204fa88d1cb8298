// Three people run on an animation. A ball hits the second, who staggers and runs on. A heavier one hits the third, who
// staggers and falls. It fails if they do otherwise.
#include "common/replay.h"
#include <math.h>

enum { RUNNERS = 3, BONES = 16, STEPS = 480 };
enum { PELVIS, BELLY, CHEST, HEAD, LEFT_ARM, RIGHT_ARM = 10 };
// From each side's upper arm.
enum { FOREARM = 1, THIGH = 3, SHIN, FOOT };

static const float SPEED = 4, STRIDES = 1.4f, TAU = 6.2831853f;
// A blow of this many N s takes all of a runner's strength, and what is left grows back at this rate, in 1/s.
static const float KNOCKOUT = 150, RECOVERY = 2.4f;

static KeelQuat about(float x, float y, float z, float angle) {
    float sine = sinf(angle / 2);
    return (KeelQuat){x * sine, y * sine, z * sine, cosf(angle / 2)};
}

static KeelQuat times(KeelQuat a, KeelQuat b) {
    return (KeelQuat){a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
                      a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

// What a game's animation system would give.
static void run_cycle(const KeelBoneDef* skeleton, float time, KeelTransform* bones) {
    float phase = TAU * STRIDES * time;
    for (int i = 0; i < BONES; i++) bones[i] = skeleton[i].bind;
    bones[PELVIS].translation.y += 0.03f + 0.03f * sinf(2 * phase);
    bones[BELLY].rotation = about(1, 0, 0, 0.15f);
    bones[CHEST].rotation = about(0, 1, 0, -0.2f * sinf(phase));
    for (int side = -1; side <= 1; side += 2) {
        KeelTransform* limbs = &bones[side > 0 ? LEFT_ARM : RIGHT_ARM];
        float swing = side * sinf(phase), lift = side * cosf(phase);
        limbs[0].rotation = times(about(1, 0, 0, 0.6f * swing), about(0, 0, 1, -1.3f * side));
        limbs[FOREARM].rotation = about(0, 1, 0, -side * (1.4f - 0.3f * swing));
        limbs[THIGH].rotation = about(1, 0, 0, -0.25f - 0.7f * swing);
        limbs[SHIN].rotation = about(1, 0, 0, 0.95f + 0.8f * lift);
        limbs[FOOT].rotation = about(1, 0, 0, 0.3f * swing);
    }
}

static KeelBody throw_ball(KeelWorld world, double x, float mass) {
    KeelBodyDef def = body_at(KEEL_BODY_DYNAMIC, x + 0.05, 2.5, 6);
    def.linear_velocity.z = -8;
    def.flags |= KEEL_BODY_OWN_MASS;
    def.mass = mass;
    KeelColliderDef collider = collider_of(make_sphere(0.15f));
    collider.flags = KEEL_COLLIDER_CONTACT_EVENTS;
    KeelBody ball = add_body(world, def, collider);
    must(keel_shape_destroy(collider.shape));
    return ball;
}

// Each runner's colliders have its number, from 1, as their user data.
static void feel_blows(KeelWorld world, KeelRigDrive* drives) {
    KeelContactEvent events[32];
    uint32_t count;
    must(keel_world_get_contact_events(world, KEEL_BUFFER(events, 32), &count));
    for (uint32_t i = 0; i < count && i < 32; i++) {
        uint64_t runner = events[i].collider_user_data[0] + events[i].collider_user_data[1];
        KeelVec3 impulse = events[i].impulse;
        float blow = sqrtf(impulse.x * impulse.x + impulse.y * impulse.y + impulse.z * impulse.z);
        if (runner && blow > 1 && drives[runner - 1].mode == KEEL_RIG_POWERED) {
            printf("runner %d takes %.0f N s\n", (int)runner, blow);
            drives[runner - 1].weight = fmaxf(drives[runner - 1].weight - blow / KNOCKOUT, 0.05f);
        }
    }
}

int main(void) {
    KeelWorld world = make_world(0);
    add_block(world, (KeelPosition){0, -1, 0}, (KeelVec3){20, 2, 80});

    KeelBoneDef skeleton[BONES];
    KeelRigDrive drives[RUNNERS];
    KeelRig rigs[RUNNERS];
    uint32_t count;
    must(keel_bone_def_humanoid(1.8f, 75, KEEL_BUFFER(skeleton, BONES), &count));
    for (int i = 0; i < RUNNERS; i++) {
        KeelRigDef def;
        KeelColliderDef collider = collider_of(0);
        collider.user_data = (uint64_t)i + 1;
        must(keel_rig_def_init(&def, sizeof def));
        must(keel_rig_create(world, &def, KEEL_ARRAY(skeleton, BONES), &collider, &rigs[i]));
        drives[i] = (KeelRigDrive){rigs[i], KEEL_RIG_POWERED, 1, {{2.0 * (i - 1), 0, -4}, {0, 0, 0, 1}}, KEEL_RIG_TELEPORT, 0};
    }

    KeelRecorderDef recording = replay_def("Ragdolls");
    recording.layers = KEEL_DRAW_CHARACTERS;
    recording.eye = (KeelVec3){8, 2.5f, 4};
    recording.target = (KeelVec3){0, 1, 3};
    Replay replay = replay_begin(recording, 1);
    KeelTransform bones[RUNNERS * BONES];
    for (int step = 0; step < STEPS; step++) {
        if (step == 60) {
            throw_ball(world, 0, 8);
            throw_ball(world, 2, 30);
        }
        for (int i = 0; i < RUNNERS; i++) run_cycle(skeleton, (float)step * DT, &bones[i * BONES]);
        must(keel_rig_drive(world, KEEL_ARRAY(drives, RUNNERS), KEEL_ARRAY(bones, RUNNERS * BONES), NULL));
        must(keel_world_step(world, DT));
        replay_step(&replay, world);
        feel_blows(world, drives);

        must(keel_rig_get_transforms(world, KEEL_ARRAY(rigs, RUNNERS), KEEL_BONE_SPACE_RIG, 1,
                                     KEEL_BUFFER(bones, RUNNERS * BONES)));
        for (int i = 0; i < RUNNERS; i++) {
            // The animation waits for a runner who has been thrown back, and gives up on one who has sunk.
            KeelVec3 pelvis = bones[i * BONES + PELVIS].translation;
            drives[i].pose.position.z += drives[i].weight * SPEED * DT + (1 - drives[i].weight) * pelvis.z;
            drives[i].weight = fminf(drives[i].weight * (1 + RECOVERY * DT), 1);
            drives[i].flags = 0;
            if (pelvis.y < 0.6f && drives[i].mode == KEEL_RIG_POWERED) {
                printf("runner %d falls at %.1f s\n", i + 1, step * DT);
                drives[i].mode = KEEL_RIG_LIMP;
            }
        }
    }
    replay_end(&replay);

    float heads[RUNNERS];
    for (int i = 0; i < RUNNERS; i++) heads[i] = bones[i * BONES + HEAD].translation.y;
    printf("their necks end at %.2f, %.2f and %.2f m\n", heads[0], heads[1], heads[2]);
    must(keel_world_destroy(world));
    return !(heads[0] > 1.4f && heads[1] > 1.4f && heads[2] < 0.5f && drives[1].pose.position.z < drives[0].pose.position.z - 0.1);
}
