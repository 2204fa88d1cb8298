// The caller's arrays, as Keel reads and writes them.

#ifndef KEEL_SPAN_HPP
#define KEEL_SPAN_HPP

#include "../keel.h"

#include <cstddef>
#include <initializer_list>
#include <iterator>
#include <type_traits>
#include <utility>

namespace keel {

// Records that the caller owns: an array, a container, a braced list, or one member of each of an array's structs.
// Span<const T> is a KeelArray, and Span<T> a KeelBuffer.
template <class T>
class Span {
    using Record = std::remove_const_t<T>;
    using Raw = std::conditional_t<std::is_const_v<T>, KeelArray, KeelBuffer>;
    template <class Range>
    using Item = std::remove_pointer_t<decltype(std::data(std::declval<Range&>()))>;

public:
    Span() = default;

    // A count too great for Keel saturates, and so is refused.
    Span(T* first, std::size_t count, std::size_t stride = sizeof(T))
        : raw_{first, narrow(count), narrow(stride), sizeof(T), 0} {}

    template <class Range, class = std::enable_if_t<std::is_convertible_v<Item<Range>*, T*>>>
    Span(Range&& range) : Span(std::data(range), std::size(range), sizeof(Item<Range>)) {}

    // The list lasts only to the end of the call that it is written in.
    Span(std::initializer_list<Record> list) : Span(list.begin(), list.size()) {}

    template <class Range, class Struct>
    Span(Range& range, Record Struct::*member)
        : Span(std::size(range) ? &(std::data(range)->*member) : nullptr, std::size(range), sizeof(Item<Range>)) {}

    uint32_t size() const { return raw_.count; }
    const Raw* raw() const { return &raw_; }
    // For an output that may be left out. Only `{}` is null, so a container that was left empty is still refused.
    const Raw* raw_or_null() const { return raw_.record_size ? &raw_ : nullptr; }

private:
    static uint32_t narrow(std::size_t value) {
        return value < UINT32_MAX ? static_cast<uint32_t>(value) : UINT32_MAX;
    }

    Raw raw_{};
};

}  // namespace keel

#endif
