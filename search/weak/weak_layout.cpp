#include "search/weak/weak_layout.hpp"

#include <utility>

#include "search/compile/program.hpp"
#include "search/compile/sharing.hpp"

namespace plait::search {

namespace {

struct OrdersInUse {
    bool has_sc_load = false;
    bool has_sc_store = false;
    bool has_weaker_load = false;
    bool has_weaker_store = false;

    void add(const WeakStep& step) {
        if (step.may_write) {
            (step.order == MemoryOrder::seq_cst ? has_sc_store : has_weaker_store) = true;
        }
        if (!step.surely_writes) {
            (step.failure_order == MemoryOrder::seq_cst ? has_sc_load : has_weaker_load) = true;
        }
    }
};

}  // namespace

WeakLayout::WeakLayout(const Program& program, const Sharing& sharing)
    : locations(sharing.location_count()) {
    const Problem& problem = program.problem;
    for (std::uint32_t id = 0; id < problem.locations.size(); ++id) {
        locations[id].is_library = problem.locations[id].is_library;
    }
    for (CellId cell = 0; cell < problem.cells.size(); ++cell) {
        if (const Cell& each = problem.cells[cell];
            each.location != none && sharing.owner(cell) == none) {
            Location& location = locations[each.location];
            location.variables.push_back(cell);
            location.carrier = each.is_carrier() ? cell : location.carrier;
        }
    }
    survey(program);
    place_views();
}

void WeakLayout::survey(const Program& program) {
    std::vector<OrdersInUse> orders(locations.size());
    for (const ThreadClass& thread_class : program.classes) {
        for (const Instruction& instruction : thread_class.code.instructions) {
            if (instruction.opcode != Opcode::weak) {
                continue;
            }
            const WeakStep& step = thread_class.code.weak_steps[instruction.amount];
            if (step.act == WeakStep::Act::fence) {
                has_fences = true;
                has_sc_fences |= step.order == MemoryOrder::seq_cst;
            } else if (step.act == WeakStep::Act::access) {
                Location& location = locations[step.location];
                orders[step.location].add(step);
                location.may_lag |= step.lags;
                location.lags_in_order &=
                    !step.lags || (!location.is_library && step.order == MemoryOrder::seq_cst &&
                                   step.failure_order == step.order);
                location.is_written_in_cycle |=
                    step.may_write && thread_class.is_in_cycle(instruction.step);
            }
        }
    }
    // Only a store or a fence can be at the end of an edge that leads back.
    bool may_cycle = has_sc_fences;
    for (std::uint32_t id = 0; id < locations.size(); ++id) {
        may_cycle |= orders[id].has_sc_store && !locations[id].is_library;
    }
    for (std::uint32_t id = 0, mixed = 0; may_cycle && id < program.problem.locations.size();
         ++id) {
        const bool is_sc =
            (orders[id].has_sc_load || orders[id].has_sc_store) && !locations[id].is_library;
        has_sc_accesses |= is_sc;
        locations[id].orders_events = is_sc || has_sc_fences;
        // Otherwise whatever `seq_cst` access happens before another comes before the store that
        // this reads.
        if (is_sc &&
            (orders[id].has_weaker_store || (orders[id].has_weaker_load && has_sc_fences))) {
            locations[id].own_past = mixed++;
        }
    }
}

void WeakLayout::place_views() {
    past_size = std::uint32_t{has_sc_accesses} + has_sc_fences;
    std::uint32_t size = has_sc() ? overwritten + 1 : seen + 1;
    const auto place = [&size](std::uint32_t views) { return std::exchange(size, size + views); };
    fences = place(past_size);
    before_fence = place(past_size);
    parted = place(past_size);
    for (Location& location : locations) {
        location.own_past = location.own_past != none ? place(past_size) : none;
    }
    knowledge_size = size;

    itself = place(past_size);
    before_store = place(past_size);
    fences_before_store = place(past_size);
    fences_before_load = place(past_size);
    store_size = std::exchange(size, knowledge_size);

    if (has_fences) {
        collected = place(knowledge_size);
        released = place(knowledge_size);
    }
    before_access = place(past_size);
    thread_size = size;
}

}  // namespace plait::search
