#pragma once

#include <atomic>
#include <functional>
#include <future>
#include <vector>

#include "encoder/prover.hpp"

namespace plait::drivers {

/// Tasks on threads of their own, each of which may prove its part of a claim. The race is over
/// once all have, or one has found a witness or failed. Tasks must poll the flag that says so.
class Race {
public:
    Race(std::atomic<bool>& is_over, std::size_t parts) : is_over_(is_over), unproved_(parts) {}
    Race(const Race&) = delete;
    Race& operator=(const Race&) = delete;
    /// Stops the tasks, and leaves the flag as it was at the start.
    ~Race() {
        is_over_ = true;
        tasks_.clear();
        is_over_ = false;
    }

    void start(std::function<encoder::Answer()> find) {
        ++running_;
        tasks_.push_back(std::async(std::launch::async, [this, find = std::move(find)] {
            try {
                const encoder::Answer answer = find();
                if (answer == encoder::Answer::witness ||
                    (answer == encoder::Answer::nothing && --unproved_ == 0)) {
                    is_over_ = true;
                }
                --running_;
            } catch (...) {
                is_over_ = true;
                throw;
            }
        }));
    }

    bool is_running() const { return running_ != 0; }

    /// Stops the tasks, and throws what one of them has thrown.
    void finish() {
        is_over_ = true;
        for (std::future<void>& task : tasks_) {
            task.get();
        }
    }

private:
    std::atomic<bool>& is_over_;
    std::atomic<std::size_t> unproved_;
    std::atomic<std::size_t> running_ = 0;
    std::vector<std::future<void>> tasks_;
};

}  // namespace plait::drivers
