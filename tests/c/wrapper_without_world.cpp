// keel.hpp: shapes, water and kernels, which need no world.
#include "wrapper.h"

static const float ZEROS[3] = {0, 0, 0}, ONES[3] = {1, 1, 1};

static keel::Shape mesh_of(const keel::Shape& source) {
    std::vector<KeelVec3> vertices;
    std::vector<keel::TriangleCorners> triangles;
    source.tessellate(vertices, triangles).check();
    keel::MeshDef def;
    def.vertices = *keel::Span<const KeelVec3>(vertices).raw();
    def.triangles = *keel::Span<const keel::TriangleCorners>(triangles).raw();
    keel::Shape mesh = keel::Shape::mesh(def).value();
    std::vector<keel::EdgeEnds> open(1);
    CHECK(mesh.open_edges(open) && open.empty());
    return mesh;
}

static void the_library_names_itself() {
    CHECK(keel::version() == KEEL_VERSION);
    CHECK(!strcmp(keel::backend_name(), keel_backend_name(KEEL_BACKEND_AUTO)));
    CHECK(!strcmp(keel::backend_name(99), "unsupported"));
}

static void descriptors_start_with_their_size_and_defaults() {
    CHECK(keel::Settings().size == sizeof(KeelSettings) && keel::Settings().substeps == 4);
    CHECK(keel::MechanismDef().size == sizeof(KeelMechanismDef) && keel::MechanismDef().ratio != 0);
    CHECK(keel::WheelDef().partner == -1 && keel::BoneDef().parent == -1);
}

static void a_box_becomes_a_closed_mesh_that_touches_another() {
    keel::Shape mesh = mesh_of(keel::Shape::box({1, 1, 1}).value());
    KeelMeshReport report = mesh.mesh_report().value();
    CHECK(report.triangles == 12 && report.is_closed && !report.is_inside_out);
    std::vector<keel::TrianglePair> pairs;
    CHECK(mesh.touching_triangles(mesh, {{1.5f, 0.3f, 0.2f}, UNTURNED}, pairs) && pairs.size() > 2);
    CHECK(pairs.front() < pairs.back() && pairs.back()[0] < 12 && pairs.back()[1] < 12);
    CHECK(mesh.touching_triangles(mesh, {{3, 0, 0}, UNTURNED}, pairs) && pairs.empty());
}

static void a_child_outlives_its_compound() {
    keel::Shape ball = keel::Shape::sphere(1).value();
    keel::Shape compound = keel::Shape::compound({KeelChild{ball.handle(), {{5, 0, 0}, UNTURNED}, 0}}).value();
    keel::Shape::Child child = compound.child(0).value();
    CHECK(!compound.child(1));
    compound = ball.scaled({2, 2, 2}).value();
    CHECK(child.transform.translation.x == 5 && child.shape.info()->kind == KEEL_SHAPE_SPHERE);
}

static void rays_find_an_edit_of_a_height_field() {
    const float level[4] = {}, raised[4] = {2, 2, 2, 2};
    keel::HeightFieldDef def;
    def.samples_x = def.samples_z = 2;
    def.heights = *keel::Span<const float>(level).raw();
    keel::Shape ground = keel::Shape::height_field(def).value();
    def.heights = *keel::Span<const float>(raised).raw();
    keel::Shape hill = ground.edited(0, 0, def).value();

    const KeelPose pose{{0, 1, 0}, UNTURNED};
    const keel::Query ray = ray_down_from({0.25, 10, 0.5});
    CHECK_NEAR(hill.hit(pose, ray).value()->distance, 7, 1e-5);
    CHECK(!hill.hit(pose, ray_down_from({5, 10, 0})).value());
    KeelHit hits[2];
    KeelQueryResult results[2];
    CHECK(keel::Shape::query_batch({ground.handle(), hill.handle()}, {&pose, 2, 0}, {ray, ray}, hits, results));
    CHECK(results[0].count == 1 && results[1].count == 1);
    CHECK_NEAR(hits[0].distance - hits[1].distance, 2, 1e-5);
}

static void a_field_is_made_from_its_samples() {
    std::vector<float> distances(27, 0.5f);
    distances[13] = -0.5f;
    keel::FieldDef def;
    def.samples_x = def.samples_y = def.samples_z = 3;
    def.cell_size = 1;
    def.distances = *keel::Span<const float>(distances).raw();
    CHECK(keel::Shape::field(def)->info()->kind == KEEL_SHAPE_FIELD);
}

static void simplices_are_drawn_for_one_round_or_all() {
    keel::Shape box = keel::Shape::box({1, 1, 1}).value();
    const KeelTransform here{{}, UNTURNED}, there{{4, 0.2f, 0.1f}, {0.1f, 0.2f, 0.3f, 1}};
    std::vector<KeelLine> all, first;
    uint32_t rounds = box.draw_simplices(here, box, there, all).value();
    CHECK(rounds > 1 && box.draw_simplices(here, box, there, first, 0).value() == rounds);
    CHECK(first.size() >= 3 && all.size() > first.size());
}

