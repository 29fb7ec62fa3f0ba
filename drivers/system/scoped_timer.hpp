#pragma once

#include <chrono>

namespace plait::drivers {

/// Adds the time that it lives to a total.
class ScopedTimer {
public:
    explicit ScopedTimer(double& seconds) : seconds_(seconds) {}
    ScopedTimer(const ScopedTimer&) = delete;
    ScopedTimer& operator=(const ScopedTimer&) = delete;
    ~ScopedTimer() { seconds_ += std::chrono::duration<double>(Clock::now() - start_).count(); }

private:
    using Clock = std::chrono::steady_clock;

    double& seconds_;
    Clock::time_point start_ = Clock::now();
};

}  // namespace plait::drivers
