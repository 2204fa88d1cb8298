// Makes a world whose only collider is the mesh in an OBJ file.
#ifndef KEEL_EXAMPLE_LEVEL_H
#define KEEL_EXAMPLE_LEVEL_H

#include "obj.h"
#include "scene.h"

// Ends the program if the file is refused. The caller frees `mesh`.
static inline KeelWorld load_level(const char* path, uint32_t mesh_flags, uint32_t threads, ObjMesh* mesh) {
    if (!obj_load(path, mesh)) {
        fprintf(stderr, "%s: %s\n", path, mesh->error);
        exit(1);
    }
    KeelMeshDef def;
    KeelShape shape;
    must(keel_mesh_def_init(&def, sizeof def));
    def.flags = mesh_flags;
    def.vertices = *KEEL_ARRAY(mesh->vertices, mesh->vertex_count);
    def.triangles = (KeelArray){mesh->indices, mesh->triangle_count, 3 * sizeof(uint32_t), 3 * sizeof(uint32_t), 0};
    must(keel_shape_create_mesh(&def, &shape));

    KeelWorld world = make_world(threads);
    add_body(world, body_at(KEEL_BODY_STATIC, 0, 0, 0), collider_of(shape));
    must(keel_shape_destroy(shape));
    return world;
}

#endif
