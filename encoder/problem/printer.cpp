#include "encoder/problem/printer.hpp"

#include <fmt/format.h>

namespace plait::encoder {

namespace {

std::string_view name_of(StepKind value) {
    switch (value) {
        case StepKind::start: return "start";
        case StepKind::end: return "end";
        case StepKind::create: return "create";
        case StepKind::join: return "join";
        case StepKind::access: return "access";
        case StepKind::lock: return "lock";
        case StepKind::unlock: return "unlock";
        case StepKind::arrive: return "arrive";
        case StepKind::leave: return "leave";
        case StepKind::choice: return "choice";
        case StepKind::branch: return "branch";
        case StepKind::merge: return "merge";
        case StepKind::back_edge: return "back edge";
        case StepKind::goal: return "goal";
        case StepKind::stutter: return "stutter";
        case StepKind::stop: return "stop";
    }
    return "?";
}

std::string_view name_of(GoalKind value) {
    switch (value) {
        case GoalKind::branch: return "branch";
        case GoalKind::value: return "value";
        case GoalKind::address: return "address";
        case GoalKind::function_row: return "function row";
        case GoalKind::violation: return "violation";
        case GoalKind::deadlock: return "deadlock";
        case GoalKind::race: return "race";
    }
    return "?";
}

std::string_view name_of(CellKind value) {
    switch (value) {
        case CellKind::data: return "data";
        case CellKind::undefined: return "undefined";
        case CellKind::alive: return "alive";
        case CellKind::hidden: return "hidden";
        case CellKind::mutex: return "mutex";
        case CellKind::ghost: return "ghost";
    }
    return "?";
}

std::string_view name_of(Ghost value) {
    switch (value) {
        case Ghost::other: return "selection";
        case Ghost::knows: return "knows";
        case Ghost::released: return "released";
        case Ghost::collected: return "collected";
        case Ghost::inherits: return "inherits";
        case Ghost::carries: return "carries";
        case Ghost::round_carries: return "round carries";
        case Ghost::counted_round_carries: return "counted round carries";
        case Ghost::conflicts_with_atomic_read: return "conflicts with atomic read";
        case Ghost::conflicts_with_atomic_write: return "conflicts with atomic write";
        case Ghost::conflicts_with_plain_read: return "conflicts with plain read";
        case Ghost::conflicts_with_plain_write: return "conflicts with plain write";
    }
    return "?";
}

std::string_view name_of(MemoryOrder value) {
    switch (value) {
        case MemoryOrder::plain: return "plain";
        case MemoryOrder::relaxed: return "relaxed";
        case MemoryOrder::acquire: return "acquire";
        case MemoryOrder::release: return "release";
        case MemoryOrder::acq_rel: return "acq_rel";
        case MemoryOrder::seq_cst: return "seq_cst";
    }
    return "?";
}

std::string_view name_of(Operator value) {
    switch (value) {
        case Operator::add: return "+";
        case Operator::subtract: return "-";
        case Operator::multiply: return "*";
        case Operator::unsigned_divide: return "/u";
        case Operator::signed_divide: return "/s";
        case Operator::unsigned_remainder: return "%u";
        case Operator::signed_remainder: return "%s";
        case Operator::bit_and: return "&";
        case Operator::bit_or: return "|";
        case Operator::bit_xor: return "^";
        case Operator::shift_left: return "<<";
        case Operator::shift_right_logical: return ">>u";
        case Operator::shift_right_arithmetic: return ">>s";
        case Operator::equal: return "==";
        case Operator::not_equal: return "!=";
        case Operator::unsigned_less: return "<u";
        case Operator::unsigned_at_most: return "<=u";
        case Operator::signed_less: return "<s";
        case Operator::signed_at_most: return "<=s";
        case Operator::lookup: return "at";
        case Operator::resize: return "resize";
        case Operator::sign_extend: return "sign_extend";
        case Operator::select: return "select";
        case Operator::constant: return "constant";
        case Operator::variable: return "variable";
    }
    return "?";
}

std::string number_text(Bits bits) {
    constexpr Bits largest_decimal = 0xffff;
    return bits <= largest_decimal ? fmt::format("{}", bits) : fmt::format("{:#x}", bits);
}

/// Terms share their parts, so a deep one is cut short and named by its id.
std::string term_text(const Terms& terms, TermId id, unsigned depth = 5) {
    if (id == 0 || id >= terms.size()) {
        return "?";
    }
    const runtime::Term& term = terms[id];
    if (term.op == Operator::constant) {
        return number_text(term.constant);
    }
    if (term.op == Operator::variable) {
        return fmt::format("v{}", term.operands[0]);
    }
    if (depth == 0) {
        return fmt::format("t{}", id);
    }
    std::vector<std::string> operands;
    for (const TermId child : term.children()) {
        operands.push_back(term_text(terms, child, depth - 1));
    }
    return is_binary(term.op)
               ? fmt::format("({} {} {})", operands[0], name_of(term.op), operands[1])
               : fmt::format("{}{}({})", name_of(term.op), term.width, fmt::join(operands, ", "));
}

class StepPrinter {
public:
    StepPrinter(const Problem& problem, const Step& step) : problem_(problem), step_(step) {}

