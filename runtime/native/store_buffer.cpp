#include "runtime/native/store_buffer.hpp"

#include <algorithm>

#include "runtime/native/events.hpp"

namespace plait::runtime {

bool forward_stores(const Thread& thread, Address address, unsigned size, Content& content) {
    Bits covered = 0;
    for (const BufferedStore& store : thread.buffer) {
        const Address first = std::max(address, store.address);
        const Address end = std::min(address + size, store.address + store.size);
        if (first >= end || store.object == nullptr) {
            continue;
        }
        const auto moved = [&](Bits bits) {
            return (bits >> 8 * (first - store.address) & low_bits(8 * (end - first)))
                   << 8 * (first - address);
        };
        const Bits mask = moved(~Bits{0});
        content.value = (content.value & ~mask) | moved(store.content.value);
        content.undefined = (content.undefined & ~mask) | moved(store.content.undefined);
        covered |= mask;
    }
    return covered == low_bits(8 * size);
}

bool looks_locked(const Thread& thread, Address key) {
    return machine->locked[key] &&
           std::ranges::none_of(thread.buffer, [key](const BufferedStore& store) {
               return store.unlocks && store.address == key;
           });
}

void commit_oldest_store(Thread& thread) {
    const BufferedStore store = thread.buffer.front();
    thread.buffer.pop_front();
    if (store.unlocks) {
        machine->locked[store.address] = false;
    } else if (store.object != nullptr) {
        store.object->write(store.address, store.size, store.content);
        for (unsigned byte = 0; machine->checks_races() && byte < store.size; ++byte) {
            machine->locksets.commit_write(store.address + byte, store.synchronisation[byte]);
        }
    }
    Recorder& recorder = machine->recorder;
    EventRecord commit = recorder.event(store.issue);
    commit.operation.kind = EventKind::commit;
    commit.operation.buffering = Buffering::direct;
    commit.issue = store.issue;
    recorder.append(recorder.area().events, commit);
    pass_waypoint({thread.id, true}, store.point, 0);
}

void orphan_stores(const Object& object) {
    for (const auto& thread : machine->scheduler.threads()) {
        for (std::size_t index = 0; thread && index < thread->buffer.size(); ++index) {
            if (BufferedStore& store = thread->buffer[index]; store.object == &object) {
                store.object = nullptr;
            }
        }
    }
}

}  // namespace plait::runtime
