#pragma once

#include <atomic>
#include <functional>
#include <future>
#include <thread>
#include <vector>

namespace plait::drivers {

/// Tasks on threads of their own, each of which may prove its part of a claim. The race is over
/// once all have, or one has ended otherwise. Tasks must poll the flag that says so.
class Race {
public:
    Race(std::atomic<bool>& is_over, std::size_t parts) : is_over_(is_over), unproved_(parts) {}
    Race(const Race&) = delete;
    Race& operator=(const Race&) = delete;
    /// Stops the tasks, and leaves the flag as it was at the start.
    ~Race() {
        is_over_ = true;
        threads_.clear();
        is_over_ = false;
    }

    void start(std::function<bool()> proves) {
        std::packaged_task task(std::move(proves));
        results_.push_back(task.get_future().share());
        threads_.emplace_back([this, task = std::move(task), result = results_.back()]() mutable {
            task();
            if (!has_proved(result) || --unproved_ == 0) {
                is_over_ = true;
            }
        });
    }

    /// Stops the tasks, and throws what one of them has thrown.
    void finish() {
        is_over_ = true;
        for (const std::shared_future<bool>& result : results_) {
            result.get();
        }
    }

private:
    static bool has_proved(const std::shared_future<bool>& result) {
        try {
            return result.get();
        } catch (const std::exception&) {
            return false;
        }
    }

    std::atomic<bool>& is_over_;
    std::atomic<std::size_t> unproved_;
    std::vector<std::shared_future<bool>> results_;
    std::vector<std::jthread> threads_;
};

}  // namespace plait::drivers
