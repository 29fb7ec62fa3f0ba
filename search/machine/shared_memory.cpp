#include "search/machine/shared_memory.hpp"

namespace plait::search {

SharedMemory::SharedMemory(const Program& program, const Pages& pages)
    : program_(program),
      pages_(pages),
      values_(program.initial),
      is_record_(values_.size()),
      loaded_(pages.initial().begin(), pages.initial().end()) {
    for (const SharedVariable record : program.records) {
        is_record_[record] = 1;
    }
}

void SharedMemory::load(Words pages) {
    for (std::uint32_t page = 0; page < loaded_.size(); ++page) {
        if (std::exchange(loaded_[page], pages[page]) == pages[page]) {
            continue;
        }
        const Word* value = pages_.contents(loaded_[page]).data();
        for (const SharedVariable variable : pages_.variables_in(page)) {
            if (values_[variable] != *value && program_.is_mark(variable)) {
                set_marks_ = *value != 0 ? set_marks_ + 1 : set_marks_ - 1;
            }
            values_[variable] = *value++;
        }
    }
}

void SharedMemory::undo() {
    for (; !overwritten_.empty(); overwritten_.pop_back()) {
        values_[overwritten_.back().variable] = overwritten_.back().value;
    }
}

Range SharedMemory::append_writes(std::vector<Content>& writes) const {
    const std::uint32_t first = count(writes);
    for (const Content& old : overwritten_) {
        writes.push_back({old.variable, values_[old.variable]});
    }
    if (overwritten_.size() > 1) {
        const std::ranges::subrange fresh(writes.begin() + first, writes.end());
        std::ranges::sort(fresh, {}, &Content::variable);
        writes.erase(std::ranges::unique(fresh, {}, &Content::variable).begin(), writes.end());
    }
    return {first, count(writes)};
}

void SharedMemory::put_back(SharedVariable variable, Word value, std::size_t since) {
    values_[variable] = value;
    const auto is_of_variable = [variable](const Content& old) { return old.variable == variable; };
    overwritten_.erase(std::remove_if(overwritten_.begin() + static_cast<std::ptrdiff_t>(since),
                                      overwritten_.end(), is_of_variable),
                       overwritten_.end());
}

}  // namespace plait::search
