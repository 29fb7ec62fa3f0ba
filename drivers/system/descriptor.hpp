#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <string>
#include <system_error>
#include <utility>

namespace plait::drivers {

/// Returns a system call's result, or throws if it failed.
template <class Result>
Result checked(Result result, const char* failure) {
    if (result < 0) {
        throw std::system_error(errno, std::generic_category(), failure);
    }
    return result;
}

/// Owns a file descriptor.
class Descriptor {
public:
    Descriptor() = default;
    explicit Descriptor(int number) : number_(number) {}
    Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
    Descriptor& operator=(Descriptor&& other) noexcept {
        std::swap(number_, other.number_);
        return *this;
    }
    ~Descriptor() {
        if (number_ >= 0) {
            close(number_);
        }
    }

    int get() const { return number_; }
    /// Leaves it open until the process ends.
    void release() { number_ = -1; }

private:
    int number_ = -1;
};

/// Both ends are closed on exec.
struct Pipe {
    Pipe() {
        std::array<int, 2> ends{};
        checked(pipe2(ends.data(), O_CLOEXEC), "cannot make a pipe");
        reader = Descriptor(ends[0]);
        writer = Descriptor(ends[1]);
    }

    Descriptor reader;
    Descriptor writer;
};

}  // namespace plait::drivers
