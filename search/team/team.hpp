#pragma once

#include <bitset>
#include <optional>
#include <string>
#include <vector>

#include "search/team/parcel.hpp"

namespace plait::search {

/// A rank of MPI. In the search, a rank is a layer's.
using ProcessId = std::uint32_t;
/// It runs the program, builds the problems and writes the report. The others are *helpers*.
inline constexpr ProcessId leader = 0;

/// All processes make the same calls in the same order. Either may throw if one of them is lost.
class Transport {
public:
    virtual ~Transport() = default;

    /// Each gets the leader's.
    virtual void broadcast(Parcel& parcel) = 0;
    /// Each parcel goes to the process with its index, and is replaced by the one from there.
    virtual void exchange(std::vector<Parcel>& parcels) = 0;
    /// The leader has left an errand half done. From now on both throw.
    virtual void break_down(const std::string& cause) = 0;
};

/// What the leader can ask of all helpers.
enum class Errand : std::uint8_t {
    take_problem,
    take_graph,
    solve,
    open_search,
    run_round,
    trace_ways,
    answer_roll,
    leave,
};

/// What one process has done so far.
struct Tally {
    std::uint64_t states = 0;
    std::uint64_t bytes_sent = 0;
};

/// The processes that work on one check.
class Team {
public:
    /// By method.
    using OpenSearches = std::bitset<8>;

    /// A process on its own.
    Team() = default;
    Team(Transport& transport, ProcessId self, ProcessId size)
        : transport_(&transport), self_(self), tallies_(size) {}

    ProcessId self() const { return self_; }
    ProcessId size() const { return static_cast<ProcessId>(tallies_.size()); }
    bool is_leader() const { return self_ == leader; }

    /// For the leader.
    void announce(Errand errand, Parcel details = {});
    /// For a helper.
    Errand await_errand(Parcel& details);
    /// As in `Transport`.
    void exchange(std::vector<Parcel>& parcels);
    void break_down(const std::string& cause) { transport_->break_down(cause); }

    /// Empties the outboxes, which are by process. Returns what has come, or nothing if no process
    /// had anything to send.
    template <Plain Message>
    std::optional<std::vector<Message>> circulate(std::vector<std::vector<Message>>& outboxes) {
        const bool has_any = std::ranges::any_of(outboxes, [](auto& box) { return !box.empty(); });
        std::vector<Parcel> parcels(size());
        for (ProcessId process = 0; process < size(); ++process) {
            put(parcels[process], has_any);
            put_all(parcels[process], std::exchange(outboxes[process], {}));
        }
        exchange(parcels);
        std::vector<Message> messages;
        bool goes_on = false;
        for (const Parcel& parcel : parcels) {
            ParcelReader reader(parcel);
            goes_on |= reader.get<bool>();
            reader.get_all(messages);
        }
        return goes_on ? std::optional(std::move(messages)) : std::nullopt;
    }
    /// The leader gets the items of all, and a helper none.
    template <Plain Item>
    std::vector<Item> gather(std::vector<Item> items) {
        std::vector<std::vector<Item>> outboxes(size());
        outboxes[leader] = std::move(items);
        return circulate(outboxes).value_or(std::vector<Item>{});
    }

    /// Those that the leader still has. Helpers learn this with each errand.
    OpenSearches& open_searches() { return open_searches_; }

    void count_states(std::uint64_t states) { tallies_[self_].states += states; }
    /// By process. The leader has them as of the latest exchange.
    const std::vector<Tally>& tallies() const { return tallies_; }

private:
    Transport* transport_ = nullptr;
    ProcessId self_ = leader;
    std::vector<Tally> tallies_ = std::vector<Tally>(1);
    OpenSearches open_searches_;
};

}  // namespace plait::search
