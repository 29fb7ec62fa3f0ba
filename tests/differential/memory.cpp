#include "tests/differential/memory.hpp"

#include <algorithm>
#include <limits>

namespace plait::differential {
namespace {

constexpr int blocks_per_thread = 3;
constexpr std::size_t longest_buffer = 12;
/// More than a thread of these programs can tell from an endless one.
constexpr std::size_t bounded_buffer = 8;
/// A pointer is its object's number from 1, times this, plus an index.
constexpr Value object_stride = 16;

bool acquires(Order order) {
    return order == Order::acquire || order == Order::acq_rel || order == Order::seq_cst;
}

bool releases(Order order) {
    return order == Order::release || order == Order::acq_rel || order == Order::seq_cst;
}

Clock released_by(const ThreadState& thread, Order order) {
    if (order == Order::plain) {
        return 0;
    }
    return releases(order) ? thread.clock : thread.fenced;
}

const BufferedStore* newest_store(const ThreadState& thread, int cell) {
    const BufferedStore* newest = nullptr;
    for (const BufferedStore& buffered : thread.buffer) {
        if (buffered.cell <= cell && cell < buffered.cell + buffered.span) {
            newest = &buffered;
        }
    }
    return newest;
}

Value part_of(const BufferedStore& written, int cell, int bytes) {
    return truncate(written.value >> (8 * bytes * (cell - written.cell)), bytes);
}

}  // namespace

Memory::Memory(const Program& program, const FlatCode& flat, Model model, RaceRule rule)
    : program_(program), flat_(flat), model_(model), rule_(rule) {
    for (const Global& global : program.globals) {
        add_object(global.length, global.bytes, global.shape != Shape::atomic);
    }
    for (const FlatThread& thread : flat.threads) {
        first_blocks_.push_back(static_cast<int>(objects_.size()));
        for (int i = 0; thread.allocates && i < blocks_per_thread; ++i) {
            add_object(block_length, pointee_bytes, true);
        }
    }
}

void Memory::add_object(int length, int bytes, bool may_race) {
    objects_.push_back({static_cast<int>(cell_bytes_.size()), length, bytes, may_race});
    cell_bytes_.insert(cell_bytes_.end(), length, bytes);
}

void Memory::initialise(State& state) const {
    for (const Global& global : program_.globals) {
        state.objects.push_back(Life::global);
        state.cells.insert(state.cells.end(), global.length, {global.initial, true});
    }
    state.objects.resize(objects_.size());
    state.cells.resize(cell_bytes_.size());
}

Value Memory::address_of(int object, Value index) {
    return (object + 1) * object_stride + index;
}

int Memory::object_of(Value pointer) {
    return static_cast<int>(pointer / object_stride) - 1;
}

Access Memory::locate(const State& state, Value pointer, Value index, int span) const {
    if (pointer == 0) {
        throw Violation{"invalid-access"};
    }
    const int object = object_of(pointer);
    const auto length = static_cast<Value>(objects_[object].length);
    const Value first = pointer % object_stride + index * span;
    // Far beyond an object, C's address may lie in another one.
    if (index > length + 2) {
        throw Unusable{};
    }
    const bool dead = state.objects[object] == Life::dead;
    if (first + span > length) {
        throw Violation{"invalid-access", dead ? "use-after-free" : nullptr};
    }
    if (dead) {
        throw Violation{"use-after-free"};
    }
    return {object, objects_[object].first_cell + static_cast<int>(first), span};
}

int Memory::bytes_of(const Access& access) const {
    return objects_[access.object].bytes * access.span;
}

Value Memory::peek(const State& state, int thread, const Access& access) const {
    const int bytes = cell_bytes_[access.cell];
    Value value = 0;
    for (int i = 0; i < access.span; ++i) {
        const int cell = access.cell + i;
        const BufferedStore* own = newest_store(state.threads[thread], cell);
        if (own == nullptr && !state.cells[cell].defined) {
            throw Violation{"uninitialized-read"};
        }
        value |= (own != nullptr ? part_of(*own, cell, bytes) : state.cells[cell].value)
                 << (8 * bytes * i);
    }
    return value;
}

Value Memory::load(State& state, int thread, const Access& access, Order order) {
    ThreadState& self = state.threads[thread];
    for (const auto& [origin, clock] : state.sequences) {
        const int cell = origin.first;
        if (order != Order::plain && access.cell <= cell && cell < access.cell + access.span &&
            newest_store(self, cell) == nullptr) {
            (acquires(order) ? self.clock : self.pending) |= clock;
        }
    }
    note(state, thread, access, false, order);
    return peek(state, thread, access);
}

void Memory::store(State& state, int thread, const Access& access, Value value, Order order) {
    note(state, thread, access, true, order);
    issue(state, thread,
          {access.cell, access.span, value, released_by(state.threads[thread], order)}, order);
}

void Memory::release_spinlock(State& state, int thread) const {
    issue(state, thread, {spinlock_word, 0, 0, state.threads[thread].clock}, Order::release);
}

void Memory::issue(State& state, int thread, const BufferedStore& written, Order order) const {
    ThreadState& self = state.threads[thread];
    if (model_ == Model::sc || order == Order::seq_cst) {
        write(state, thread, written, false);
    } else if (self.buffer.size() < longest_buffer) {
        self.buffer.push_back(written);
    } else {
        throw Unusable{};
    }
}

void Memory::modify(State& state, int thread, const Access& access, Value value, Order order) {
    note(state, thread, access, true, order);
    write(state, thread,
          {access.cell, access.span, value, released_by(state.threads[thread], order)}, true);
}

void Memory::commit(State& state, int thread) const {
    std::vector<BufferedStore>& buffer = state.threads[thread].buffer;
    write(state, thread, buffer.front(), false);
    buffer.erase(buffer.begin());
}

void Memory::write(State& state, int thread, const BufferedStore& written, bool modifies) const {
    if (written.cell == spinlock_word) {
        state.spinlock_taken = false;
        state.spinlock_clock = written.released;
    }
    for (int cell = written.cell; cell < written.cell + written.span; ++cell) {
        state.cells[cell] = {part_of(written, cell, cell_bytes_[cell]), true};
        for (auto& [origin, clock] : state.sequences) {
            const auto [its_cell, head] = origin;
            const bool continues = modifies || (head == thread && rule_ == RaceRule::fewest_races);
            clock = its_cell == cell && !continues ? 0 : clock;
        }
        if (written.released != 0) {
            state.sequences[{cell, thread}] |= written.released;
        }
    }
}

void Memory::fence(ThreadState& thread, Order order) {
    if (acquires(order)) {
        thread.clock |= std::exchange(thread.pending, 0);
    }
    if (releases(order)) {
        thread.fenced = thread.clock;
    }
}

void Memory::note(State& state, int thread, const Access& access, bool writes, Order order) {
    if (rule_ == RaceRule::ignored || tolerates_ || !objects_[access.object].may_race) {
        return;
    }
    Clock& clock = state.threads[thread].clock;
    for (int cell = access.cell; cell < access.cell + access.span; ++cell) {
        const AccessKind kind{thread, cell, writes, order != Order::plain};
        if (std::ranges::count(kinds_, kind) == 0) {
            kinds_.push_back(kind);
        }
        if (kinds_.size() > std::numeric_limits<Clock>::digits) {
            throw Unusable{};
        }
        for (std::size_t i = 0; i < kinds_.size(); ++i) {
            const AccessKind& earlier = kinds_[i];
            const Clock bit = Clock{1} << i;
            if (earlier == kind) {
                state.forget(bit);
                state.accessed |= bit;
                clock |= bit;
            } else if (earlier.cell == cell && (earlier.writes || writes) &&
                       !(earlier.atomic && kind.atomic) && (state.accessed & ~clock & bit) != 0) {
                raced_ = true;
            }
        }
    }
}

bool Memory::is_full(const ThreadState& thread) const {
    return program_.waits_busily && thread.buffer.size() >= bounded_buffer;
}

/// A number that looks like the pointer counts too, which at worst costs a block.
bool Memory::is_pointed_to(const State& state, int object) const {
    const auto points = [&](Value value) { return value == address_of(object, 0); };
    for (std::size_t number = 0; number < state.threads.size(); ++number) {
        const ThreadState& thread = state.threads[number];
        const auto holds = [&](Register live) { return points(thread.registers[live]); };
        if ((thread.is_under_way() &&
             std::ranges::any_of(flat_.threads[number].live[thread.position], holds)) ||
            std::ranges::any_of(thread.buffer, points, &BufferedStore::value)) {
            return true;
        }
    }
    return std::ranges::any_of(state.cells, points, &Cell::value);
}

/// Leaves no trace of what the object was, so that it can stand for a new one.
void Memory::wipe(State& state, int object) const {
    const int first = objects_[object].first_cell;
    const auto is_inside = [&](int cell) { return first <= cell && cell < first + block_length; };
    std::fill_n(state.cells.begin() + first, block_length, Cell{});
    for (ThreadState& thread : state.threads) {
        for (BufferedStore& buffered : thread.buffer) {
            buffered = is_inside(buffered.cell) ? BufferedStore{.span = 0} : buffered;
        }
    }
    for (auto& [origin, clock] : state.sequences) {
        clock = is_inside(origin.first) ? 0 : clock;
    }
    for (std::size_t i = 0; i < kinds_.size(); ++i) {
        if (is_inside(kinds_[i].cell)) {
            state.forget(Clock{1} << i);
            state.accessed &= ~(Clock{1} << i);
        }
    }
}

bool Memory::is_allocated(Value pointer) const {
    return pointer / object_stride > program_.globals.size();
}

Memory::Allocation Memory::allocate(State& state, int thread, Life life) const {
    if (flat_.threads[thread].recycles) {
        for (int i = 0; i < blocks_per_thread; ++i) {
            const int object = first_blocks_[thread] + i;
            if (!is_pointed_to(state, object)) {
                wipe(state, object);
                return {address_of(object, 0),
                        std::exchange(state.objects[object], life) != Life::dead};
            }
        }
        throw Unusable{};
    }
    int& allocations = state.threads[thread].allocations;
    if (allocations == blocks_per_thread) {
        throw Unusable{};
    }
    const int object = first_blocks_[thread] + allocations++;
    state.objects[object] = life;
    return {address_of(object, 0)};
}

void Memory::release(State& state, int thread, Value pointer, Life life) {
    if (pointer == 0) {
        return;
    }
    const int object = object_of(pointer);
    if (state.objects[object] == Life::dead) {
        throw Violation{"double-free"};
    }
    if (state.objects[object] != life) {
        throw Unusable{};
    }
    if (life == Life::heap || rule_ == RaceRule::most_races) {
        note(state, thread, {object, objects_[object].first_cell, block_length}, true,
             Order::plain);
    }
    state.objects[object] = Life::dead;
}

}  // namespace plait::differential
