// keel.hpp compiles after a host's macros, can be used among them, and leaves them as they were.
#include <cstring>

#include "host_macros.h"

#define QUOTE(...) #__VA_ARGS__
#define EXPAND(...) QUOTE(__VA_ARGS__)
#define SET_ASIDE_BY_KEEL EXPAND(Status check(1) min(1, 2) max(1, 2))

static const char BEFORE[] = SET_ASIDE_BY_KEEL;
#include <keel.hpp>
static const char AFTER[] = SET_ASIDE_BY_KEEL;

static keel::Outcome advance(keel::World& world) { return world.step(0.5f); }

int main() {
    check(std::strcmp(BEFORE, AFTER) == 0);
    keel::World world = keel::World::create().value();
    advance(world).value();
    Status stepped = advance(world) ? True : False;
    check(stepped && world.info()->time == 1);

    KeelAabb bounds = keel::Shape::sphere(2)->info()->bounds;
    check(max(bounds.min.x, bounds.max.x) >= 2);
}
