// Scenes for the tests of keel.hpp, which the Makefile builds without exceptions or RTTI.
#ifndef KEEL_TEST_WRAPPER_H
#define KEEL_TEST_WRAPPER_H

#include "check.h"
#include <keel.hpp>
#include <vector>

constexpr float DT = 1.0f / 60;
constexpr KeelQuat UNTURNED{0, 0, 0, 1};

inline keel::World world_with_ground() {
    keel::World world = keel::World::create().value();
    world.create_collider(world.create_body(keel::BodyDef()).value(), keel::Shape::plane().value()).check();
    return world;
}

inline KeelBody add_ball(keel::World& world, KeelPosition position, uint32_t flags = 0) {
    keel::BodyDef body;
    body.type = KEEL_BODY_DYNAMIC;
    body.position = position;
    keel::ColliderDef collider;
    collider.flags = flags;
    KeelBody id = world.create_body(body).value();
    world.create_collider(id, keel::Shape::sphere(0.5f).value(), collider).check();
    return id;
}

inline void run(keel::World& world, int steps) {
    while (steps--) world.step(DT).check();
}

inline KeelCollider collider_of(const keel::World& world, KeelBody body) {
    std::vector<KeelCollider> colliders;
    CHECK(world.body_colliders(body, colliders) && colliders.size() == 1);
    return colliders[0];
}

inline keel::Query ray_down_from(KeelPosition position) {
    keel::Query ray;
    ray.position = position;
    ray.direction = {0, -1, 0};
    return ray;
}

#endif
