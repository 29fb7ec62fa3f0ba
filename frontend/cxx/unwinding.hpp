// A thread that unwinds has a pending exception, and returns from each function until it comes to a
// landing pad, which takes the exception. So a call that may throw is followed by a test.
#pragma once

#include <functional>
#include <optional>

#include "frontend/ir/builder.hpp"

namespace plait::frontend::cxx {

class PendingException {
public:
    /// What is pending while `pthread_exit` runs the destructors.
    static constexpr Bits thread_exit = 1;

    explicit PendingException(Module& module) : module_(module) {}

    void set(Builder& builder, Value exception);
    Value take(Builder& builder);
    /// Taken before a call, it lets `if_set` do without a step and a term where the call can only
    /// have returned.
    static Value mark(Builder& builder);
    /// `unwind` must not fall through.
    void if_set(Builder& builder, const std::function<void()>& unwind,
                std::optional<Value> mark = {});

    void begin_thread_exit(Builder& builder, Value result);
    Value result_of_thread(Builder& builder);

private:
    /// Runs `access` at a site that no report shows.
    void at_slot(Builder& builder, std::uint64_t offset, const std::function<void(Value)>& access);

    Module& module_;
    std::optional<GlobalId> slots_;
};

}  // namespace plait::frontend::cxx
