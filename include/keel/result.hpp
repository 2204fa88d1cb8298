// What a call gives back: success or a value, or the reason for its refusal.

#ifndef KEEL_RESULT_HPP
#define KEEL_RESULT_HPP

#include "../keel.h"

#include <cstdio>
#include <cstdlib>
#include <utility>

namespace keel {

// A KeelStatus that is true on success, and that the compiler warns you not to ignore.
class [[nodiscard]] Status {
public:
    Status(KeelStatus code) : code_(code) {}

    explicit operator bool() const { return code_ == KEEL_OK; }
    KeelStatus code() const { return code_; }
    // Read it on the thread that was refused, before that thread's next refusal.
    const char* message() const { return *this ? "" : keel_last_error(); }

    // For a call that only a bug can make fail: prints the message and aborts if it did.
    void check() const {
        if (*this) return;
        std::fprintf(stderr, "keel: %s\n", message());
        std::abort();
    }
    // The same, for a program in which `check` is a macro.
    void value() const { check(); }

private:
    KeelStatus code_;
};

// For a program in which `Status` is a macro.
using Outcome = Status;

// A value, or the reason that there is none. Taking the value of a failure aborts, as check() does.
template <class T>
class [[nodiscard]] Result : public Status {
public:
    Result(Status status, T&& value) : Status(status), value_(std::move(value)) {}

    T& value() & { return check(), value_; }
    const T& value() const& { return check(), value_; }
    T value() && { return check(), std::move(value_); }
    T* operator->() { return &value(); }
    const T* operator->() const { return &value(); }

private:
    T value_;
};

}  // namespace keel

#endif
