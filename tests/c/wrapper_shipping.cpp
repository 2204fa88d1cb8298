// keel.hpp: the hooks, memory, tiles and targets.
#include "wrapper.h"
#include <string>

static void the_hooks_are_objects() {
    struct {
        uint64_t held = 0;
        void* allocate(uint64_t size, uint64_t alignment) {
            held += size;
            return aligned_alloc(alignment, (size + alignment - 1) / alignment * alignment);
        }
        void deallocate(void* memory, uint64_t size) { held -= size, free(memory); }
    } heap;
    struct {
        std::vector<std::string> open;
        std::string first;
        uint64_t begin(const KeelZone& zone) { return open.push_back(zone.name), first = open[0], open.size(); }
        void end(uint64_t token) { CHECK(token == open.size()), open.pop_back(); }
    } profiler;
    CHECK(keel::set_allocator(heap) && keel::set_profiler(profiler));
    {
        keel::World world = world_with_ground();
        keel::Capacities capacities;
        capacities.bodies = 1000;
        CHECK(world.reserve(capacities) && world.set_shared(true) && world.step(DT));
        CHECK(world.memory()->bodies > 100000 && world.memory()->total < heap.held);
        CHECK(keel::allocated_bytes() == heap.held && keel::clear_allocator().code() == KEEL_BUSY);
    }
    CHECK(profiler.open.empty() && profiler.first == "Keel step");
    CHECK(keel::clear_profiler() && heap.held == 0 && keel::clear_allocator());
}

static void a_tile_comes_and_goes() {
    keel::World world = keel::World::create().value();
    keel::Shape plane = keel::Shape::plane().value();
    keel::ColliderDef floor;
    floor.shape = plane.handle();
    std::vector<KeelBody> added(1);
    CHECK(world.add_tile(keel::Tile::create({keel::BodyDef()}, {floor}).value(), added));
    KeelBody ball = add_ball(world, {0, 0.5, 0});
    run(world, 60);
    CHECK(world.unload_bodies(added) && world.info()->bodies == 1);
    run(world, 60);
    CHECK_NEAR(world.state(ball)->position.y, 0.5, 0.01);
}

static void a_motor_takes_a_target() {
    keel::World world = keel::World::create().value();
    KeelBody wheel = add_ball(world, {0, 0, 0});
    KeelJointDef hinge = world.joint_preset(KEEL_JOINT_HINGE, 0, wheel, {{0, 0, 0}, UNTURNED}).value();
    hinge.angular[0].drive = {KEEL_SPRING_ACCELERATION, 0, 1000};
    KeelJointTarget target{};
    target.joint = world.create_joint(hinge).value();
    target.drive = KEEL_DRIVE_ANGULAR_X;
    target.target_velocity = 2;
    CHECK(world.set_joint_targets({target}));
    run(world, 20);
    CHECK_NEAR(world.state(wheel)->angular_velocity.x, 2, 0.01);
}

int main() {
    the_hooks_are_objects();
    a_tile_comes_and_goes();
    a_motor_takes_a_target();
}
