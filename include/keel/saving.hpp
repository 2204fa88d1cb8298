// Saved states, in memory and as bytes.

#ifndef KEEL_SAVING_HPP
#define KEEL_SAVING_HPP

#include "outputs.hpp"
#include "owner.hpp"

#include <utility>

namespace keel {

// In the stored format.
class Bytes : public Owner<keel_bytes_destroy> {
public:
    using Owner::Owner;

    const void* data() const { return view().first; }
    uint64_t size() const { return view().second; }

private:
    std::pair<const void*, uint64_t> view() const {
        std::pair<const void*, uint64_t> found{};
        keel_bytes_get(handle(), &found.first, &found.second);
        return found;
    }
};

class Snapshot : public Owner<keel_snapshot_destroy> {
public:
    using Owner::Owner;

    static Result<Snapshot> create() { return detail::get<Snapshot, KeelSnapshot>(keel_snapshot_create); }
    Result<Bytes> delta_from(const Snapshot& base) const {
        return detail::get<Bytes, KeelBytes>(keel_snapshot_delta, base.handle(), handle());
    }
};

// Leaves `out` empty if the two saved worlds are the same.
template <class String>
Status first_difference(const void* a, uint64_t a_size, const void* b, uint64_t b_size, String& out) {
    return detail::text(out, keel_first_difference, a, a_size, b, b_size);
}

}  // namespace keel

#endif
