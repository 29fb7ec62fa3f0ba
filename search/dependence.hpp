#pragma once

#include <optional>
#include <vector>

#include "search/machine/transition.hpp"

namespace plait::search {

/// Who can get in the way of an instruction, or let it go on.
class Dependence {
public:
    explicit Dependence(const Program& program);

    /// A thread that is beyond these prefixes can do nothing that conflicts with the access before
    /// it happens, and can create no thread that does.
    const std::vector<Prefix>& of(ClassId class_id, SharedAccess access) {
        auto& known = known_[class_id][2 * std::size_t{access.instruction} + access.writes];
        return known ? *known : remember(known, find(class_id, access));
    }
    std::size_t bytes() const { return bytes_; }

private:
    /// The steps of a class that use one shared variable in one way.
    struct Uses {
        ClassId class_id;
        bool writes;
        std::span<const SharedVariable> guards;
        std::vector<StepId> steps;
    };

    void add_use(ClassId class_id, const Instruction& instruction, bool writes);
    bool always_precedes(ClassId class_id, StepId step, ClassId other, StepId later) const;
    const std::vector<Prefix>& remember(std::optional<std::vector<Prefix>>& known,
                                        std::vector<Prefix> conflicts);
    std::vector<Prefix> find(ClassId class_id, SharedAccess access) const;

    const Program& program_;
    /// By shared variable.
    std::vector<std::vector<Uses>> uses_;
    std::vector<std::vector<std::optional<std::vector<Prefix>>>> known_;
    std::size_t bytes_ = 0;
};

/// The step after the main thread's last that can get in another thread's way.
StepId find_quiet_start(const Program& program);

}  // namespace plait::search
