#pragma once

#include <vector>

#include "search/sets/set_stepper.hpp"

namespace plait::search {

/// Shows that there is no trap, as `Traps` has them: from each state, some path leads a thread past
/// its loop. It goes backwards from the states in which one move does.
class SetTraps {
public:
    SetTraps(const Program& program, const Locals& locals, const Levels& levels, Diagrams& diagrams,
             MoveTable& table, SetStepper& stepper);

    /// For each memory without a selection, in the order of their ids: all its tuples. It is open.
    void add(SetId tuples);

    enum class Progress : std::uint8_t { unfinished, all_free, some_not_free };
    /// Once all are added: looks at one of them again.
    Progress advance();
    std::uint64_t work() const { return work_; }
    std::size_t bytes() const;

private:
    /// A move that a run may need, and that gets no thread further.
    struct InnerMove {
        MemoryId memory;
        Level level;
        LocalId from;
        Label to;
    };

    struct Doubt {
        MemoryId memory;
        Range moves;
    };

    bool escapes(const SetMove& move) const;
    SetId keep(SetId set, SetId doubtful, std::span<const InnerMove> moves);

    const Program& program_;
    const Locals& locals_;
    const Levels& levels_;
    Diagrams& diagrams_;
    MoveTable& table_;
    SetStepper& stepper_;
    /// By memory: the tuples that are not known to be free.
    std::vector<SetId> doubtful_;
    std::vector<InnerMove> moves_;
    /// Those that this sweep has yet to look at, and those that it leaves to the next.
    std::vector<Doubt> doubts_;
    std::vector<Doubt> left_;
    bool has_freed_ = false;
    /// By set: what `keep` has made of it beside another.
    NodeNotes<std::pair<SetId, SetId>> kept_;
    std::uint64_t work_ = 0;
};

}  // namespace plait::search
