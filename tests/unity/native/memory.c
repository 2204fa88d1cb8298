// Counts the bytes that Keel holds, apart from those of the runtime around it. The linker's --wrap routes its calls here.

#include <malloc.h>
#include <stdint.h>

void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size);
int __real_posix_memalign(void **block, size_t alignment, size_t size);
void __real_free(void *block);

static int64_t live_bytes;

static void *counted(void *block, int64_t sign) {
    __atomic_fetch_add(&live_bytes, sign * (int64_t)malloc_usable_size(block), __ATOMIC_RELAXED);
    return block;
}

int64_t probe_live_bytes(void) { return __atomic_load_n(&live_bytes, __ATOMIC_RELAXED); }

void *__wrap_malloc(size_t size) { return counted(__real_malloc(size), 1); }

void *__wrap_calloc(size_t count, size_t size) { return counted(__real_calloc(count, size), 1); }

void *__wrap_realloc(void *block, size_t size) { return counted(__real_realloc(counted(block, -1), size), 1); }

void __wrap_free(void *block) { __real_free(counted(block, -1)); }

int __wrap_posix_memalign(void **block, size_t alignment, size_t size) {
    int failure = __real_posix_memalign(block, alignment, size);
    if (!failure) counted(*block, 1);
    return failure;
}
