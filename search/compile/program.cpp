#include "search/compile/program.hpp"

#include <map>
#include <set>
#include <tuple>

#include "search/compile/compiler.hpp"
#include "search/compile/sharing.hpp"
#include "search/cycles/budgets.hpp"
#include "search/races/clock_code.hpp"

namespace plait::search {

namespace {

/// Swapping two running threads of equal code maps executions to executions, unless some thread can
/// tell them apart. Only a join can, and it cannot if it waits for both at once. Creation can't
/// either: it is over for the threads that run, and the others are in no state.
void assign_classes(Program& program, const Sharing& sharing, const Relaxation& relaxation) {
    Compiler compiler(program.problem, sharing, program.values, program.merges_clocks,
                      relaxation.doubtful_marks, program.guesses);
    std::map<std::tuple<ThreadId, std::vector<StepRef>, Code>, ClassId> classes;
    for (ThreadId thread = 0; thread < program.problem.threads.size(); ++thread) {
        const std::vector<StepRef>& joins = sharing.joins_of(thread);
        const bool is_unique = !program.reductions.symmetry || thread == 0 || joins.size() > 1;
        const auto [entry, fresh] =
            classes.try_emplace({is_unique ? thread : none, joins, compiler.compile(thread)},
                                static_cast<ClassId>(classes.size()));
        if (fresh) {
            program.classes.push_back({.code = {},
                                       .is_joined = !joins.empty(),
                                       .private_cells = sharing.owned_by(thread)});
        }
        program.classes[entry->second].members.push_back(thread);
        program.class_of.push_back(entry->second);
    }
    while (!classes.empty()) {
        auto entry = classes.extract(classes.begin());
        program.classes[entry.mapped()].code = std::move(std::get<Code>(entry.key()));
    }
}

void find_creators(Program& program) {
    std::vector<std::vector<Prefix>> parents(program.classes.size());
    for (ClassId id = 0; id < program.classes.size(); ++id) {
        for (const Instruction& instruction : program.classes[id].code.instructions) {
            if (instruction.opcode == Opcode::create) {
                parents[program.class_of[instruction.target]].push_back({id, instruction.step});
            }
        }
    }
    std::ranges::for_each(parents, merge_prefixes);
    for (ClassId id = 0; id < program.classes.size(); ++id) {
        std::vector<Prefix>& creators = program.classes[id].creators;
        creators = parents[id];
        std::vector<bool> seen(program.classes.size());
        for (std::size_t index = 0; index < creators.size(); ++index) {
            if (const ClassId creator = creators[index].class_id; !seen[creator]) {
                seen[creator] = true;
                creators.insert(creators.end(), parents[creator].begin(), parents[creator].end());
            }
        }
        merge_prefixes(creators);
    }
}

bool marks_read(const Problem& problem, const ThreadClass& thread_class, const Instruction& store) {
    return problem.cells[store.target].is_mark() &&
           std::ranges::all_of(thread_class.members, [&](ThreadId member) {
               return problem[{member, store.step}].footprint.writes == Terms::no;
           });
}

/// Whether no other thread can notice the instruction, and none can hold it up.
bool is_harmless(const Problem& problem, const ThreadClass& thread_class,
                 const Instruction& instruction) {
    const Opcode opcode = instruction.opcode;
    switch (group_of(opcode)) {
        case OpcodeGroup::computation:
        case OpcodeGroup::carrier:
        case OpcodeGroup::mark:
        case OpcodeGroup::own_clock: return true;
        case OpcodeGroup::shared:
            return opcode == Opcode::load ||
                   (opcode == Opcode::store && marks_read(problem, thread_class, instruction)) ||
                   (opcode == Opcode::touch && instruction.amount == 0);
        case OpcodeGroup::history:
        case OpcodeGroup::thread: return false;
        case OpcodeGroup::control: return opcode != Opcode::require;
    }
    return false;
}

bool only_reads(const Problem& problem, const ThreadClass& thread_class) {
    const Code& code = thread_class.code;
    const auto may_stay = [](const Block& block) {
        return block.kind == StepKind::stutter || block.kind == StepKind::stop;
    };
    return thread_class.members[0] != 0 && !code.blocks.empty() && thread_class.results.empty() &&
           std::ranges::all_of(
               code.instructions,
               [&](const Instruction& each) { return is_harmless(problem, thread_class, each); }) &&
           std::ranges::none_of(code.blocks, may_stay);
}

/// Rolling a short loop saves little, and may well spoil the proof: the loop may count.
void find_long_repeats(Program& program) {
    constexpr std::uint32_t share_of_longest = 4;
    std::uint32_t longest = 0;
    for (ThreadClass& thread_class : program.classes) {
        thread_class.repeats = find_repeats(thread_class);
        for (const Repeat& repeat : thread_class.repeats) {
            longest = std::max(longest, repeat.laps);
        }
    }
    for (ThreadClass& thread_class : program.classes) {
        std::erase_if(thread_class.repeats, [&](const Repeat& repeat) {
            return repeat.laps * share_of_longest < std::min(longest, 32U);
        });
        for (const Repeat& repeat : thread_class.repeats) {
            for (const StepId step : {repeat.first, repeat.first + repeat.period, repeat.end()}) {
                thread_class.code.blocks[step].bounds_lap = true;
            }
        }
    }
}

/// What a joining thread needs of another is live at that one's end.
void find_results(Program& program) {
    std::set<ClassId> stale(program.class_of.begin(), program.class_of.end());
    while (!stale.empty()) {
        ThreadClass& joiner = program.classes[stale.extract(stale.begin()).value()];
        for (const Instruction* take : find_live_registers(joiner)) {
            const ClassId joined = program.class_of[take->target];
            std::vector<Register>& results = program.classes[joined].results;
            const auto found = std::ranges::lower_bound(results, take->amount);
            if (found == results.end() || *found != take->amount) {
                results.insert(found, take->amount);
                stale.insert(joined);
            }
        }
    }
}

/// This goes by the source's loops and not by the cycles of the code, since a path that only leads
/// to a dead end gets no thread past its loop.
void find_stages(const Problem& problem, ThreadClass& thread_class) {
    const runtime::EventGraph& graph = *problem.graph;
    const std::vector<Step>& steps = problem.threads[thread_class.members[0]];
    std::map<runtime::ContextId, StepId> headers;
    for (const Step& step : steps) {
        if (step.kind == StepKind::back_edge) {
            headers[graph[step.node].context] = step.next[0].target;
        }
    }
    for (const Step& step : steps) {
        StepId& stage = thread_class.stage.emplace_back(count(thread_class.stage));
        for (runtime::ContextId context = graph[step.node].context; context != 0;
             context = graph.context(context).parent) {
            if (const auto header = headers.find(context); header != headers.end()) {
                stage = header->second;
            }
        }
    }
}

void find_readers(Program& program) {
    for (ClassId id = 0; id < program.classes.size(); ++id) {
        const ThreadClass& thread_class = program.classes[id];
        for (const Instruction& instruction : thread_class.code.instructions) {
            if (!is_one_of(instruction.opcode, {Opcode::load, Opcode::lock, Opcode::leave})) {
                continue;
            }
            std::vector<Prefix>& readers = program.readers[instruction.target];
            if (readers.empty() || readers.back().class_id != id) {
                readers.insert(readers.end(), thread_class.creators.begin(),
                               thread_class.creators.end());
                readers.push_back({id, 0});
            }
            readers.back().last = std::max(readers.back().last, instruction.step);
        }
    }
    for (SharedVariable variable = 0; variable < program.readers.size(); ++variable) {
        merge_prefixes(program.readers[variable]);
        for (const Prefix& reader : program.readers[variable]) {
            program.classes[reader.class_id].expiries.emplace_back(reader.last, variable);
        }
    }
    for (ThreadClass& thread_class : program.classes) {
        std::ranges::sort(thread_class.expiries);
    }
}

/// A shift would leave the old stores as they are.
void drop_shifts_of_old_stores(Program& program) {
    std::erase_if(program.shifts, [&](const Shift& shift) {
        return std::ranges::any_of(shift.variables, [&](const auto& entry) {
            const std::uint32_t location = program.problem.cells[entry.first].location;
            return location != none && program.weak.locations[location].may_lag;
        });
    });
}

void add_clock_checks(Program& program) {
    for (const Shift& shift : program.shifts) {
        for (const auto& [where, steps] : shift.checks) {
            program.clock_checks.push_back(steps);
            Instruction& instruction = program.classes[where.first].code.instructions[where.second];
            instruction.opcode = Opcode::evaluate;
            instruction.amount = count(program.clock_checks);
        }
    }
}

/// A loop that has no exit and keeps counting is not waiting for anything.
void find_endless_counts(Program& program) {
    for (const Shift& shift : program.shifts) {
        for (const auto& [id, increment] : shift.increments) {
            ThreadClass& thread_class = program.classes[id];
            const std::vector<Step>& steps = program.problem.threads[thread_class.members[0]];
            for (StepId step = increment; step < steps.size(); ++step) {
                thread_class.code.blocks[step].serves |=
                    steps[step].kind == StepKind::back_edge &&
                    steps[step].next[0].target <= increment &&
                    (*program.problem.graph)[steps[step].node].operation.endless;
            }
        }
    }
}

}  // namespace

Program::Program(const Problem& source, const Reductions& allowed, const Relaxation& relaxation)
    : problem(source),
      reductions(allowed),
      merges_clocks(relaxation.merges_clocks && suits_clocks(source)),
      in_sets(relaxation.method == Method::sets),
      looks_ahead(relaxation.method == Method::looking_ahead) {
    const Sharing sharing(problem, reductions, in_sets);
    for (CellId cell = 0; cell < problem.cells.size(); ++cell) {
        if (sharing.is_record(cell)) {
            records.push_back(cell);
        }
    }
    for (const Cell& cell : problem.cells) {
        initial.push_back(values.encode(cell.initial, cell.width));
    }
    initial.resize(sharing.shared_count());
    readers.resize(sharing.shared_count());
    if (relaxation.guesses_budgets) {
        guesses = find_budget_tests(problem, sharing);
        is_relaxed = !guesses.empty();
    }
    assign_classes(*this, sharing, relaxation);
    find_creators(*this);
    find_readers(*this);
    find_results(*this);
    if (relaxation.rolls) {
        find_long_repeats(*this);
    }
    for (ThreadClass& thread_class : classes) {
        // A reader that is left out may have a goal behind which a trap is opened.
        thread_class.only_reads =
            reductions.one_reader && !problem.has_cycles && only_reads(problem, thread_class);
        find_immunity(thread_class);
        if (problem.has_cycles) {
            find_stages(problem, thread_class);
        }
        is_relaxed |= !thread_class.repeats.empty();
    }
    if (problem.is_weak()) {
        weak = WeakLayout(*this, sharing);
        find_outlooks(*this);
        most_repeats = relaxation.most_repeats;
    }
    if (reductions.shifts && problem.has_cycles) {
        shifts = find_shifts(*this, relaxation.shifts_clock);
        drop_shifts_of_old_stores(*this);
        add_clock_checks(*this);
        find_endless_counts(*this);
    }
}

void merge_prefixes(std::vector<Prefix>& prefixes) {
    std::ranges::sort(prefixes, [](const Prefix& first, const Prefix& second) {
        return first.class_id != second.class_id ? first.class_id < second.class_id
                                                 : first.last > second.last;
    });
    prefixes.erase(std::ranges::unique(prefixes, {}, &Prefix::class_id).begin(), prefixes.end());
}

}  // namespace plait::search
