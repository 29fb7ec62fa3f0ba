#pragma once

#include <algorithm>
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

    /// As if it had been loaded.
    void preset(const Content& content) { values_[content.variable] = content.value; }
    /// What a record holds is not known, so each write to one counts.
    void write(SharedVariable variable, Word value) {
        if (values_[variable] != value || is_record_[variable] != 0) {
            overwritten_.push_back({variable, std::exchange(values_[variable], value)});
        }
    }
    bool is_written(SharedVariable variable) const {
        return std::ranges::count(overwritten_, variable, &Content::variable) > 0;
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
    std::vector<std::uint8_t> is_record_;
    std::vector<Word> loaded_;
    std::uint32_t set_marks_ = 0;
    std::vector<Content> overwritten_;
};

}  // namespace plait::search
