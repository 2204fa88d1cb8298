// Reads the positions and faces of a Wavefront OBJ file, as exporters write them, and ignores its looks.
#ifndef KEEL_EXAMPLES_OBJ_H
#define KEEL_EXAMPLES_OBJ_H

#include <errno.h>
#include <keel.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct ObjMesh {
    KeelPosition* positions;  // As the file has them.
    KeelVec3* vertices;       // The same as floats, from the origin that obj_set_origin gives.
    uint32_t* indices;        // Three for each triangle, from zero.
    uint32_t vertex_count;
    uint32_t triangle_count;
    char error[256];  // Why the file was refused, and on which line.
} ObjMesh;

enum {
    OBJ_MAX_ITEMS = 1 << 26,
    // Cutting a concave polygon can take cubic time.
    OBJ_MAX_CORNERS = 4096,
};

typedef struct ObjReader {
    ObjMesh* mesh;
    const char* at;
    const char* end;
    unsigned long line;
    char word[128];
    // Every face in turn: its line, its number of corners, and their vertices. A face may precede its vertices.
    uint32_t* faces;
    size_t face_words, face_capacity, vertex_capacity, triangles;
} ObjReader;

static inline void obj_free(ObjMesh* mesh) {
    free(mesh->positions);
    free(mesh->vertices);
    free(mesh->indices);
    mesh->positions = NULL;
    mesh->vertices = NULL;
    mesh->indices = NULL;
    mesh->vertex_count = mesh->triangle_count = 0;
}

static inline int obj_refuse(ObjReader* reader, const char* why) {
    ObjMesh* mesh = reader->mesh;
    int length = snprintf(mesh->error, sizeof mesh->error, "line %lu: %s", reader->line, why);
    if (reader->word[0]) snprintf(mesh->error + length, sizeof mesh->error - (size_t)length, ": '%.40s'", reader->word);
    return 0;
}

// The length of the line break at `at`, or zero.
static inline int obj_break_length(const ObjReader* reader, const char* at) {
    if (at == reader->end || (*at != '\n' && *at != '\r')) return 0;
    return *at == '\r' && at + 1 < reader->end && at[1] == '\n' ? 2 : 1;
}

static inline int obj_is_continuation(const ObjReader* reader) {
    return *reader->at == '\\' && obj_break_length(reader, reader->at + 1);
}

// Reads the line's next word, if it has one. A word that is too long, or is not text, gets a '?'.
static inline int obj_next_word(ObjReader* reader) {
    size_t length = 0;
    while (reader->at < reader->end && *reader->at != '#' && !obj_break_length(reader, reader->at)) {
        int is_blank = memchr(" \t\f\v", *reader->at, 4) || obj_is_continuation(reader);
        if (is_blank && length > 0) break;
        if (obj_is_continuation(reader)) {
            reader->at += obj_break_length(reader, reader->at + 1);
            reader->line++;
        } else if (!is_blank && length + 1 < sizeof reader->word) {
            reader->word[length++] = *reader->at > ' ' && *reader->at <= '~' ? *reader->at : '?';
        } else if (!is_blank) {
            reader->word[length - 1] = '?';
        }
        reader->at++;
    }
    reader->word[length] = 0;
    return length > 0;
}

// `items`, with room for one more than `count`, or null with `items` left as it was.
static inline void* obj_grow(void* items, size_t count, size_t* capacity, size_t item_size) {
    if (count < *capacity) return items;
    void* grown = realloc(items, (2 * count + 64) * item_size);
    if (grown) *capacity = 2 * count + 64;
    return grown;
}

// A weight or a colour after the coordinates is ignored.
static inline int obj_read_vertex(ObjReader* reader) {
    ObjMesh* mesh = reader->mesh;
    double position[3];
    for (int axis = 0; axis < 3; axis++) {
        char* rest;
        if (!obj_next_word(reader)) return obj_refuse(reader, "a vertex needs three coordinates");
        position[axis] = strtod(reader->word, &rest);
        if (*rest || !(fabs(position[axis]) < 1e38)) return obj_refuse(reader, "a coordinate must be a finite number");
    }
    if (mesh->vertex_count == OBJ_MAX_ITEMS) return obj_refuse(reader, "too many vertices");
    void* grown = obj_grow(mesh->positions, mesh->vertex_count, &reader->vertex_capacity, sizeof position);
    if (!grown) return obj_refuse(reader, "out of memory");
    mesh->positions = (KeelPosition*)grown;
    memcpy(&mesh->positions[mesh->vertex_count++], position, sizeof position);
    return 1;
}

static inline int obj_push(ObjReader* reader, uint32_t word) {
    void* grown = obj_grow(reader->faces, reader->face_words, &reader->face_capacity, sizeof word);
    if (!grown) return obj_refuse(reader, "out of memory");
    reader->faces = (uint32_t*)grown;
    reader->faces[reader->face_words++] = word;
    return 1;
}

