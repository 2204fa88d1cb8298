// Turns each form of output that keel.h has into a Result or a filled container. It is not for programs to use.

#ifndef KEEL_OUTPUTS_HPP
#define KEEL_OUTPUTS_HPP

#include "result.hpp"
#include "span.hpp"

#include <optional>
#include <type_traits>
#include <utility>

namespace keel {

namespace detail {

// Calls a function whose last argument is its output.
template <class T, class Raw = T, class Function, class... Arguments>
Result<T> get(Function function, Arguments... arguments) {
    Raw output{};
    Status status = function(arguments..., &output);
    return {status, T(output)};
}

// The same, for an output that starts with its size.
template <class T, class Function, class... Arguments>
Result<T> describe(Function function, Arguments... arguments) {
    T output{};
    output.size = sizeof output;
    Status status = function(arguments..., &output);
    return {status, std::move(output)};
}

// Calls a query that lists hits, for the first of them.
template <class Function, class... Arguments>
Result<std::optional<KeelHit>> first_hit(Function function, Arguments... arguments) {
    KeelHit first{};
    uint32_t count = 0;
    Status status = function(arguments..., Span<KeelHit>(&first, 1).raw(), &count);
    return {status, count ? std::optional(first) : std::nullopt};
}

// Resizes `records` to `count`, and tells whether they had room for that many.
template <class Vector>
bool fit(Vector& records, uint32_t count) {
    bool had_room = count <= records.size();
    records.resize(count);
    return had_room;
}

// Calls a function that lists results, and gives `records` all of them. It allocates only when the list outgrows it.
// Another thread may lengthen the list between two calls, hence the loop.
template <class Record, class Vector, class Function, class... Arguments>
Status list(Vector& records, Function function, Arguments... arguments) {
    for (;;) {
        uint32_t count = 0;
        Status status = function(arguments..., Span<Record>(records).raw(), &count);
        if (fit(records, count) || !status) return status;
    }
}

// The same, for a function whose last arguments are two buffers and then their counts.
template <class RecordA, class RecordB, class VectorA, class VectorB, class Function, class... Arguments>
Status list_both(VectorA& a, VectorB& b, Function function, Arguments... arguments) {
    for (;;) {
        uint32_t a_count = 0, b_count = 0;
        Status status = function(arguments..., Span<RecordA>(a).raw(), Span<RecordB>(b).raw(), &a_count, &b_count);
        bool a_fitted = fit(a, a_count), b_fitted = fit(b, b_count);
        if ((a_fitted && b_fitted) || !status) return status;
    }
}

template <class String>
void drop_terminator(String& text) {
    if (text.size() != 0) text.resize(text.size() - 1);
}

// Calls a function that writes terminated text and the size that it needs, and gives `out` all of the text.
template <class String, class Function, class... Arguments>
Status text(String& out, Function function, Arguments... arguments) {
    Status status = list<char>(out, function, arguments...);
    drop_terminator(out);
    return status;
}

// A callback's context. The callback casts it back to a pointer to the same T, const included.
template <class T>
void* context_of(T& callable) {
    return const_cast<std::remove_const_t<T>*>(&callable);
}

}  // namespace detail

}  // namespace keel

#endif
