#include "../../c_examples/common/obj.h"

void read_and_cook(const char* text, size_t size) {
    ObjMesh mesh;
    if (!obj_parse(text, size, &mesh)) {
        if (!mesh.error[0]) abort();
        return;
    }
    for (uint32_t i = 0; i < 3 * mesh.triangle_count; i++) {
        if (mesh.indices[i] >= mesh.vertex_count) abort();
    }
    KeelMeshDef def = obj_mesh_def(&mesh);
    KeelShape shape;
    KeelStatus status = keel_shape_create_mesh(&def, &shape);
    if (status == KEEL_INTERNAL_ERROR) abort();
    if (status == KEEL_OK) keel_shape_destroy(shape);
    obj_free(&mesh);
}
