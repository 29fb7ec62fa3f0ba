#pragma once

#include <algorithm>
#include <stdexcept>

#include "search/machine/machine.hpp"
#include "tests/encoder/problem_sketch.hpp"

namespace plait::search {

inline constexpr CellId x = ProblemSketch::x;
inline constexpr CellId y = ProblemSketch::y;

/// A choice of the program's. One that mirrors no event would be a selection.
inline TermId add_choice(ProblemSketch& sketch, std::uint32_t alternatives) {
    const auto name = static_cast<std::uint32_t>(none - sketch.terms().size());
    const TermId chosen = sketch.terms().variable(ProblemSketch::width, name);
    sketch.add({.kind = StepKind::choice,
                .target = alternatives,
                .mirrors_event = true,
                .parameters = {chosen}});
    return chosen;
}

/// Takes a machine through one execution. A thread is found by its class.
class Stepper {
public:
    /// Main has run until it waits, and each other thread to its first pause.
    explicit Stepper(const Problem& problem, const Reductions& reductions = {.one_reader = false})
        : program(problem, reductions, {}),
          locals(program),
          pages(program),
          machine(program, locals, pages),
          packer(program, locals, pages) {
        machine.load(packer.pack_start(machine.first_local()));
        while (can_run(0)) {
            run(0);
        }
        for (ThreadId thread = 1; thread < problem.threads.size(); ++thread) {
            run_from(local_at_start(thread), 0);
        }
    }

    LocalId local_of(ThreadId thread) const {
        return find_local([&](const Local& local) { return is_of(local, thread); });
    }
    const Local& operator[](ThreadId thread) const { return locals[local_of(thread)]; }

    Transition try_run(ThreadId thread) { return machine.run(local_of(thread)); }
    std::span<const Outcome> outcomes(ThreadId thread) { return machine.outcomes(try_run(thread)); }
    bool can_run(ThreadId thread) { return !outcomes(thread).empty(); }
    void run(ThreadId thread, std::size_t outcome = 0) { run_from(local_of(thread), outcome); }
    void commit(ThreadId thread) { take(local_of(thread), machine.commit(local_of(thread)), 0); }

    /// What the state holds for a shared cell.
    Word memory(CellId cell) const {
        const MemoryIndex index = pages.index_of(cell);
        return pages.contents(
            machine.state().pages.at(pages.page_of(index)))[pages.offset_of(index)];
    }

    Program program;
    Locals locals;
    Pages pages;
    Machine machine;
    Packer packer;

private:
    bool is_of(const Local& local, ThreadId thread) const {
        return local.class_id == program.class_of[thread];
    }

    template <class Wanted>
    LocalId find_local(Wanted is_wanted) const {
        for (const Group& group : machine.state().groups) {
            if (is_wanted(locals[group.local])) {
                return group.local;
            }
        }
        throw std::logic_error("the state has no such thread");
    }

    LocalId local_at_start(ThreadId thread) const {
        return find_local(
            [&](const Local& local) { return is_of(local, thread) && local.step == 0; });
    }

    void run_from(LocalId local, std::size_t outcome) { take(local, machine.run(local), outcome); }

    void take(LocalId local, const Transition& transition, std::size_t outcome) {
        const std::span<const Outcome> all = machine.outcomes(transition);
        if (outcome >= all.size() || all[outcome].result == Result::goal) {
            throw std::logic_error("the transition leads to no such state");
        }
        machine.load(packer.pack(machine.state(), machine.change(local, all[outcome])));
    }
};

}  // namespace plait::search
