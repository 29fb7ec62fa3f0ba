#include "runtime/native/consistency.hpp"

#include <map>
#include <set>
#include <vector>

#include "runtime/axioms/consistency.hpp"

namespace plait::runtime {

namespace {

enum KeySpace : std::uint8_t { memory_key, hidden_key, mutex_key, start_key, end_key, round_key };

class Abstraction {
public:
    explicit Abstraction(std::span<const EventRecord> records) {
        for (const EventRecord& record : records) {
            if (record.lag != 0 || is_atomic(record.operation.order)) {
                watched_.insert(record.address);
            }
        }
    }

    /// Empty if the axioms have nothing to do with the record.
    std::optional<axioms::Event> of(const EventRecord& record) {
        using axioms::Kind;
        const auto meeting = [&](Kind kind, KeySpace space, std::uint64_t name) {
            return axioms::Event{.thread = record.thread, .kind = kind, .key = {space, name}};
        };
        const EventKind kind = record.operation.kind;
        switch (kind) {
            case EventKind::create: return meeting(Kind::gives, start_key, record.address);
            case EventKind::start: return meeting(Kind::takes, start_key, record.thread);
            case EventKind::end: return meeting(Kind::gives, end_key, record.thread);
            case EventKind::join: return meeting(Kind::takes, end_key, record.address);
            case EventKind::barrier_arrive:
                rounds_[record.thread] = mix_bits(record.address, record.read / barrier_round);
                return meeting(Kind::gives, round_key, rounds_[record.thread]);
            case EventKind::barrier_leave:
                return meeting(Kind::takes, round_key, rounds_[record.thread]);
            case EventKind::fence:
                return axioms::Event{record.thread, Kind::fence, record.operation.order};
            case EventKind::lock:
            case EventKind::try_lock:
            case EventKind::unlock: return of_mutex(record);
            case EventKind::load:
            case EventKind::store:
            case EventKind::update: return of_access(record);
            default: return std::nullopt;
        }
    }

private:
    static axioms::Event of_mutex(const EventRecord& record) {
        const bool unlocks = record.operation.kind == EventKind::unlock;
        const bool fails = record.operation.kind == EventKind::try_lock && record.read == 0;
        return {.thread = record.thread,
                .kind = axioms::Kind::library,
                .order = unlocks ? MemoryOrder::release
                         : fails ? MemoryOrder::relaxed
                                 : MemoryOrder::acquire,
                .key = {mutex_key, record.address},
                .reads = !unlocks,
                .writes = !fails,
                .lag = record.lag};
    }

    /// Plain accesses matter only if they lag, or are stores that such an access may act on.
    std::optional<axioms::Event> of_access(const EventRecord& record) const {
        const auto& operation = record.operation;
        if (!is_atomic(operation.order) && record.lag == 0 &&
            !(record.wrote && watched_.contains(record.address))) {
            return std::nullopt;
        }
        const bool fails = operation.kind == EventKind::update && !record.wrote;
        return axioms::Event{
            .thread = record.thread,
            .kind = operation.hidden ? axioms::Kind::library : axioms::Kind::access,
            .order = fails ? operation.failure_order : operation.order,
            .key = {operation.hidden ? hidden_key : memory_key, record.address},
            .reads = operation.kind != EventKind::store,
            .writes = record.wrote,
            .lag = record.lag};
    }

    /// Where an access lags or is atomic.
    std::set<Address> watched_;
    /// The latest that each thread has arrived at.
    std::map<ThreadId, std::uint64_t> rounds_;
};

std::string_view reason_of(axioms::Axiom axiom) {
    switch (axiom) {
        case axioms::Axiom::existence: return "an access acts on a store that has not been made";
        case axioms::Axiom::atomicity:
            return "a store comes between an update and the store that it reads";
        case axioms::Axiom::coherence:
            return "an access acts on a store that is too old for its thread to see";
        case axioms::Axiom::sequential_consistency: break;
    }
    return "an access acts on a store that is too old for the order of seq_cst operations";
}

}  // namespace

std::optional<ForbiddenLag> find_forbidden_lag(std::span<const EventRecord> events) {
    Abstraction abstraction(events);
    std::vector<axioms::Event> execution;
    std::vector<TraceEvent> origins;
    for (TraceEvent index = 0; index < events.size(); ++index) {
        const std::optional<axioms::Event> event = abstraction.of(events[index]);
        if (event && !events[index].blocked) {
            execution.push_back(*event);
            origins.push_back(index);
        }
    }
    const std::optional<axioms::Inconsistency> found = axioms::find_inconsistency(execution);
    return found ? std::optional(ForbiddenLag{origins[found->culprit], reason_of(found->axiom)})
                 : std::nullopt;
}

}  // namespace plait::runtime
