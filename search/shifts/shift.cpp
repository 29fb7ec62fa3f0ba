#include "search/shifts/shift.hpp"

#include <set>

#include "runtime/protocol/clock.hpp"
#include "search/shifts/slope_flow.hpp"

namespace plait::search {

namespace {

/// Takes each obstacle back to the steps that lead to it. True if it has changed any.
bool spread_obstacles(const Program& program, Shift& shift, ClassId id) {
    const Code& code = program.classes[id].code;
    std::vector<bool>& is_clear = shift.classes[id].is_clear;
    const auto creates_obstacle = [&](const Instruction& instruction) {
        if (instruction.opcode != Opcode::create || shift.owner != none) {
            return false;
        }
        const auto& child = shift.classes[program.class_of[instruction.target]].is_clear;
        return !child.empty() && !child[0];
    };
    bool has_changed = false;
    for (StepId step = count(code.blocks); step-- > 0;) {
        const Block& block = code.blocks[step];
        if (is_clear[step] &&
            (std::ranges::any_of(block.exits.of(code.exits),
                                 [&](const Exit& exit) { return !is_clear[exit.target]; }) ||
             std::ranges::any_of(block.instructions.of(code.instructions), creates_obstacle))) {
            is_clear[step] = false;
            has_changed = true;
        }
    }
    return has_changed;
}

/// The shift, if no obstacle lies ahead of some increment of the counter.
std::optional<Shift> try_shift(const Program& program, const Counters& counters,
                               const Increment& increment, Bits factor, bool is_of_clock) {
    const Home counter = increment.counter;
    const Slope stride = Slope::whole(increment.unit * factor, increment.width);
    if (stride.is_flat()) {
        return std::nullopt;
    }
    ShiftDraft draft{program, counters, is_of_clock, {counter.owner, counter.index, stride}};
    Shift& shift = draft.shift;
    shift.classes.resize(program.classes.size());
    draft.homes[counter] = stride;
    std::vector<ClassId> ids;
    for (ClassId id = 0; id < program.classes.size(); ++id) {
        if (counter.owner == none || counter.owner == id) {
            ids.push_back(id);
        }
    }
    for (std::size_t known = 0; std::exchange(known, draft.homes.size()) != draft.homes.size();) {
        shift.checks.clear();
        for (const ClassId id : ids) {
            follow_slopes(draft, id);
        }
    }
    while (std::ranges::count_if(
               ids, [&](ClassId id) { return spread_obstacles(program, shift, id); }) > 0) {
    }
    for (const auto& [home, slope] : draft.homes) {
        if (home.owner == none) {
            shift.variables[home.index] = slope;
        }
    }
    for (const Increment& each : counters.increments) {
        if (each.counter == counter && shift.classes[each.class_id].is_clear[each.step]) {
            shift.increments.emplace_back(each.class_id, each.step);
        }
    }
    return shift.increments.empty() ? std::nullopt : std::optional(std::move(shift));
}

bool is_clock(const Program& program, Home home) {
    const Cell& cell = program.problem.cells[cell_at(program, home)];
    return cell.kind == CellKind::hidden && cell.address == runtime::clock_key;
}

/// Low bits that the program looks at, such as a ring's index, need a longer stride.
std::optional<Shift> find_shortest_shift(const Program& program, const Counters& counters,
                                         const Increment& increment) {
    constexpr Bits longest_factor = 64;
    std::optional<Shift> best = try_shift(program, counters, increment, longest_factor, false);
    // Mostly the shortest does too, if any does.
    if (std::optional<Shift> shortest =
            best ? try_shift(program, counters, increment, 1, false) : std::nullopt) {
        return shortest;
    }
    for (Bits factor = longest_factor / 2; best && factor > 1; factor /= 2) {
        std::optional<Shift> shift = try_shift(program, counters, increment, factor, false);
        if (!shift) {
            break;
        }
        best = std::move(shift);
    }
    return best;
}

}  // namespace

std::vector<Shift> find_shifts(const Program& program, bool takes_clock) {
    const Counters counters(program);
    std::vector<Shift> shifts;
    std::set<Home> done;
    for (const Increment& increment : counters.increments) {
        if (!done.insert(increment.counter).second) {
            continue;
        }
        std::optional<Shift> shift = takes_clock && is_clock(program, increment.counter)
                                         ? try_shift(program, counters, increment, 1, true)
                                         : find_shortest_shift(program, counters, increment);
        if (shift) {
            for (const auto& [variable, slope] : shift->variables) {
                done.insert({none, variable});
            }
            shifts.push_back(std::move(*shift));
        }
    }
    return shifts;
}

}  // namespace plait::search