static inline int obj_read_face(ObjReader* reader) {
    size_t start = reader->face_words;
    uint32_t corners = 0;
    if (!obj_push(reader, (uint32_t)reader->line) || !obj_push(reader, 0)) return 0;
    while (obj_next_word(reader)) {
        char* rest;
        long index = strtol(reader->word, &rest, 10), known = (long)reader->mesh->vertex_count;
        if (rest == reader->word || (*rest && *rest != '/')) return obj_refuse(reader, "an index must be a whole number");
        if (index == 0 || index < -known || index > OBJ_MAX_ITEMS) return obj_refuse(reader, "no vertex has this index");
        if (++corners > OBJ_MAX_CORNERS) return obj_refuse(reader, "a face has at most 4096 corners");
        if (!obj_push(reader, (uint32_t)(index < 0 ? known + index : index - 1))) return 0;
    }
    if (corners < 3) return obj_refuse(reader, "a face needs three corners");
    reader->faces[start + 1] = corners;
    reader->triangles += corners - 2;
    return reader->triangles <= OBJ_MAX_ITEMS || obj_refuse(reader, "too many triangles");
}

static inline int obj_read_lines(ObjReader* reader) {
    for (; reader->at < reader->end; reader->line++) {
        const char* start = reader->at;
        obj_next_word(reader);
        int is_vertex = !strcmp(reader->word, "v"), is_face = !strcmp(reader->word, "f");
        if (!strcmp(reader->word, "surf")) return obj_refuse(reader, "free-form surfaces are not read");
        if (!strcmp(reader->word, "facet") || !strcmp(reader->word, "ply")) {
            return obj_refuse(reader, "this is not OBJ, but the keel command reads it");
        }
        if ((is_vertex && !obj_read_vertex(reader)) || (is_face && !obj_read_face(reader))) return 0;
        while (obj_next_word(reader)) continue;
        while (reader->at < reader->end && !obj_break_length(reader, reader->at)) reader->at++;
        if (memchr(start, 0, (size_t)(reader->at - start))) {
            return obj_refuse(reader, "this is not ASCII or UTF-8 text, but the keel command may read it");
        }
        reader->at += obj_break_length(reader, reader->at);
    }
    return 1;
}

// Twice the area of a triangle as seen along `normal`: positive if it is counter-clockwise.
static inline double obj_turn(KeelPosition a, KeelPosition b, KeelPosition c, const double normal[3]) {
    double u[3] = {b.x - a.x, b.y - a.y, b.z - a.z};
    double v[3] = {c.x - a.x, c.y - a.y, c.z - a.z};
    return normal[0] * (u[1] * v[2] - u[2] * v[1]) + normal[1] * (u[2] * v[0] - u[0] * v[2]) +
           normal[2] * (u[0] * v[1] - u[1] * v[0]);
}

// Whether corner `tip` is convex, and cutting it off cuts off no other.
static inline int obj_is_ear(const KeelPosition* vertices, const uint32_t* corners, uint32_t count, uint32_t tip,
                             const double normal[3]) {
    KeelPosition a = vertices[corners[tip - 1]], b = vertices[corners[tip]], c = vertices[corners[(tip + 1) % count]];
    if (obj_turn(a, b, c, normal) <= 0) return 0;
    for (uint32_t step = 2; step + 1 < count; step++) {
        KeelPosition p = vertices[corners[(tip + step) % count]];
        if (obj_turn(a, b, p, normal) > 0 && obj_turn(b, c, p, normal) > 0 && obj_turn(c, a, p, normal) >= 0) return 0;
    }
    return 1;
}

// Cuts ears off a polygon, so a convex one becomes a fan from its first corner. One that has no ear does too.
static inline void obj_triangulate(ObjMesh* mesh, uint32_t* corners, uint32_t count) {
    static const double axes[3][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    const KeelPosition* vertices = mesh->positions;
    double normal[3] = {0, 0, 0};
    for (uint32_t i = 2; i < count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            normal[axis] += obj_turn(vertices[corners[0]], vertices[corners[i - 1]], vertices[corners[i]], axes[axis]);
        }
    }
    for (int has_ears = 1; count >= 3; count--) {
        uint32_t tip = 1;
        while (has_ears && tip < count && !obj_is_ear(vertices, corners, count, tip, normal)) tip++;
        if (tip == count) has_ears = 0, tip = 1;
        uint32_t* triangle = mesh->indices + 3 * (size_t)mesh->triangle_count++;
        for (uint32_t i = 0; i < 3; i++) triangle[i] = corners[(tip - 1 + i) % count];
        memmove(corners + tip, corners + tip + 1, (count - tip - 1) * sizeof *corners);
    }
}

