// Assertions for the C and C++ tests. The first failure ends the program.
#ifndef KEEL_TEST_CHECK_H
#define KEEL_TEST_CHECK_H

#include <keel.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static inline void check_that(int holds, const char* text, const char* file, int line) {
    if (holds) return;
    fprintf(stderr, "%s:%d: %s (last error: %s)\n", file, line, text, keel_last_error());
    exit(1);
}

#define CHECK(condition) check_that(!!(condition), #condition, __FILE__, __LINE__)
#define CHECK_OK(call) CHECK((call) == KEEL_OK)
#define CHECK_NEAR(value, expected, tolerance) CHECK(fabs((double)(value) - (expected)) <= (tolerance))
// The call gives `status`, with a message that contains `words`.
#define CHECK_REFUSED(call, status, words) CHECK((call) == (status) && strstr(keel_last_error(), (words)))

#endif
