// Keel for C++17: owners, spans and results over keel.h, which is the manual for every call and struct.
//
// It needs no exceptions and no RTTI. Each method is the C function of the like name: World::create_body is
// keel_body_create. An owner's handle() works with any C function, so the two can be mixed freely.
//
// A call that takes a Vector or a String resizes it to hold the whole answer, and empties it if it is refused.
// std::vector and std::string will do, with any allocator. Include this file, and not its parts.

#ifndef KEEL_HPP
#define KEEL_HPP

// Xlib defines Status, Unreal check, and windows.h min and max, which the standard headers use. Each is put back below.
#pragma push_macro("Status")
#pragma push_macro("check")
#pragma push_macro("min")
#pragma push_macro("max")
#undef Status
#undef check
#undef min
#undef max

#include "keel/descriptors.hpp"
#include "keel/kernels.hpp"
#include "keel/library.hpp"
#include "keel/pool.hpp"
#include "keel/recorder.hpp"
#include "keel/saving.hpp"
#include "keel/shape.hpp"
#include "keel/tile.hpp"
#include "keel/water.hpp"
#include "keel/world.hpp"

#pragma pop_macro("Status")
#pragma pop_macro("check")
#pragma pop_macro("min")
#pragma pop_macro("max")

#endif
