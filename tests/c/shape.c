// Shapes and cooking through the C interface.
#include "check.h"

#define ARRAY(items) array_of(items, sizeof(items) / sizeof((items)[0]), sizeof((items)[0]))

static KeelArray array_of(const void* data, size_t count, size_t size) {
    KeelArray array = {data, (uint32_t)count, (uint32_t)size, (uint32_t)size, 0};
    return array;
}

// Reports on a shape, and destroys it.
static KeelShapeInfo consume(KeelShape shape) {
    KeelShapeInfo info;
    info.size = sizeof info;
    CHECK_OK(keel_shape_get_info(shape, &info));
    CHECK_OK(keel_shape_destroy(shape));
    return info;
}

// A tetrahedron of volume 1/6, with its positions inside larger vertices, as a renderer keeps them.
static const float vertices[4][5] = {{0, 0, 0, 9, 9}, {1, 0, 0, 9, 9}, {0, 1, 0, 9, 9}, {0, 0, 1, 9, 9}};
static const uint16_t short_triangles[4][3] = {{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}};

static KeelMeshDef tetrahedron(void) {
    KeelMeshDef def;
    CHECK_OK(keel_mesh_def_init(&def, sizeof def));
    def.vertices = ARRAY(vertices);
    def.vertices.record_size = sizeof(KeelVec3);
    def.triangles = ARRAY(short_triangles);
    return def;
}

static void primitives_report_their_kind_and_volume(void) {
    const double pi = 3.14159265358979;
    KeelVec3 half = {1, 2, 3}, mirror = {-2, 1, 1};
    KeelArray points = tetrahedron().vertices;
    KeelShape shape, scaled;
    CHECK_OK(keel_shape_create_sphere(3, &shape));
    CHECK_REFUSED(keel_shape_create_scaled(shape, &mirror, &scaled), KEEL_UNSUPPORTED, "uniform");
    CHECK_NEAR(consume(shape).volume, 36 * pi, 1e-4);
    CHECK_REFUSED(keel_shape_destroy(shape), KEEL_INVALID_HANDLE, "destroyed");
    CHECK_OK(keel_shape_create_capsule(1, 2, &shape));
    CHECK(consume(shape).bounds.max.y == 3);
    CHECK_OK(keel_shape_create_box(&half, &shape));
    CHECK_NEAR(consume(shape).inertia.xx, 48 * (4 + 9) / 3.0, 1e-4);
    CHECK_OK(keel_shape_create_cylinder(1, 2, &shape));
    CHECK_NEAR(consume(shape).volume, 4 * pi, 1e-5);
    CHECK_OK(keel_shape_create_plane(&shape));
    CHECK(consume(shape).kind == KEEL_SHAPE_PLANE);
    CHECK_OK(keel_shape_create_hull(&points, 0, &shape));
    CHECK_OK(keel_shape_create_scaled(shape, &mirror, &scaled));
    CHECK(consume(shape).kind == KEEL_SHAPE_HULL && consume(scaled).centroid.x == -0.5f);
    CHECK_REFUSED(keel_shape_create_sphere(-1, &shape), KEEL_INVALID_ARGUMENT, "radius is -1");
    CHECK_REFUSED(keel_shape_create_sphere(1, NULL), KEEL_INVALID_ARGUMENT, "shape is null");
}

static void a_mesh_takes_short_indices_and_gives_them_back(void) {
    KeelMeshDef def = tetrahedron();
    KeelShape mesh;
    KeelMeshReport report;
    report.size = sizeof report;
    CHECK_OK(keel_shape_create_mesh(&def, &mesh));
    CHECK_OK(keel_shape_get_mesh_report(mesh, &report));
    CHECK(report.triangles == 4 && report.is_closed && !report.is_inside_out && report.open_edges == 0);

    KeelVec3 points[4];
    uint32_t triangles[4][3], point_count, triangle_count, pair[2], pair_count;
    KeelBuffer point_room = {points, 4, 12, 12, 0}, triangle_room = {triangles, 4, 12, 12, 0};
    CHECK_OK(keel_shape_tessellate(mesh, NULL, NULL, &point_count, &triangle_count));
    CHECK(point_count == 4 && triangle_count == 4);
    CHECK_OK(keel_shape_tessellate(mesh, &point_room, &triangle_room, &point_count, &triangle_count));
    CHECK(points[triangles[3][0]].x == 1 && points[triangles[3][2]].z == 1);

    // The copy's square corner pokes through the slanted face.
    KeelTransform shifted = {{0.3f, 0.3f, 0.3f}, {0, 0, 0, 1}};
    KeelBuffer pair_room = {pair, 1, sizeof pair, sizeof pair, 0};
    CHECK_OK(keel_shape_find_touching_triangles(mesh, mesh, &shifted, &pair_room, &pair_count));
    CHECK(pair_count == 3 && pair[0] == 3 && pair[1] == 0);
    CHECK_NEAR(consume(mesh).volume, 1 / 6.0, 1e-7);

    const uint32_t wrong[2][3] = {{0, 1, 2}, {0, 1, 70000}};
    def.triangles = ARRAY(wrong);
    CHECK_REFUSED(keel_shape_create_mesh(&def, &mesh), KEEL_INVALID_ARGUMENT, "triangles[1] is [0, 1, 70000]");
    def.triangles.record_size = 4;
    CHECK_REFUSED(keel_shape_create_mesh(&def, &mesh), KEEL_INVALID_ARGUMENT, "triangles.record_size");
    def.triangles.count = 100000000;
    CHECK_REFUSED(keel_shape_create_mesh(&def, &mesh), KEEL_LIMIT_EXCEEDED, "67108864");
}

