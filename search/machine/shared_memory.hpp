#pragma once

#include <utility>
#include <vector>

#include "search/states/state.hpp"

namespace plait::search {

/// One state's pages, spread out by shared variable, with writes that can be taken back.
class SharedMemory {
public:
    SharedMemory(const Program& program, const Pages& pages);

    /// Copies only the pages that differ from those loaded before.
    void load(Words pages);
    Word operator[](SharedVariable variable) const { return values_[variable]; }
    /// How many marks the loaded pages have set.
    std::uint32_t set_marks() const { return set_marks_; }

    void write(SharedVariable variable, Word value) {
        if (values_[variable] != value) {
            overwritten_.push_back({variable, std::exchange(values_[variable], value)});
        }
    }
    /// Adds what has been written since the last `undo`, once for each shared variable.
    Range append_writes(std::vector<Content>& writes) const;
    void undo();

    /// Takes back the writes to one variable since there were so many. It had `value` then.
    std::size_t write_count() const { return overwritten_.size(); }
    void put_back(SharedVariable variable, Word value, std::size_t since);

private:
    const Program& program_;
    const Pages& pages_;
    std::vector<Word> values_;
    std::vector<Word> loaded_;
    std::uint32_t set_marks_ = 0;
    std::vector<Content> overwritten_;
};

}  // namespace plait::search