// The middle of the triangles' bounds.
static inline KeelPosition obj_middle(const ObjMesh* mesh) {
    KeelPosition low = mesh->positions[mesh->indices[0]], high = low;
    for (size_t i = 0; i < 3 * (size_t)mesh->triangle_count; i++) {
        KeelPosition p = mesh->positions[mesh->indices[i]];
        low.x = fmin(low.x, p.x), low.y = fmin(low.y, p.y), low.z = fmin(low.z, p.z);
        high.x = fmax(high.x, p.x), high.y = fmax(high.y, p.y), high.z = fmax(high.z, p.z);
    }
    KeelPosition middle = {(low.x + high.x) / 2, (low.y + high.y) / 2, (low.z + high.z) / 2};
    return middle;
}

// Floats are half a metre coarse at map coordinates, so a mesh that was drawn there needs an origin near it.
static inline void obj_set_origin(ObjMesh* mesh, KeelPosition origin) {
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        KeelPosition p = mesh->positions[i];
        KeelVec3 vertex = {(float)(p.x - origin.x), (float)(p.y - origin.y), (float)(p.z - origin.z)};
        mesh->vertices[i] = vertex;
    }
}

static inline int obj_make_triangles(ObjReader* reader) {
    ObjMesh* mesh = reader->mesh;
    reader->line -= reader->line > 1;
    if (reader->triangles == 0) return obj_refuse(reader, "the file ends without a face");
    mesh->indices = (uint32_t*)malloc(3 * reader->triangles * sizeof(uint32_t));
    mesh->vertices = (KeelVec3*)calloc((size_t)mesh->vertex_count + 1, sizeof(KeelVec3));
    if (!mesh->indices || !mesh->vertices) return obj_refuse(reader, "out of memory");
    KeelPosition origin = {0, 0, 0};
    obj_set_origin(mesh, origin);
    for (size_t at = 0; at < reader->face_words; at += 2 + reader->faces[at + 1]) {
        uint32_t count = reader->faces[at + 1], *corners = reader->faces + at + 2;
        for (uint32_t i = 0; i < count; i++) {
            if (corners[i] < mesh->vertex_count) continue;
            reader->line = reader->faces[at];
            snprintf(reader->word, sizeof reader->word, "%lu", (unsigned long)corners[i] + 1);
            return obj_refuse(reader, "no vertex has this index");
        }
        obj_triangulate(mesh, corners, count);
    }
    return 1;
}

// Parses `size` bytes, which need no terminator. Returns 1 and a mesh for obj_free, or 0 and only `mesh->error`.
static inline int obj_parse(const char* text, size_t size, ObjMesh* mesh) {
    ObjReader reader;
    memset(&reader, 0, sizeof reader);
    memset(mesh, 0, sizeof *mesh);
    reader.mesh = mesh;
    reader.at = size > 0 ? text : "";
    reader.end = reader.at + size;
    reader.line = 1;
    if (size >= 3 && !memcmp(text, "\xEF\xBB\xBF", 3)) reader.at += 3;
    int is_read = obj_read_lines(&reader) && obj_make_triangles(&reader);
    free(reader.faces);
    if (!is_read) obj_free(mesh);
    return is_read;
}

// As obj_parse, for a file or a pipe.
static inline int obj_load(const char* path, ObjMesh* mesh) {
    FILE* file = fopen(path, "rb");
    char* text = NULL;
    size_t size = 0, capacity = 0;
    int is_sound = file != NULL;
    while (is_sound && !feof(file)) {
        void* grown = obj_grow(text, size, &capacity, 1);
        if (grown) text = (char*)grown;
        size_t added = grown ? fread(text + size, 1, capacity - size, file) : 0;
        is_sound = grown && !ferror(file);
        size += added;
        // This will be refused, so a large binary file need not be read to its end.
        if (is_sound && memchr(text + size - added, 0, added)) break;
    }
    memset(mesh, 0, sizeof *mesh);
    if (!is_sound) snprintf(mesh->error, sizeof mesh->error, "%s", strerror(errno));
    if (file) fclose(file);
    is_sound = is_sound && obj_parse(text, size, mesh);
    free(text);
    return is_sound;
}

// A one-sided mesh that borrows `mesh`'s arrays.
static inline KeelMeshDef obj_mesh_def(const ObjMesh* mesh) {
    KeelArray vertices = {mesh->vertices, mesh->vertex_count, sizeof(KeelVec3), sizeof(KeelVec3), 0};
    KeelArray triangles = {mesh->indices, mesh->triangle_count, 3 * sizeof(uint32_t), 3 * sizeof(uint32_t), 0};
    KeelMeshDef def;
    keel_mesh_def_init(&def, sizeof def);
    def.vertices = vertices;
    def.triangles = triangles;
    return def;
}

#endif
