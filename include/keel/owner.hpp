// The base of each class that owns a handle.

#ifndef KEEL_OWNER_HPP
#define KEEL_OWNER_HPP

#include "../keel.h"

#include <utility>

namespace keel {

// Destroys its handle when it goes. It can be moved but not copied. No other call may be using a World then.
template <KeelStatus (*destroy)(uint64_t)>
class Owner {
public:
    Owner() = default;
    explicit Owner(uint64_t adopted) : handle_(adopted) {}
    Owner(Owner&& other) noexcept : handle_(other.release()) {}
    Owner& operator=(Owner&& other) noexcept {
        Owner previous(std::exchange(handle_, other.release()));
        return *this;
    }
    ~Owner() {
        if (handle_) destroy(handle_);
    }

    uint64_t handle() const { return handle_; }
    [[nodiscard]] uint64_t release() noexcept { return std::exchange(handle_, uint64_t{0}); }

private:
    uint64_t handle_ = 0;
};

}  // namespace keel

#endif
