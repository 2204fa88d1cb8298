// Keel: 3D rigid-body physics. Generated from src/ffi by `make header`; do not edit.
//
// These rules hold for every function.
// - Units are metres, kilograms, seconds and radians. Quaternions are (x, y, z, w).
// - A function that can fail returns KeelStatus. keel_last_error() then names the cause, and nothing has changed.
// - Arguments come in this order: the world, what is acted on, inputs, outputs. A pointer may be null only where a
//   comment says so.
// - Handles are 64-bit values, zero being none. A stale or foreign handle is an error, never a crash.
// - A struct that starts with `size` may grow. Before Keel reads one, fill it with its _init function, passing its
//   sizeof, and change what you need. Before Keel writes one, set `size` to its sizeof. Leave `reserved` at zero.
// - Arrays are passed as KeelArray (read) or KeelBuffer (written). The caller owns them, and Keel keeps no pointer.
//   A call that lists results reports how many there are, even if the buffer holds fewer or is null.
// - A call that changes many things checks them all first, and names the index that it refuses. Its name ends in
//   _batch if there is also a call for one.
// - Reads and queries may run on many threads at once. A write, step or destroy waits for those that are running.
//   One that meets another gives KEEL_BUSY, and so does a read that meets one, but see keel_world_set_shared. A call
//   from a callback never waits: it gives KEEL_BUSY.

#ifndef KEEL_H
#define KEEL_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#else
// The KeelArray or KeelBuffer argument for `n` records at the typed pointer `records`.
#define KEEL_ARRAY(records, n) (&(KeelArray){(records), (uint32_t)(n), sizeof *(records), sizeof *(records), 0})
#define KEEL_BUFFER(records, n) (&(KeelBuffer){(records), (uint32_t)(n), sizeof *(records), sizeof *(records), 0})
#endif
@SECTIONS@
#ifdef __cplusplus
}
#endif

#endif