    std::string run() {
        add_head();
        add_effects();
        add_transfers();
        add_properties();
        return fmt::to_string(fmt::join(parts_, "; "));
    }

private:
    std::string text(TermId term) const { return term_text(problem_.terms, term); }

    std::string list(const std::vector<TermId>& terms) const {
        std::vector<std::string> texts(terms.size());
        std::ranges::transform(terms, texts.begin(), [this](TermId term) { return text(term); });
        return terms.empty() ? "" : fmt::format("({})", fmt::join(texts, ", "));
    }

    void add_head() {
        std::string head = std::string(name_of(step_.kind)) + list(step_.parameters);
        if (step_.target != none) {
            head += fmt::format(" {}", step_.target);
        }
        if (step_.kind == StepKind::goal && step_.target < problem_.goals.size()) {
            head += fmt::format(" ({})", name_of(problem_.goals[step_.target].kind));
        }
        if (step_.kind == StepKind::branch) {
            head += " on " + text(step_.selector);
        }
        if (is_atomic(step_.order)) {
            head += fmt::format(" {}", name_of(step_.order));
        }
        if (step_.failure_order != step_.order && is_atomic(step_.failure_order) &&
            step_.footprint.writes != Terms::yes) {
            head += fmt::format(" or {}", name_of(step_.failure_order));
        }
        parts_.push_back(std::move(head));
    }

    void add_effects() {
        for (const Read& read : step_.reads) {
            parts_.push_back(fmt::format("{} = c{}", text(read.variable), read.cell));
        }
        if (step_.enabled != Terms::yes) {
            parts_.push_back("await " + text(step_.enabled));
        }
        for (const Write& write : step_.writes) {
            parts_.push_back(
                fmt::format("c{} = {}{}", write.cell, text(write.value),
                            write.condition == Terms::yes ? "" : " if " + text(write.condition)));
        }
    }

    void add_transfers() {
        for (const Transfer& transfer : step_.next) {
            const std::string way =
                fmt::format("-> {}{}", transfer.target, list(transfer.arguments));
            parts_.push_back(
                &transfer == &step_.next.back() ? way : number_text(transfer.value) + " " + way);
        }
    }

    void add_properties() {
        const std::initializer_list<std::pair<bool, const char*>> flags{
            {step_.buffered, "buffered"},
            {step_.drains, "drains"},
            {step_.may_race, "may race"},
            {step_.only_races, "only races"},
            {step_.known_wait, "known wait"},
            {step_.steers, "steers"},
            {step_.tolerated, "tolerated"},
            {step_.exposure == Exposure::ordered, "ordered"},
            {step_.exposure == Exposure::latest, "latest"},
            {step_.exposure == Exposure::lagging, "lags"},
            {step_.is_early, "early"}};
        for (const auto& [is_set, name] : flags) {
            if (is_set) {
                parts_.emplace_back(name);
            }
        }
        if (step_.exposure != Exposure::unseen && step_.location != none) {
            parts_.push_back(fmt::format("at w{}", step_.location));
        }
        if (!step_.overwrites.empty()) {
            parts_.push_back(fmt::format("overwrites w{}", fmt::join(step_.overwrites, ", w")));
        }
        if (!step_.mutexes.empty()) {
            parts_.push_back(fmt::format("under m{}", fmt::join(step_.mutexes, ", m")));
        }
        for (const auto& [mutex, condition] : step_.keeps_locked) {
            parts_.push_back(fmt::format("keeps {} if {}", mutex, text(condition)));
        }
    }

    const Problem& problem_;
    const Step& step_;
    std::vector<std::string> parts_;
};

std::string cell_text(const Cell& cell) {
    if (cell.kind == CellKind::ghost) {
        return fmt::format("ghost ({})", name_of(cell.ghost));
    }
    return fmt::format("{} at {:#x}, width {}, initially {}", name_of(cell.kind), cell.address,
                       cell.width, number_text(cell.initial));
}

}  // namespace

std::string print(const Problem& problem, const Step& step) {
    return StepPrinter(problem, step).run();
}

std::string print(const Problem& problem) {
    std::string text;
    const auto out = std::back_inserter(text);
    for (CellId cell = 0; cell < problem.cells.size(); ++cell) {
        fmt::format_to(out, "c{}: {}\n", cell, cell_text(problem.cells[cell]));
    }
    for (ThreadId thread = 0; thread < problem.threads.size(); ++thread) {
        fmt::format_to(out, "thread {}\n", thread);
        const std::vector<Step>& steps = problem.threads[thread];
        for (StepId id = 0; id < steps.size(); ++id) {
            const bool begins = id == 0 || steps[id].transaction != steps[id - 1].transaction;
            fmt::format_to(out, "{} {:>3}: {}\n", begins ? '*' : ' ', id,
                           print(problem, steps[id]));
        }
    }
    for (const RaceGoal& race : problem.races) {
        fmt::format_to(out, "goal {} (race)", race.goal);
        for (const RaceGoal::Side& side : race.sides) {
            fmt::format_to(out, "; {}:{} {} {}", side.step.thread, side.step.step,
                           side.plain ? "plain" : "atomic", side.writes ? "write" : "read");
        }
        text += '\n';
    }
    if (problem.deadlock != none) {
        fmt::format_to(out, "goal {} (deadlock)\n", problem.deadlock);
    }
    return text;
}

}  // namespace plait::encoder
