#include "runtime/linearizability/monitor.hpp"

#include <algorithm>
#include <unordered_map>

namespace plait::linearizability {

namespace {

/// A number from 1 for each caller, or 0.
class PerCaller {
public:
    unsigned operator[](unsigned caller) const { return bytes_ >> 8 * caller & byte; }
    PerCaller with(unsigned caller, unsigned number) const {
        PerCaller result;
        result.bytes_ = (bytes_ & ~(byte << 8 * caller)) | std::uint64_t{number} << 8 * caller;
        return result;
    }
    std::uint64_t bytes() const { return bytes_; }
    auto operator<=>(const PerCaller&) const = default;

private:
    static constexpr std::uint64_t byte = 0xff;

    std::uint64_t bytes_ = 0;
};

struct Linearization {
    std::uint32_t state;
    /// Of the pending calls that it holds.
    PerCaller results;

    auto operator<=>(const Linearization&) const = default;
};

struct Situation {
    CallCounts returned = 0;
    /// One more than the choice of each pending call.
    PerCaller pending = {};
    /// Sorted, and with every way of adding pending calls.
    std::vector<Linearization> possible = {};

    bool operator==(const Situation&) const = default;
};

struct SituationHash {
    std::size_t operator()(const Situation& situation) const {
        std::uint64_t hash = runtime::mix(situation.returned, situation.pending.bytes());
        for (const Linearization& each : situation.possible) {
            hash = runtime::mix(hash + each.state, each.results.bytes());
        }
        return hash;
    }
};

class MonitorBuilder {
public:
    explicit MonitorBuilder(const Specification& specification)
        : specification_(specification), plan_(specification.plan) {
        monitor_.columns_each =
            std::max(specification.longest_menu, specification.result_count() + 1);
        row_length_ = monitor_.column(plan_.callers(), 0);
    }

    std::optional<Monitor> build(std::size_t most_entries) && {
        monitor_.table.resize(row_length_);
        monitor_.start = state_of({.possible = {{specification_.start, {}}}});
        // This finds further situations as it goes.
        for (std::size_t next = 0; next != situations_.size();) {
            if ((situations_.size() + 1) * row_length_ > most_entries ||
                linearizations_ > most_entries) {
                return std::nullopt;
            }
            add_row(*situations_[next++]);
        }
        return std::move(monitor_);
    }

private:
    std::uint32_t state_of(Situation situation) {
        if (situation.possible.empty()) {
            return 0;
        }
        const auto [entry, is_new] =
            states_.try_emplace(std::move(situation), (situations_.size() + 1) * row_length_);
        if (is_new) {
            situations_.push_back(&entry->first);
            linearizations_ += entry->first.possible.size();
        }
        return entry->second;
    }

    void add_row(const Situation& now) {
        const std::size_t row = monitor_.table.size();
        monitor_.table.resize(row + row_length_);
        monitor_.table[row + Monitor::judgement_column] = static_cast<std::uint32_t>(judge(now));
        for (unsigned caller = 0; caller < plan_.callers(); ++caller) {
            std::uint32_t* entries = &monitor_.table[row + monitor_.column(caller, 0)];
            if (now.pending[caller] != 0) {
                for (unsigned result = 1; result <= specification_.result_count(); ++result) {
                    entries[result] = state_of(after_return(now, caller, result));
                }
                continue;
            }
            for (unsigned choice = 0; choice < plan_.menu(caller, now.returned).size(); ++choice) {
                entries[choice] = state_of(after_beginning(now, caller, choice));
            }
        }
    }

    /// What is new has the call in it, and then perhaps other pending ones.
    Situation after_beginning(const Situation& now, unsigned caller, unsigned choice) const {
        Situation next{now.returned, now.pending.with(caller, choice + 1), now.possible};
        std::vector<Linearization> latest;
        for (const Linearization& each : now.possible) {
            extend(each, caller, choice, latest);
        }
        while (!latest.empty()) {
            std::ranges::sort(latest);
            latest.erase(std::ranges::unique(latest).begin(), latest.end());
            next.possible.insert(next.possible.end(), latest.begin(), latest.end());
            latest = with_one_more(latest, next.pending);
        }
        std::ranges::sort(next.possible);
        next.possible.erase(std::ranges::unique(next.possible).begin(), next.possible.end());
        return next;
    }

    std::vector<Linearization> with_one_more(const std::vector<Linearization>& shorter,
                                             PerCaller pending) const {
        std::vector<Linearization> longer;
        for (const Linearization& each : shorter) {
            for (unsigned caller = 0; caller < plan_.callers(); ++caller) {
                if (pending[caller] != 0 && each.results[caller] == 0) {
                    extend(each, caller, pending[caller] - 1, longer);
                }
            }
        }
        return longer;
    }

    void extend(const Linearization& from, unsigned caller, unsigned choice,
                std::vector<Linearization>& longer) const {
        const std::uint32_t* targets =
            &specification_.table[from.state + specification_.column(caller, choice, 0)];
        for (unsigned result = 1; result <= specification_.result_count(); ++result) {
            if (targets[result] != 0) {
                longer.push_back({targets[result], from.results.with(caller, result)});
            }
        }
    }

    static Situation after_return(const Situation& now, unsigned caller, unsigned result) {
        Situation next{now.returned + one_call_of(caller), now.pending.with(caller, 0)};
        for (const Linearization& each : now.possible) {
            if (each.results[caller] == result) {
                next.possible.push_back({each.state, each.results.with(caller, 0)});
            }
        }
        return next;
    }

    Judgement judge(const Situation& now) const {
        if (now.returned == plan_.totals()) {
            return Judgement::finished;
        }
        const auto explains = [&](const Linearization& each) { return all_wait(now, each); };
        return std::ranges::any_of(now.possible, explains) ? Judgement::may_wait : Judgement::open;
    }

    bool all_wait(const Situation& now, const Linearization& linearization) const {
        for (unsigned caller = 0; caller < plan_.callers(); ++caller) {
            const unsigned pending = now.pending[caller];
            const bool waits =
                pending != 0 && linearization.results[caller] == 0 &&
                specification_.table[linearization.state +
                                     specification_.waiting_column(caller, pending - 1)] != 0;
            if (!waits && !plan_.menu(caller, now.returned).empty()) {
                return false;
            }
        }
        return true;
    }

    const Specification& specification_;
    const Plan& plan_;
    Monitor monitor_;
    std::size_t row_length_ = 0;
    std::size_t linearizations_ = 0;
    std::unordered_map<Situation, std::uint32_t, SituationHash> states_;
    /// Those of state 0 aside, in the order of their rows.
    std::vector<const Situation*> situations_;
};

}  // namespace

std::optional<Monitor> build_monitor(const Specification& specification, std::size_t most_entries) {
    return MonitorBuilder(specification).build(most_entries);
}

}  // namespace plait::linearizability
