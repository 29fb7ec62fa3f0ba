#pragma once

#include <vector>

#include "search/states/state.hpp"

namespace plait::search {

/// Shifts a successor back, until each counter that its move has changed is less than a stride
/// from where it began.
class Shifter {
public:
    Shifter(Program& program, Locals& locals, Pages& pages);

    /// The moving thread's new local state, with its own counters shifted.
    LocalId shift_own(LocalId local);
    /// `words` is the successor that `change` gave. The result is valid until the next call.
    Words shift_shared(Words words, const Change& change);
    /// What the latest `shift_shared` has made of a local state.
    LocalId image_of(LocalId local) const;
    bool has_renamed() const { return !images_.empty(); }

private:
    bool is_clear(const Shift& shift, LocalId id) const;
    Word shifted(Word word, const Slope& slope, Bits shifts);
    Bits shifts_since(const Shift& shift, Word initial, Word now) const;
    LocalId shifted(const Shift& shift, LocalId id, Bits shifts);
    Word value_of(SharedVariable variable) const;
    Words apply(const Shift& shift, Bits shifts);

    Program& program_;
    Locals& locals_;
    const Pages& pages_;
    Packer packer_;
    State state_;
    /// By class.
    std::vector<std::vector<Word>> files_;
    /// Pairs of a local state and its image.
    std::vector<std::pair<LocalId, LocalId>> images_;
};

}  // namespace plait::search