static void an_edit_leaves_the_old_height_field_alone(void) {
    const float heights[6] = {0, 0, 0, 0, 1, 0}, peak[1] = {5};
    const uint16_t materials[2] = {3, KEEL_HOLE};
    KeelHeightFieldDef def, patch;
    KeelShape field, edited;
    CHECK_OK(keel_height_field_def_init(&def, sizeof def));
    patch = def;
    def.samples_x = 3, def.samples_z = 2, def.spacing_z = 4;
    def.heights = ARRAY(heights), def.materials = ARRAY(materials);
    CHECK_OK(keel_shape_create_height_field(&def, &field));
    patch.samples_x = patch.samples_z = 1;
    patch.heights = ARRAY(peak);
    CHECK_REFUSED(keel_shape_edit_height_field(field, 3, 0, &patch, &edited), KEEL_INVALID_ARGUMENT, "along x is 3");
    CHECK_OK(keel_shape_edit_height_field(field, 1, 0, &patch, &edited));
    KeelVec3 corner = consume(field).bounds.max;
    CHECK(corner.x == 1 && corner.y == 1 && corner.z == 4 && consume(edited).bounds.max.y == 5);
}

static void a_compound_outlives_the_handles_of_its_children(void) {
    float distances[27];
    for (int i = 0; i < 27; i++) distances[i] = i == 13 ? -1.0f : 1.0f;
    KeelFieldDef def;
    CHECK_OK(keel_field_def_init(&def, sizeof def));
    def.samples_x = def.samples_y = def.samples_z = 3;
    def.origin = (KeelVec3){-1, -1, -1};
    def.cell_size = 1;
    def.distances = *KEEL_ARRAY(distances, 27);
    KeelShape field, compound;
    CHECK_OK(keel_shape_create_field(&def, &field));

    KeelChild children[2] = {{0, {{0, 0, 0}, {0, 0, 0, 1}}, 0}, {0, {{4, 0, 0}, {0, 0, 0, 1}}, 0}}, child;
    KeelArray list = ARRAY(children);
    children[0].shape = field;
    CHECK_REFUSED(keel_shape_create_compound(&list, &compound), KEEL_INVALID_HANDLE, "children[1]");
    children[1].shape = field;
    CHECK_OK(keel_shape_create_compound(&list, &compound));
    CHECK_OK(keel_shape_destroy(field));
    CHECK_REFUSED(keel_shape_get_child(compound, 2, NULL, NULL), KEEL_INVALID_ARGUMENT, "index is 2");
    CHECK_OK(keel_shape_get_child(compound, 1, &child.shape, &child.transform));
    CHECK(child.transform.translation.x == 4 && consume(child.shape).kind == KEEL_SHAPE_FIELD);
    KeelShapeInfo info = consume(compound);
    CHECK(info.child_count == 2 && info.bounds.max.x == 4.5f);
}

static void every_level_of_detail_is_cooked_from_one_mesh(void) {
    const KeelShapeKind kinds[] = {KEEL_SHAPE_COMPOUND, KEEL_SHAPE_HULL, KEEL_SHAPE_MESH, KEEL_SHAPE_FIELD};
    KeelMeshDef mesh_def = tetrahedron();
    KeelShape mesh, cooked;
    KeelCookDef def;
    CHECK_OK(keel_shape_create_mesh(&mesh_def, &mesh));
    CHECK_OK(keel_cook_def_init(&def, sizeof def));
    for (def.kind = KEEL_COOK_DECOMPOSITION; def.kind <= KEEL_COOK_FIELD; def.kind++) {
        CHECK_OK(keel_shape_cook(mesh, &def, &cooked));
        KeelShapeInfo info = consume(cooked);
        CHECK(info.kind == kinds[def.kind]);
        CHECK_NEAR(info.volume, 1 / 6.0, 0.002);
    }
    for (def.kind = KEEL_COOK_BOUNDING_SPHERE; def.kind <= KEEL_COOK_BOUNDING_CYLINDER; def.kind++) {
        KeelChild child;
        CHECK_OK(keel_shape_cook(mesh, &def, &cooked));
        CHECK_OK(keel_shape_get_child(cooked, 0, &child.shape, NULL));
        CHECK(consume(child.shape).kind == def.kind - KEEL_COOK_BOUNDING_SPHERE && consume(cooked).volume > 1 / 6.0);
    }
    CHECK_REFUSED(keel_shape_cook(mesh, &def, &cooked), KEEL_INVALID_ARGUMENT, "kind is 9");
    CHECK_OK(keel_shape_destroy(mesh));
}

int main(void) {
    primitives_report_their_kind_and_volume();
    a_mesh_takes_short_indices_and_gives_them_back();
    an_edit_leaves_the_old_height_field_alone();
    a_compound_outlives_the_handles_of_its_children();
    every_level_of_detail_is_cooked_from_one_mesh();
    return 0;
}
