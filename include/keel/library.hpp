// What belongs to the library as a whole.

#ifndef KEEL_LIBRARY_HPP
#define KEEL_LIBRARY_HPP

#include "outputs.hpp"

namespace keel {

inline uint32_t version() { return keel_version(); }
inline const char* backend_name(KeelBackend backend = KEEL_BACKEND_AUTO) { return keel_backend_name(backend); }
// For a batch of queries, which succeeds even if it refuses some. Otherwise use a result's message().
inline const char* last_error() { return keel_last_error(); }

// `allocator.allocate(size, alignment)` and `allocator.deallocate(memory, size)` must not throw. It is not copied.
template <class Allocator>
Status set_allocator(Allocator& allocator) {
    KeelAllocate take = [](uint64_t size, uint64_t alignment, void* context) noexcept -> void* {
        return static_cast<Allocator*>(context)->allocate(size, alignment);
    };
    KeelFree give_back = [](void* memory, uint64_t size, void* context) noexcept {
        static_cast<Allocator*>(context)->deallocate(memory, size);
    };
    return keel_set_allocator(take, give_back, nullptr, detail::context_of(allocator));
}
inline Status clear_allocator() { return keel_set_allocator(nullptr, nullptr, nullptr, nullptr); }
inline uint64_t allocated_bytes() { return keel_allocated_bytes(); }

// `profiler.begin(zone)` takes a KeelZone and gives a token for `profiler.end(token)`. Neither may throw.
// It is not copied: keep it while it is set.
template <class Profiler>
Status set_profiler(Profiler& profiler) {
    KeelZoneBegin begin = [](const KeelZone* zone, void* context) noexcept -> uint64_t {
        return static_cast<Profiler*>(context)->begin(*zone);
    };
    KeelZoneEnd end = [](uint64_t token, void* context) noexcept { static_cast<Profiler*>(context)->end(token); };
    return keel_set_profiler(begin, end, detail::context_of(profiler));
}
inline Status clear_profiler() { return keel_set_profiler(nullptr, nullptr, nullptr); }

}  // namespace keel

#endif
