#include "search/compile/program.hpp"

#include <map>
#include <set>
#include <tuple>

#include "search/compile/compiler.hpp"
#include "search/compile/sharing.hpp"
#include "search/races/clock_code.hpp"

namespace plait::search {

namespace {

/// Swapping two running threads of equal code maps executions to executions, unless some thread can
/// tell them apart. Only a join can, and it cannot if it waits for both at once. Creation can't
/// either: it is over for the threads that run, and the others are in no state.
void assign_roles(Program& program, const Sharing& sharing, const Relaxation& relaxation) {
    Compiler compiler(program.problem, sharing, program.values, program.merges_clocks,
                      relaxation.doubtful_marks);
    std::map<std::tuple<ThreadId, std::vector<StepRef>, Code>, RoleId> roles;
    for (ThreadId thread = 0; thread < program.problem.threads.size(); ++thread) {
        const std::vector<StepRef>& joins = sharing.joins_of(thread);
        const bool is_unique = !program.reductions.symmetry || thread == 0 || joins.size() > 1;
        const auto [entry, fresh] =
            roles.try_emplace({is_unique ? thread : none, joins, compiler.compile(thread)},
                              static_cast<RoleId>(roles.size()));
        if (fresh) {
            program.roles.push_back({.code = {}, .is_joined = !joins.empty()});
        }
        program.roles[entry->second].members.push_back(thread);
        program.role_of.push_back(entry->second);
    }
    while (!roles.empty()) {
        auto entry = roles.extract(roles.begin());
        program.roles[entry.mapped()].code = std::move(std::get<Code>(entry.key()));
    }
}

void find_creators(Program& program) {
    std::vector<std::vector<Reach>> parents(program.roles.size());
    for (RoleId id = 0; id < program.roles.size(); ++id) {
        for (const Instruction& instruction : program.roles[id].code.instructions) {
            if (instruction.opcode == Opcode::create) {
                parents[program.role_of[instruction.target]].push_back({id, instruction.step});
            }
        }
    }
    std::ranges::for_each(parents, merge_reaches);
    for (RoleId id = 0; id < program.roles.size(); ++id) {
        std::vector<Reach>& creators = program.roles[id].creators;
        creators = parents[id];
        std::vector<bool> seen(program.roles.size());
        for (std::size_t index = 0; index < creators.size(); ++index) {
            if (const RoleId creator = creators[index].role; !seen[creator]) {
                seen[creator] = true;
                creators.insert(creators.end(), parents[creator].begin(), parents[creator].end());
            }
        }
        merge_reaches(creators);
    }
}

bool marks_read(const Problem& problem, const Role& role, const Instruction& store) {
    return problem.cells[store.target].is_mark() &&
           std::ranges::all_of(role.members, [&](ThreadId member) {
               return problem[{member, store.step}].footprint.writes == Terms::no;
           });
}

/// Without such a store, fewer accesses are ordered.
bool passes_order_on(const Role& role, const Instruction& instruction) {
    return instruction.opcode == Opcode::store &&
           role.code.blocks[instruction.step].kind == StepKind::unlock;
}

bool only_reads(const Problem& problem, const Role& role, const Relaxation& relaxation) {
    const Code& code = role.code;
    const bool may_lock = std::ranges::all_of(
        role.members, [&](ThreadId member) -> bool { return relaxation.may_leave_out[member]; });
    const auto is_harmless = [&](const Instruction& instruction) {
        const Opcode opcode = instruction.opcode;
        return opcode <= Opcode::load || opcode >= Opcode::drain || opcode == Opcode::nest ||
               (opcode >= Opcode::learn && opcode <= Opcode::recall) ||
               (opcode == Opcode::store && marks_read(problem, role, instruction)) ||
               (opcode == Opcode::touch && instruction.amount == 0) ||
               (may_lock && (opcode == Opcode::lock || opcode == Opcode::unlock ||
                             passes_order_on(role, instruction)));
    };
    const auto may_stay = [](const Block& block) {
        return block.kind == StepKind::stutter || block.kind == StepKind::stop;
    };
    return role.members[0] != 0 && !code.blocks.empty() && role.results.empty() &&
           std::ranges::all_of(code.instructions, is_harmless) &&
           std::ranges::none_of(code.blocks, may_stay);
}

/// Rolling a short loop saves little, and may well spoil the proof: the loop may count.
void find_long_repeats(Program& program) {
    constexpr std::uint32_t share_of_longest = 4;
    std::uint32_t longest = 0;
    for (Role& role : program.roles) {
        role.repeats = find_repeats(role);
        for (const Repeat& repeat : role.repeats) {
            longest = std::max(longest, repeat.laps);
        }
    }
    for (Role& role : program.roles) {
        std::erase_if(role.repeats, [&](const Repeat& repeat) {
            return repeat.laps * share_of_longest < std::min(longest, 32U);
        });
        for (const Repeat& repeat : role.repeats) {
            for (const StepId step : {repeat.first, repeat.first + repeat.period, repeat.end()}) {
                role.code.blocks[step].bounds_lap = true;
            }
        }
    }
}

/// What a joining thread needs of another is live at that one's end.
void find_results(Program& program) {
    std::set<RoleId> stale(program.role_of.begin(), program.role_of.end());
    while (!stale.empty()) {
        Role& joiner = program.roles[stale.extract(stale.begin()).value()];
        for (const Instruction* take : find_live_registers(joiner, program.reductions.dead_cells)) {
            const RoleId joined = program.role_of[take->target];
            std::vector<LiveRegister>& results = program.roles[joined].results;
            const auto place =
                std::ranges::lower_bound(results, take->amount, {}, &LiveRegister::name);
            if (place == results.end() || place->name != take->amount) {
                results.insert(place, {take->amount});
                stale.insert(joined);
            }
        }
    }
}

void find_marks(Program& program) {
    program.is_mark.resize(program.initial.size());
    for (const std::vector<Step>& steps : program.problem.threads) {
        for (const Step& step : steps) {
            for (const Write& write : step.writes) {
                if (sets_mark(program.problem, write)) {
                    program.is_mark[write.cell] = true;
                }
            }
        }
    }
}

void find_readers(Program& program) {
    for (RoleId id = 0; id < program.roles.size(); ++id) {
        const Role& role = program.roles[id];
        for (const Instruction& instruction : role.code.instructions) {
            if (instruction.opcode != Opcode::load && instruction.opcode != Opcode::lock &&
                instruction.opcode != Opcode::leave) {
                continue;
            }
            std::vector<Reach>& readers = program.readers[instruction.target];
            if (readers.empty() || readers.back().role != id) {
                readers.insert(readers.end(), role.creators.begin(), role.creators.end());
                readers.push_back({id, 0});
            }
            readers.back().last = std::max(readers.back().last, instruction.step);
        }
    }
    for (Place place = 0; place < program.readers.size(); ++place) {
        merge_reaches(program.readers[place]);
        for (const Reach& reader : program.readers[place]) {
            program.roles[reader.role].expiries.emplace_back(reader.last, place);
        }
    }
    for (Role& role : program.roles) {
        std::ranges::sort(role.expiries);
    }
}

}  // namespace

Program::Program(const Problem& source, const Reductions& allowed, const Relaxation& relaxation)
    : problem(source),
      reductions(allowed),
      merges_clocks(relaxation.merges_clocks && suits_clocks(source)) {
    const Sharing sharing(problem, reductions);
    for (const Cell& cell : problem.cells) {
        initial.push_back(values.encode(cell.initial, cell.width));
    }
    initial.resize(sharing.place_count());
    readers.resize(sharing.place_count());
    assign_roles(*this, sharing, relaxation);
    find_creators(*this);
    find_readers(*this);
    find_marks(*this);
    find_results(*this);
    if (relaxation.rolls) {
        find_long_repeats(*this);
    }
    for (Role& role : roles) {
        role.only_reads = reductions.one_reader && only_reads(problem, role, relaxation);
        find_immunity(role);
        leaves_out_lockers |= role.is_left_out_locker();
        const bool orders_less =
            role.only_reads &&
            std::ranges::any_of(role.code.instructions, [&](const Instruction& each) {
                return passes_order_on(role, each);
            });
        is_relaxed |= leaves_out_lockers || orders_less || !role.repeats.empty();
    }
}

void merge_reaches(std::vector<Reach>& reaches) {
    std::ranges::sort(reaches, [](const Reach& first, const Reach& second) {
        return first.role != second.role ? first.role < second.role : first.last > second.last;
    });
    reaches.erase(std::ranges::unique(reaches, {}, &Reach::role).begin(), reaches.end());
}

}  // namespace plait::search
