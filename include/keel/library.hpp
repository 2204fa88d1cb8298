// What belongs to the library as a whole.

#ifndef KEEL_LIBRARY_HPP
#define KEEL_LIBRARY_HPP

#include "../keel.h"

namespace keel {

inline uint32_t version() { return keel_version(); }
inline const char* backend_name(KeelBackend backend = KEEL_BACKEND_AUTO) { return keel_backend_name(backend); }
// For a batch of queries, which succeeds even if it refuses some. Otherwise use a result's message().
inline const char* last_error() { return keel_last_error(); }

}  // namespace keel

#endif
