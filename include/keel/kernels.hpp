// The batch kernels, which need no world. Their columns cannot be strided, so they are pointers and not spans.

#ifndef KEEL_KERNELS_HPP
#define KEEL_KERNELS_HPP

#include "outputs.hpp"

namespace keel {

namespace kernel {

inline Status refit_shapes(const KeelPlacedShapes& shapes, uint32_t count, const KeelColumnsOut& low,
                           const KeelColumnsOut& high, KeelBackend backend = KEEL_BACKEND_AUTO) {
    return keel_kernel_refit_shapes(backend, &shapes, count, &low, &high);
}

inline Status refit_nodes(const KeelColumns& child_low, const KeelColumns& child_high, uint32_t child_count,
                          const KeelColumnsOut& low, const KeelColumnsOut& high,
                          KeelBackend backend = KEEL_BACKEND_AUTO) {
    return keel_kernel_refit_nodes(backend, &child_low, &child_high, child_count, &low, &high);
}

// Gives how many pairs there are, which may be more than fit.
inline Result<uint64_t> sweep(const KeelColumns& low, const KeelColumns& high, uint32_t count,
                              Span<KeelIndexPair> pairs = {}, KeelBackend backend = KEEL_BACKEND_AUTO) {
    return detail::get<uint64_t>(keel_kernel_sweep, backend, &low, &high, count, nullptr, nullptr, pairs.raw_or_null());
}

// The first half of a sweep. It gives the axis along which it has put the boxes in `order`.
inline Result<uint32_t> sort_boxes(const KeelColumns& low, const KeelColumns& high, uint32_t count,
                                   Span<uint32_t> order, KeelBackend backend = KEEL_BACKEND_AUTO) {
    uint32_t axis = 0;
    Status status = keel_kernel_sweep(backend, &low, &high, count, &axis, order.raw(), nullptr, nullptr);
    return {status, std::move(axis)};
}

inline Status support(KeelPrimitive kind, const KeelColumns& sizes, uint32_t shape_count,
                      const KeelColumns& directions, uint32_t direction_count, const KeelColumnsOut& points,
                      uint32_t count, KeelBackend backend = KEEL_BACKEND_AUTO) {
    return keel_kernel_support(backend, kind, &sizes, shape_count, &directions, direction_count, &points, count);
}

inline Status support_hulls(const KeelColumns& vertices, uint32_t vertex_count, const KeelColumns& directions,
                            uint32_t count, uint32_t* indices, const uint32_t* starts = nullptr,
                            KeelBackend backend = KEEL_BACKEND_AUTO) {
    return keel_kernel_support_hulls(backend, &vertices, vertex_count, starts, &directions, count, indices);
}

inline Status clip(const KeelColumns (&corners)[3], uint32_t count, Span<const KeelPlane> planes,
                   Span<KeelClipped> out, KeelBackend backend = KEEL_BACKEND_AUTO) {
    return keel_kernel_clip(backend, corners, count, planes.raw(), out.raw());
}

}  // namespace kernel

}  // namespace keel

#endif
