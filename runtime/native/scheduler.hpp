#pragma once

#include <boost/context/fiber.hpp>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "runtime/native/guide.hpp"
#include "runtime/native/policy.hpp"
#include "runtime/native/thread.hpp"

namespace plait::runtime {

/// Runs the program's threads as fibers, one step at a time. It follows a saved schedule's turns or
/// a model's waypoints as far as they go, and then the request's policy.
class Scheduler {
public:
    /// Runs `body` as the main thread. Returns once nobody can move.
    void run(std::function<void()> body);
    /// Takes the steps of this run from `request`.
    void steer(RunRequest& request);

    /// The new thread waits for its first step.
    void start_thread(ThreadId id, std::function<void()> body);
    Thread& current() { return *current_; }
    /// Null unless the thread has been started.
    Thread* find(std::uint64_t id) { return id < threads_.size() ? threads_[id].get() : nullptr; }
    /// By id, with gaps.
    const std::vector<std::unique_ptr<Thread>>& threads() const { return threads_; }

    /// Waits until the current thread may take a step. False means that the run has ended with the
    /// thread still blocked: the caller records that, and calls `leave`.
    bool await_turn(NextStep step);
    /// The current thread takes no more steps.
    [[noreturn]] void leave(ThreadState state);
    /// Where the policy decides, the others go before the current thread.
    void yield() { chooser_.put_last({current().id, false}); }
    /// Whether anyone but a spinning thread can take a step.
    bool has_active_mover();
    /// Lets each blocked or spinning thread say where it is.
    void wake_stuck_threads();

    /// Makes a choice that a replay repeats: the saved one, or else `wanted`, or else the policy's.
    std::uint32_t choose(std::uint32_t count, std::optional<std::uint32_t> wanted);
    Guide& guide() { return guide_; }
    bool is_replay() const { return !turns_.empty(); }

private:
    /// Any order will do in a trap. A schedule without its laps still fits once the bug is fixed.
    bool is_saved() { return !ends_with_guide_ || guide_.current() != nullptr; }
    bool can_move(Actor actor);
    bool wants_to_move(Actor actor);
    std::optional<Actor> follow_turns();
    std::optional<Actor> follow_waypoints(const Waypoint& waypoint);
    /// Commits stores until it is a thread's turn. Null if nobody can move.
    Thread* pick_thread();
    void resume(Thread& thread);
    void suspend();

    std::vector<std::unique_ptr<Thread>> threads_;
    Thread* current_ = nullptr;
    Thread* successor_ = nullptr;
    boost::context::fiber dispatcher_;
    bool run_over_ = false;

    std::vector<Turn> turns_;
    std::size_t next_turn_ = 0;
    std::vector<std::uint32_t> choices_;
    std::size_t next_choice_ = 0;
    Guide guide_;
    bool ends_with_guide_ = false;
    Chooser chooser_;
};

}  // namespace plait::runtime