static void water_bears_a_box_that_the_host_moves() {
    keel::Shape box = keel::Shape::box({1, 1, 1}).value();
    KeelFloatingBody raft{};
    raft.shape = box.handle(), raft.rotation = UNTURNED, raft.mass = 4000, raft.inertia = {2667, 2667, 2667, 0, 0, 0};
    keel::WaterStep step;
    keel::FluidDef lake;
    KeelImmersion wet[1];
    CHECK(keel::water_forces(step, {lake}, {raft}, wet));
    CHECK_NEAR(wet[0].buoyancy.y, 4000 * 9.81, 1);
    keel::BuoyancyDef dry;
    dry.flags = KEEL_BUOYANCY_DISABLED;
    CHECK(keel::water_forces(step, {lake}, {raft}, wet, {dry}) && wet[0].volume == 0);
    std::vector<KeelWaterline> pieces;
    CHECK(keel::waterlines(step, {lake}, {raft}, pieces) && pieces.size() >= 4);
    CHECK(keel::waterlines(step, {lake}, {raft}, pieces, {dry}) && pieces.empty());
    KeelWaterSample sample[1];
    CHECK(keel::sample_water(step, lake, {KeelPosition{0, -2, 0}}, sample) && sample[0].depth == 2);
}

static void kernels_bound_and_sweep_a_row_of_balls() {
    const float x[3] = {9, 0, 1.5f};
    const KeelPlacedShapes balls{{}, {}, ONES, {x, ZEROS, ZEROS}, {ZEROS, ZEROS, ZEROS}, ONES};
    float l[3][4], h[3][4];
    const KeelColumns low{l[0], l[1], l[2]}, high{h[0], h[1], h[2]};
    CHECK(keel::kernel::refit_shapes(balls, 3, {l[0], l[1], l[2]}, {h[0], h[1], h[2]}));
    CHECK(keel::kernel::refit_nodes(low, high, 3, {l[0] + 3, l[1] + 3, l[2] + 3}, {h[0] + 3, h[1] + 3, h[2] + 3}));
    CHECK_NEAR(l[0][3], -1, 1e-5);
    CHECK_NEAR(h[0][3], 10, 1e-5);

    KeelIndexPair pair[1];
    uint32_t order[3];
    CHECK(keel::kernel::sweep(low, high, 3).value() == 1);
    CHECK(keel::kernel::sweep(low, high, 3, pair, KEEL_BACKEND_PORTABLE) && pair[0].low == 1 && pair[0].high == 2);
    CHECK(keel::kernel::sort_boxes(low, high, 3, order).value() == 0 && order[0] == 1 && order[2] == 0);
}

static void kernels_find_supports_and_clip() {
    const float radius = 0.5f, dx[2] = {3, 0}, dy[2] = {4, -1}, heights[3] = {0, 5, -5};
    const KeelColumns directions{dx, dy, ZEROS}, vertices{ZEROS, heights, ZEROS};
    float x[2], y[2], z[2];
    CHECK(keel::kernel::support(KEEL_PRIMITIVE_SPHERE, {&radius, nullptr, nullptr}, 1, directions, 2, {x, y, z}, 2));
    CHECK_NEAR(x[0], 0.3, 1e-6);
    CHECK_NEAR(y[1], -0.5, 1e-6);
    const uint32_t starts[3] = {0, 1, 3};
    uint32_t indices[2];
    CHECK(keel::kernel::support_hulls(vertices, 3, directions, 2, indices) && indices[0] == 1 && indices[1] == 2);
    CHECK(keel::kernel::support_hulls(vertices, 3, directions, 2, indices, starts) && indices[0] == 0);

    const float c[9][4] = {{0, 0, 0, 1}, {0, 0, 0, 0}, {0, 0, 0, 0}, {0, 1, 0, 0}, {1, 0, 0, 1},
                           {0, 0, 1, 0}, {1, 0, 0, 0}, {0, 0, 1, 0}, {0, 1, 0, 1}};
    const KeelColumns tetrahedron[3] = {{c[0], c[1], c[2]}, {c[3], c[4], c[5]}, {c[6], c[7], c[8]}};
    KeelClipped below[1];
    CHECK(keel::kernel::clip(tetrahedron, 4, {KeelPlane{{0, 1, 0}, 0.5f}}, below));
    CHECK_NEAR(below[0].volume, 7.0 / 48, 1e-6);
}

int main() {
    the_library_names_itself();
    descriptors_start_with_their_size_and_defaults();
    a_box_becomes_a_closed_mesh_that_touches_another();
    a_child_outlives_its_compound();
    rays_find_an_edit_of_a_height_field();
    a_field_is_made_from_its_samples();
    simplices_are_drawn_for_one_round_or_all();
    water_bears_a_box_that_the_host_moves();
    kernels_bound_and_sweep_a_row_of_balls();
    kernels_find_supports_and_clip();
}
