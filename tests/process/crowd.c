// Hundreds of cubes in one place, under caps on the address space. A step runs or is refused, and the process lives.
#define _POSIX_C_SOURCE 200809L
#include "../../c_examples/common/scene.h"
#include "../c/check.h"
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static KeelStatus step_under(rlim_t cap) {
    int outcome;
    if (fork() == 0) {
        KeelWorld world;
        CHECK(setrlimit(RLIMIT_AS, &(struct rlimit){cap, cap}) == 0);
        CHECK_OK(keel_world_create(NULL, &world));
        KeelShape cube = make_box(1, 1, 1);
        for (int i = 0; i < 150; i++) add_body(world, body_at(KEEL_BODY_DYNAMIC, 0, 2, 0), collider_of(cube));
        _exit(100 + keel_world_step(world, DT));
    }
    CHECK(wait(&outcome) > 0 && WIFEXITED(outcome));
    return WEXITSTATUS(outcome) - 100;
}

int main(void) {
    rlim_t first = 30 << 20, cap = first;
    KeelStatus status;
    while ((status = step_under(cap)) == KEEL_OUT_OF_MEMORY) cap += cap / 8;
    CHECK(status == KEEL_OK && cap > first);
    return 0;
}
