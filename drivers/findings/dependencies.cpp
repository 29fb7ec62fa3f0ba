#include "drivers/findings/dependencies.hpp"

#include <map>
#include <unordered_map>

namespace plait::drivers {
namespace {

using runtime::Address;
using runtime::EventKind;
using runtime::EventRecord;
using runtime::no_event;
using runtime::TraceEvent;

/// Follows a run byte by byte.
class Tracker {
public:
    explicit Tracker(const runtime::Trace& trace) : events_(trace.events) {}

    std::vector<Dependency> run() && {
        for (TraceEvent index = 0; index < events_.size(); ++index) {
            if (!events_[index].blocked) {
                follow(index);
            }
        }
        // What is still buffered comes after everything, in no order among threads.
        for (const auto& [store, readers] : buffered_) {
            for (unsigned byte = 0; byte < events_[store].operation.size; ++byte) {
                overwrite(memory_[events_[store].address + byte], store);
            }
        }
        return std::move(found_);
    }

private:
    struct Cell {
        TraceEvent writer = no_event;
        std::vector<TraceEvent> readers;
    };

    void follow(TraceEvent index) {
        const EventRecord& event = events_[index];
        if (event.lag != 0) {
            add({event.source, index, event.operation.kind != EventKind::store});
            add({index, event.missed, false});
            return;
        }
        switch (event.operation.kind) {
            case EventKind::load:
            case EventKind::barrier_leave: read(index); break;
            case EventKind::store: is_buffered(event) ? buffer(index) : write(index); break;
            case EventKind::commit: write(event.issue); break;
            case EventKind::update:
            case EventKind::barrier_arrive:
                read(index);
                if (event.wrote) {
                    write(index);
                }
                break;
            case EventKind::lock:
            case EventKind::try_lock:
            case EventKind::unlock:
                overwrite(locks_[event.address], index);
                locks_[event.address].writer = index;
                break;
            default: break;
        }
    }

    Cell& cell(const EventRecord& event, unsigned byte) {
        return event.operation.hidden ? hidden_[event.address] : memory_[event.address + byte];
    }

    static unsigned cell_count(const EventRecord& event) {
        return event.operation.hidden ? 1 : event.operation.size;
    }

    void add(const Dependency& dependency) {
        if (dependency.first != dependency.second &&
            (found_.empty() || found_.back() != dependency)) {
            found_.push_back(dependency);
        }
    }

    void read(TraceEvent index) {
        const EventRecord& event = events_[index];
        for (unsigned byte = 0; byte < cell_count(event); ++byte) {
            if (const auto own = newest_.find({event.thread, event.address + byte});
                own != newest_.end()) {
                add({own->second, index, true});
                buffered_[own->second].push_back(index);
            } else {
                Cell& source = cell(event, byte);
                add({source.writer, index, true});
                source.readers.push_back(index);
            }
        }
    }

    void buffer(TraceEvent index) {
        const EventRecord& event = events_[index];
        buffered_.try_emplace(index);
        for (unsigned byte = 0; byte < event.operation.size; ++byte) {
            newest_[{event.thread, event.address + byte}] = index;
        }
    }

    void overwrite(const Cell& target, TraceEvent index) {
        if (target.writer != no_event) {
            add({target.writer, index, false});
        }
        for (const TraceEvent reader : target.readers) {
            add({reader, index, false});
        }
    }

    void write(TraceEvent index) {
        const EventRecord& event = events_[index];
        const auto pending = buffered_.extract(index);
        for (unsigned byte = 0; byte < cell_count(event); ++byte) {
            Cell& target = cell(event, byte);
            overwrite(target, index);
            target = {index, pending ? pending.mapped() : std::vector<TraceEvent>{}};
            if (const auto own = newest_.find({event.thread, event.address + byte});
                own != newest_.end() && own->second == index) {
                newest_.erase(own);
            }
        }
    }

    std::span<const EventRecord> events_;
    std::unordered_map<Address, Cell> memory_;
    std::unordered_map<Address, Cell> hidden_;
    std::unordered_map<Address, Cell> locks_;
    /// The stores in buffers, each with the loads that it has answered there.
    std::map<TraceEvent, std::vector<TraceEvent>> buffered_;
    /// A thread's newest buffered store to each byte.
    std::map<std::pair<runtime::ThreadId, Address>, TraceEvent> newest_;
    std::vector<Dependency> found_;
};

}  // namespace

bool is_buffered(const EventRecord& event) {
    return event.operation.kind == EventKind::store &&
           event.operation.buffering == runtime::Buffering::buffered;
}

std::vector<Dependency> dependencies_of(const runtime::Trace& trace) {
    return Tracker(trace).run();
}

bool crosses_threads(const runtime::Trace& trace, const Dependency& dependency) {
    return dependency.first != no_event &&
           trace.events[dependency.first].thread != trace.events[dependency.second].thread;
}

}  // namespace plait::drivers
