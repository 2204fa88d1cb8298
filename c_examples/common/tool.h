// The command line and the mesh of the two examples that measure an OBJ file.
#ifndef KEEL_EXAMPLE_TOOL_H
#define KEEL_EXAMPLE_TOOL_H

#include "obj.h"
#include "scene.h"

// A flag that takes a number. A list of them ends with a null name.
typedef struct {
    const char* name;
    double* value;
} Flag;

static inline void refuse(const char* argument, const char* why, const char* usage) {
    fprintf(stderr, "%s %s\n%s", argument, why, usage);
    exit(2);
}

// Sets the flags that are given, and returns the one argument that is not a flag.
static inline const char* read_arguments(char** arguments, const Flag* flags, const char* usage) {
    const char* path = NULL;
    while (*++arguments) {
        const Flag* flag = flags;
        while (flag->name && strcmp(flag->name, *arguments)) flag++;
        if (!flag->name && (path || **arguments == '-')) refuse(*arguments, "is not an option", usage);
        if (!flag->name) {
            path = *arguments;
            continue;
        }
        char* end = *++arguments;
        if (end) *flag->value = strtod(*arguments, &end);
        if (end == *arguments || *end || !isfinite(*flag->value)) refuse(flag->name, "needs a finite number", usage);
    }
    if (!path) refuse("MESH.obj", "is missing", usage);
    return path;
}

// The shape's origin is at `middle` in the file, which keeps its digits however far out it was drawn.
static inline KeelShape load_mesh(const char* path, uint32_t flags, KeelPosition* middle) {
    ObjMesh mesh;
    if (!obj_load(path, &mesh)) {
        fprintf(stderr, "%s: %s\n", path, mesh.error);
        exit(1);
    }
    *middle = obj_middle(&mesh);
    obj_set_origin(&mesh, *middle);
    KeelMeshDef def = obj_mesh_def(&mesh);
    KeelShape shape;
    def.flags = flags;
    must(keel_shape_create_mesh(&def, &shape));
    obj_free(&mesh);
    return shape;
}

#endif
