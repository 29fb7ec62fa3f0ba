// What the instructions for the history do. Shared memory has each location's latest store, except
// while an access that lags is running: then it has the store that was picked.

#include <algorithm>

#include "search/machine/machine.hpp"
#include "search/weak/rules.hpp"

namespace plait::search {

void Machine::begin_history(LocalId local) {
    histories_.resize(std::max<std::size_t>(histories_.size(), history_count_ + 1));
    history() = histories_[0];
    history().single_out(local);
    work_ += history().views.size() / 4;
}

/// An early store conflicts with nothing: whatever another thread could do before it, that can do
/// afterwards by lagging. A load still has to meet the stores that it might read.
void Machine::pick(const Instruction& instruction, std::uint32_t index) {
    const WeakStep& step = code_->weak_steps[instruction.amount];
    first_effect_ = std::min(first_effect_, instruction.step);
    if (!step.is_early || (step.reads && step.lags)) {
        accesses_.push_back({index, step.may_write && !step.is_early});
    }
    first_picked_access_ = accesses_.size();
    first_picked_write_ = memory_.write_count();

    std::uint32_t lag = 0;
    if (step.lags) {
        const auto lags = Rules(history()).lags_of(step);
        lag = is_spinning_ ? 0 : lags[decisions_.decide(static_cast<std::uint32_t>(lags.size()))];
        choices_.push_back(lag);
    }
    picked_ = history().latest(step.location) - lag;
    const History::Store& store = history().stores[picked_];
    const WeakLayout::Location& location = program_.weak.locations[step.location];
    lags_ |= lag != 0;
    is_blurred_ |= std::any_of(&store, &store + lag,
                               [](const History::Store& each) { return each.is_blurred; });

    latest_values_.clear();
    for (const SharedVariable variable : location.variables) {
        latest_values_.push_back(memory_[variable]);
        if (lag != 0) {
            memory_.write(variable, history().values_of(store)[latest_values_.size() - 1]);
        }
    }
    if (program_.merges_clocks && location.carrier != none) {
        clock_actions_.push_back(index);
        history().exchanges.push_back({location.carrier, store.id});
    }
}

bool Machine::settle(const WeakStep& step, bool writes, std::uint32_t index) {
    const WeakLayout::Location& location = program_.weak.locations[step.location];
    if (step.is_early) {
        const auto is_of_location = [&](SharedAccess access) {
            return std::ranges::count(location.variables,
                                      code_->instructions[access.instruction].target) > 0;
        };
        accesses_.erase(
            std::remove_if(accesses_.begin() + static_cast<std::ptrdiff_t>(first_picked_access_),
                           accesses_.end(), is_of_location),
            accesses_.end());
    }
    const bool lags = history().stores[picked_].id != none;
    written_values_.clear();
    for (std::size_t each = 0; lags && each < location.variables.size(); ++each) {
        written_values_.push_back(memory_[location.variables[each]]);
        memory_.put_back(location.variables[each], latest_values_[each], first_picked_write_);
    }
    if (program_.merges_clocks && location.carrier != none) {
        clock_actions_.push_back(index);
        history().exchanges.back().made = writes ? history().id_count : none;
    }
    return Rules(history()).access(step, picked_, writes, lags ? written_values_ : latest_values_);
}

bool Machine::take_weak_step(const Instruction& instruction, std::uint32_t index) {
    const WeakStep& step = code_->weak_steps[instruction.amount];
    const bool holds = registers_[instruction.from[0]] != 0;
    if (step.act == WeakStep::Act::access) {
        return settle(step, holds, index);
    }
    if (holds) {
        Rules(history()).take(step);
    }
    return true;
}

}  // namespace plait::search
