// C's view of every struct in keel.h. leaves.inc lists the scalars within each.

#include <keel.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>

// A line for each struct: its name, size and alignment, and the offset and size of each scalar.
const char *probe_layout(void) {
    static char text[1 << 17];
    char *end = text;
#define NUMBER(path) end += sprintf(end, " %zu+%zu", offsetof(T, path), sizeof(((T *)0)->path));
#define POINTER NUMBER
#define STRUCT(name, leaves)                                                       \
    {                                                                              \
        typedef name T;                                                            \
        typedef struct { char first; T value; } Padded;                            \
        end += sprintf(end, #name " %zu %zu", sizeof(T), offsetof(Padded, value)); \
        leaves end += sprintf(end, "\n");                                          \
    }
#include "leaves.inc"
#undef NUMBER
#undef POINTER
#undef STRUCT
    return text;
}

// Expects a struct's numbers to be 1, 2, 3... and makes them 2, 3, 4... Returns how many were otherwise, or -1.
int probe_count_up(const char *wanted, void *record) {
    int next = 1, wrong = 0;
#define NUMBER(path)            \
    wrong += (double)value->path != next; \
    value->path = ++next;
#define POINTER(path) wrong += value->path != NULL;
#define STRUCT(name, leaves)           \
    if (strcmp(wanted, #name) == 0) {  \
        name *value = record;          \
        leaves return wrong;           \
    }
#include "leaves.inc"
    return -1;
}
