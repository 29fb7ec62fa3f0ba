#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "runtime/linearizability/plan.hpp"
#include "runtime/protocol/calls.hpp"

namespace plait::runtime {

/// A `plait_test` of <plait/linearizable.h>. Functions are addresses, or 0.
struct TestDescription {
    struct Operation {
        std::string name;
        Address call;
        Address model;
        std::int64_t arguments;
        std::int64_t thread;
        bool may_wait;
    };

    std::vector<Operation> operations;
    std::int64_t threads = 0;
    std::int64_t calls = 0;
    Address create = 0;
    Address destroy = 0;
    Address create_model = 0;

    /// What is wrong with it and the way out, or nothing. The rest needs a sound description.
    std::string find_mistake() const;
    bool has_roles() const;
    bool has_waits() const;
    /// With `quotas`, unless that is 0, no caller makes more calls than it says.
    linearizability::Plan plan(CallCounts quotas) const;
    TestRecord record(bool is_causal) const;
};

}  // namespace plait::runtime
