// The batch kernels, on each back end, without a world.
#include "check.h"

static const float ZEROS[3] = {0, 0, 0}, ONES[3] = {1, 1, 1};

static void refit_bounds_a_turned_capsule_and_its_parent(KeelBackend backend) {
    const float radius[2] = {0.5f, 1}, half[2] = {2, 0}, x[2] = {10, -3}, turn[2] = {1, 0};
    KeelPlacedShapes shapes = {{0}, {NULL, half, NULL}, radius, {x, ZEROS, ZEROS}, {ZEROS, ZEROS, turn}, ONES};
    float low[3][3], high[3][3];
    KeelColumnsOut min = {low[0], low[1], low[2]}, max = {high[0], high[1], high[2]};
    CHECK_OK(keel_kernel_refit_shapes(backend, &shapes, 2, &min, &max));
    CHECK_NEAR(high[0][0], 12.5, 1e-5);
    CHECK_NEAR(high[1][0], 0.5, 1e-5);

    KeelColumns child_min = {low[0], low[1], low[2]}, child_max = {high[0], high[1], high[2]};
    KeelColumnsOut root_min = {low[0] + 2, low[1] + 2, low[2] + 2}, root_max = {high[0] + 2, high[1] + 2, high[2] + 2};
    CHECK_OK(keel_kernel_refit_nodes(backend, &child_min, &child_max, 2, &root_min, &root_max));
    CHECK(low[0][2] == low[0][1] && high[0][2] == high[0][0]);

    CHECK_REFUSED(keel_kernel_refit_shapes(backend, &shapes, 2, &min, &min), KEEL_INVALID_ARGUMENT, "overlaps");
    CHECK_REFUSED(keel_kernel_refit_shapes(backend, NULL, 2, &min, &max), KEEL_INVALID_ARGUMENT, "shapes is null");
    shapes.rotation_w = ZEROS;
    CHECK_REFUSED(keel_kernel_refit_shapes(backend, &shapes, 2, &min, &max), KEEL_INVALID_ARGUMENT, "shapes[1]");
}

static void sweep_counts_the_pairs_that_do_not_fit(KeelBackend backend) {
    const float low[3] = {2, 0, 1}, high[3] = {3, 1, 2};
    KeelColumns min = {low, ZEROS, ZEROS}, max = {high, ONES, ONES};
    uint32_t axis, order[3];
    KeelIndexPair pair;
    uint64_t count;
    CHECK_OK(keel_kernel_sweep(backend, &min, &max, 3, &axis, KEEL_BUFFER(order, 3), KEEL_BUFFER(&pair, 1), &count));
    CHECK(axis == 0 && order[0] == 1 && order[1] == 2 && order[2] == 0);
    CHECK(count == 2 && pair.low == 1 && pair.high == 2);
    CHECK_REFUSED(keel_kernel_sweep(backend, &max, &min, 3, NULL, NULL, NULL, &count), KEEL_INVALID_ARGUMENT,
                  "boxes[0]");
}

static void support_takes_one_shape_for_many_directions(KeelBackend backend) {
    const float radius = 0.5f, half_height = 2, dx[2] = {3, 0}, dy[2] = {4, -1};
    KeelColumns sizes = {&radius, &half_height, NULL}, directions = {dx, dy, ZEROS};
    float x[2], y[2], z[2];
    KeelColumnsOut points = {x, y, z};
    CHECK_OK(keel_kernel_support(backend, KEEL_PRIMITIVE_CAPSULE, &sizes, 1, &directions, 2, &points, 2));
    CHECK_NEAR(x[0], 0.3, 1e-6);
    CHECK_NEAR(y[1], -2.5, 1e-6);
    CHECK_REFUSED(keel_kernel_support(backend, KEEL_PRIMITIVE_BOX, &sizes, 1, &directions, 2, &points, 2),
                  KEEL_INVALID_ARGUMENT, "sizes is null");

    const float heights[3] = {0, 5, -5};
    const uint32_t starts[3] = {0, 1, 3};
    KeelColumns vertices = {ZEROS, heights, ZEROS};
    uint32_t indices[2];
    CHECK_OK(keel_kernel_support_hulls(backend, &vertices, 3, NULL, &directions, 2, indices));
    CHECK(indices[0] == 1 && indices[1] == 2);
    CHECK_OK(keel_kernel_support_hulls(backend, &vertices, 3, starts, &directions, 2, indices));
    CHECK(indices[0] == 0 && indices[1] == 2);
}

static void clip_measures_a_tetrahedron(KeelBackend backend) {
    const float c[9][4] = {{0, 0, 0, 1}, {0, 0, 0, 0}, {0, 0, 0, 0}, {0, 1, 0, 0}, {1, 0, 0, 1},
                           {0, 0, 1, 0}, {1, 0, 0, 0}, {0, 0, 1, 0}, {0, 1, 0, 1}};
    KeelColumns corners[3] = {{c[0], c[1], c[2]}, {c[3], c[4], c[5]}, {c[6], c[7], c[8]}};
    KeelPlane planes[2] = {{{0, 1, 0}, 0.5f}, {{0, 1, 0}, 9}};
    KeelClipped below[2];
    CHECK_OK(keel_kernel_clip(backend, corners, 4, KEEL_ARRAY(planes, 2), KEEL_BUFFER(below, 2)));
    CHECK_NEAR(below[0].volume, 7.0 / 48, 1e-6);
    CHECK_NEAR(below[0].waterplane_area, 0.125, 1e-6);
    CHECK_NEAR(below[1].centroid.y, 0.25, 1e-6);
    planes[1].offset = NAN;
    CHECK_REFUSED(keel_kernel_clip(backend, corners, 4, KEEL_ARRAY(planes, 2), KEEL_BUFFER(below, 2)),
                  KEEL_INVALID_ARGUMENT, "planes[1]");
}

int main(void) {
    for (KeelBackend backend = KEEL_BACKEND_AUTO; backend <= KEEL_BACKEND_PORTABLE; backend++) {
        refit_bounds_a_turned_capsule_and_its_parent(backend);
        sweep_counts_the_pairs_that_do_not_fit(backend);
        support_takes_one_shape_for_many_directions(backend);
        clip_measures_a_tetrahedron(backend);
    }
    return 0;
}
