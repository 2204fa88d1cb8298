// Rollback through the C interface.
#include "check.h"
#include "pile.h"

int main(void) {
    KeelWorld world, other;
    KeelSnapshot snapshot;
    CHECK_OK(keel_world_create(NULL, &world));
    CHECK_OK(keel_world_create(NULL, &other));
    CHECK_OK(keel_snapshot_create(&snapshot));
    CHECK_REFUSED(keel_world_restore(world, snapshot), KEEL_INVALID_ARGUMENT, "nothing has been saved");

    pour_pile(world, 300);
    uint64_t saved = hash_after(world, 5);
    CHECK_OK(keel_world_save(world, snapshot));
    uint64_t later = hash_after(world, 10);
    CHECK(later != saved);
    CHECK_OK(keel_world_restore(world, snapshot));
    CHECK(hash_after(world, 0) == saved);
    CHECK(hash_after(world, 10) == later);

    CHECK_REFUSED(keel_world_restore(other, snapshot), KEEL_INVALID_HANDLE, "another world");
    CHECK_OK(keel_world_destroy(world));
    CHECK_OK(keel_world_save(other, snapshot));
    CHECK_OK(keel_world_restore(other, snapshot));
    CHECK_OK(keel_snapshot_destroy(snapshot));
    CHECK_REFUSED(keel_world_save(other, snapshot), KEEL_INVALID_HANDLE, "snapshot");
    CHECK_OK(keel_world_destroy(other));
    return 0;
}
