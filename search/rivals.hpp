#pragma once

#include <optional>
#include <vector>

#include "search/compile/program.hpp"

namespace plait::search {

/// An instruction that has met shared state, and whether it changed it.
struct Contact {
    std::uint32_t instruction = 0;
    bool writes = false;
};

/// Who can get in the way of an instruction, or let it go on.
class Rivals {
public:
    explicit Rivals(const Program& program);

    /// A thread that is beyond these reaches can do nothing that conflicts with the contact before
    /// it happens, and can create no thread that does.
    const std::vector<Reach>& of(RoleId role, Contact contact) {
        auto& known = known_[role][2 * std::size_t{contact.instruction} + contact.writes];
        return known ? *known : remember(known, find(role, contact));
    }
    std::size_t bytes() const { return bytes_; }

private:
    /// The steps of a role that use one place in one way.
    struct Uses {
        RoleId role;
        bool writes;
        std::span<const Place> guards;
        std::vector<StepId> steps;
    };

    void add_use(RoleId role, const Instruction& instruction, bool writes);
    bool always_precedes(RoleId role, StepId step, RoleId other, StepId later) const;
    const std::vector<Reach>& remember(std::optional<std::vector<Reach>>& known,
                                       std::vector<Reach> rivals);
    std::vector<Reach> find(RoleId role, Contact contact) const;

    const Program& program_;
    /// By place.
    std::vector<std::vector<Uses>> uses_;
    std::vector<std::vector<std::optional<std::vector<Reach>>>> known_;
    std::size_t bytes_ = 0;
};

}  // namespace plait::search
