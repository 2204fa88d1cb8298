// What Linux and glibc can tell about this process. Nothing here calls Keel.
#ifndef KEEL_TEST_PROCESS_H
#define KEEL_TEST_PROCESS_H

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define REQUIRE(condition) \
    ((condition) ? (void)0 : (fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, #condition), exit(1)))

// With an arena for each thread, the heap's own overhead would depend on timing.
static inline void use_one_heap(void) {
    REQUIRE(mallopt(M_ARENA_MAX, 1));
}

static inline long heap_bytes(void) {
    struct mallinfo2 heap = mallinfo2();
    return (long)(heap.uordblks + heap.hblkhd);
}

static inline int has_line_with(const char* path, const char* text) {
    FILE* file = fopen(path, "r");
    char line[4096];
    int found = 0;
    REQUIRE(file);
    while (!found && fgets(line, sizeof line, file)) found = strstr(line, text) != NULL;
    fclose(file);
    return found;
}

// Linux goes on counting a thread for a moment after it has been joined.
static inline int thread_count_becomes(int count) {
    char line[32];
    snprintf(line, sizeof line, "Threads:\t%d\n", count);
    for (int tries = 0; tries < 5000; tries++) {
        if (has_line_with("/proc/self/status", line)) return 1;
        nanosleep(&(struct timespec){0, 1000000}, NULL);
    }
    return 0;
}

#endif
