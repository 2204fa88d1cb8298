// The examples' OBJ reader.
#include "../../c_examples/common/obj.h"

#include "check.h"

#define TRIANGLE "v 0 0 0\nv 1 0 0\nv 0 1 0\n"

// Parses from a copy with no terminator, so that a sanitizer sees any read past the end.
static int parse(const char* text, size_t size, ObjMesh* mesh) {
    char* copy = malloc(size + !size);
    memcpy(copy, text, size);
    int is_read = obj_parse(copy, size, mesh);
    free(copy);
    return is_read;
}

static int is_refused(const char* text, const char* words) {
    ObjMesh mesh;
    return !parse(text, strlen(text), &mesh) && !mesh.vertices && !mesh.indices && strstr(mesh.error, words);
}

static const char exported[] =
    "\xEF\xBB\xBFv 0 0 0 1 0.5 0\r\n# a comment\r\nmtllib a.mtl\r\no caf\xC3\xA9\n\tv\t+1e0 0 0 # another\r"
    "v 1 1 \\\r\n 0\n\nvt 0 0\nvn 0 0 1\ns off\nf 1/1/1 2//1 3/1 4\nv 0 1 0\nl 1 2\nf -1 -2 -4";

static void reads_what_exporters_write(void) {
    const uint32_t expected[] = {0, 1, 2, 0, 2, 3, 3, 2, 0};
    ObjMesh mesh;
    CHECK(parse(exported, sizeof exported - 1, &mesh));
    CHECK(mesh.vertex_count == 4 && mesh.triangle_count == 3 && !memcmp(mesh.indices, expected, sizeof expected));
    CHECK(mesh.vertices[1].x == 1 && mesh.vertices[2].y == 1);

    KeelMeshDef def = obj_mesh_def(&mesh);
    KeelShape shape;
    CHECK_OK(keel_shape_create_mesh(&def, &shape));
    CHECK_OK(keel_shape_destroy(shape));
    obj_free(&mesh);
}

static void a_concave_polygon_keeps_its_outline(void) {
    const double up[3] = {0, 0, 1};
    for (int first = 0; first < 6; first++) {
        char text[200];
        int length = sprintf(text, "v 0 0 0\nv 2 0 0\nv 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nf");
        for (int i = 0; i < 6; i++) length += sprintf(text + length, " %d", (first + i) % 6 + 1);
        ObjMesh mesh;
        CHECK(parse(text, (size_t)length, &mesh) && mesh.triangle_count == 4);
        double area = 0;
        for (const uint32_t* i = mesh.indices; i < mesh.indices + 12; i += 3) {
            area += fabs(obj_turn(mesh.positions[i[0]], mesh.positions[i[1]], mesh.positions[i[2]], up)) / 2;
        }
        CHECK(area == 3);
        obj_free(&mesh);
    }
}

static void map_coordinates_keep_their_digits(void) {
    const char text[] = "v 500000.1 0 5400000.3\nv 500002.4 0 5400000.3\nv 500000.1 1 5400002.6\nf 1 2 3";
    ObjMesh mesh;
    CHECK(parse(text, sizeof text - 1, &mesh));
    obj_set_origin(&mesh, obj_middle(&mesh));
    CHECK(mesh.vertices[1].x == 1.15f && mesh.vertices[1].y == -0.5f && mesh.vertices[1].z == -1.15f);
    obj_free(&mesh);
}

static void names_the_line_of_each_fault(void) {
    CHECK(is_refused("", "line 1: the file ends without a face"));
    CHECK(is_refused("\r\nv 1 2\n3", "line 2: a vertex needs three coordinates"));
    CHECK(is_refused("v 1 2 nan", "line 1: a coordinate must be a finite number: 'nan'"));
    CHECK(is_refused("v 1 2 1e99", "line 1: a coordinate"));
    CHECK(is_refused("v 1,5 2 3", "'1,5'"));
    CHECK(is_refused(TRIANGLE "f 1 2", "line 4: a face needs three corners"));
    CHECK(is_refused(TRIANGLE "f 1 2 x", "line 4: an index must be a whole number"));
    CHECK(is_refused(TRIANGLE "f 0 1 2", "line 4: no vertex has this index: '0'"));
    CHECK(is_refused(TRIANGLE "f 1 2 -4", "line 4: no vertex"));
    CHECK(is_refused(TRIANGLE "f 1 2 4\nf 1 2 3\n", "line 4: no vertex has this index: '4'"));
    CHECK(is_refused(TRIANGLE "f 1 2 99999999999999999999", "line 4: no vertex"));
    CHECK(is_refused(TRIANGLE "f 1 2 3\nsurf 0 1 0 1 1 2 3 1", "line 5: free-form surfaces are not read"));
    CHECK(is_refused("solid\nfacet normal 0 0 1", "line 2: this is not OBJ"));

    ObjMesh mesh;
    CHECK(!parse("\xFF\xFEv\0 \0", 6, &mesh) && strstr(mesh.error, "line 1: this is not ASCII or UTF-8"));
    CHECK(!obj_load("no such file.obj", &mesh) && mesh.error[0]);
}

static void a_damaged_file_is_refused_or_sound(void) {
    uint32_t seed = 1;
    for (int round = 0; round < 20000; round++) {
        char text[sizeof exported];
        memcpy(text, exported, sizeof text);
        for (int change = 0; change < 3; change++) {
            seed = seed * 1664525 + 1013904223;
            text[(seed >> 8) % sizeof text] = "0159-/\\#\r\n fve."[seed >> 28];
        }
        ObjMesh mesh;
        CHECK(parse(text, sizeof text - 1 - (size_t)round % 32, &mesh) || !strncmp(mesh.error, "line ", 5));
        for (uint32_t i = 0; i < 3 * mesh.triangle_count; i++) CHECK(mesh.indices[i] < mesh.vertex_count);
        obj_free(&mesh);
    }
}

int main(void) {
    reads_what_exporters_write();
    a_concave_polygon_keeps_its_outline();
    map_coordinates_keep_their_digits();
    names_the_line_of_each_fault();
    a_damaged_file_is_refused_or_sound();
    return 0;
}
