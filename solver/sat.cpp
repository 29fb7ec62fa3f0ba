#include "solver/sat.hpp"

#include <algorithm>
#include <cadical.hpp>
#include <cerrno>
#include <cstdio>
#include <limits>
#include <ostream>
#include <stdexcept>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

namespace plait::solver {
namespace {

constexpr int cadical_satisfiable = 10;
constexpr int cadical_unsatisfiable = 20;

struct Interrupt : CaDiCaL::Terminator {
    std::function<bool()> requested;

    bool terminate() override { return requested && requested(); }
};

/// CaDiCaL does not tell its conflicts, but it offers the clause that it learns from each.
struct ConflictCounter : CaDiCaL::Learner {
    std::uint64_t count = 0;

    bool learning(int /*size*/) override {
        ++count;
        return false;
    }
    void learn(int /*literal*/) override {}
};

Answer answer_of(int status) {
    return status == cadical_satisfiable     ? Answer::satisfiable
           : status == cadical_unsatisfiable ? Answer::unsatisfiable
                                             : Answer::unknown;
}

using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

File open_file(const std::string& path, const char* mode) {
    File file(std::fopen(path.c_str(), mode), std::fclose);
    if (!file) {
        throw std::system_error(errno, std::generic_category(), path);
    }
    return file;
}

}  // namespace

struct Sat::State {
    SatOptions options;
    Interrupt interrupt;
    ConflictCounter conflicts;
    CaDiCaL::Solver cadical;
    bool started = false;
    std::size_t clause_count = 1;
    std::vector<int> kept_clauses{always.dimacs(), 0};
    // Indexed by variable.
    std::vector<std::uint8_t> constrained{0, 1};
    std::vector<bool> model{false, true};

    // CaDiCaL takes options only before its first clause, so the constant's unit clause waits.
    CaDiCaL::Solver& start() {
        if (!std::exchange(started, true)) {
            cadical.connect_terminator(&interrupt);
            cadical.connect_learner(&conflicts);
            cadical.add(always.dimacs());
            cadical.add(0);
        }
        return cadical;
    }

    void constrain(Literal literal) {
        const auto variable = static_cast<std::size_t>(literal.variable());
        if (variable == 0 || variable >= constrained.size()) {
            throw std::logic_error("a literal does not belong to this solver");
        }
        constrained[variable] = 1;
    }

    void append(int dimacs) {
        cadical.add(dimacs);
        if (options.keep_clauses) {
            kept_clauses.push_back(dimacs);
        }
    }

    void copy_model() {
        model.assign(constrained.size(), false);
        for (std::size_t variable = 1; variable < model.size(); ++variable) {
            model[variable] =
                constrained[variable] != 0 && cadical.val(static_cast<int>(variable)) > 0;
        }
    }
};

Sat::Sat(SatOptions options) : state_(std::make_unique<State>()) {
    state_->options = options;
    // CaDiCaL ignores an option that its version or build lacks.
    state_->cadical.set("quiet", 1);
    // Factoring, from version 2.2, invents variables that would collide with those of `fresh`.
    state_->cadical.set("factor", 0);
    // Lucky phases try fixed assignments before each search, without regard to `prefer`.
    state_->cadical.set("lucky", 0);
}

Sat::Sat(Sat&&) noexcept = default;
Sat& Sat::operator=(Sat&&) noexcept = default;
Sat::~Sat() = default;

Literal Sat::fresh() {
    state_->constrained.push_back(0);
    return Literal(static_cast<int>(variable_count()));
}

void Sat::add(std::span<const Literal> clause) {
    if (std::ranges::find(clause, always) != clause.end()) {
        return;
    }
    State& state = *state_;
    state.start();
    for (const Literal literal : clause) {
        state.constrain(literal);
    }
    for (const Literal literal : clause) {
        if (literal != never) {
            state.append(literal.dimacs());
        }
    }
    state.append(0);
    constexpr std::size_t poll_interval = 1 << 14;
    if (++state.clause_count % poll_interval == 0 && state.interrupt.terminate()) {
        throw EncodingInterrupted{};
    }
}

Answer Sat::solve(std::span<const Literal> assumptions, std::int64_t conflict_limit) {
    if (state_->interrupt.terminate()) {
        return Answer::unknown;
    }
    CaDiCaL::Solver& cadical = state_->start();
    for (const Literal literal : assumptions) {
        state_->constrain(literal);
        cadical.assume(literal.dimacs());
    }
    cadical.limit("conflicts", static_cast<int>(std::clamp<std::int64_t>(
                                   conflict_limit, -1, std::numeric_limits<int>::max())));
    const Answer answer = answer_of(cadical.solve());
    if (answer == Answer::satisfiable) {
        state_->copy_model();
    }
    return answer;
}

std::uint64_t Sat::conflict_count() const {
    return state_->conflicts.count;
}

bool Sat::value(Literal literal) const {
    const auto variable = static_cast<std::size_t>(literal.variable());
    return (variable < state_->model.size() && state_->model[variable]) != literal.is_negated();
}

void Sat::prefer(Literal literal) {
    CaDiCaL::Solver& cadical = state_->start();
    // Some versions drop the phase of a variable that they have not met; freezing introduces it.
    cadical.freeze(literal.dimacs());
    cadical.phase(literal.dimacs());
    cadical.melt(literal.dimacs());
}

void Sat::freeze(Literal literal) {
    state_->start().freeze(literal.dimacs());
}

void Sat::set_interrupt(std::function<bool()> interrupt) {
    state_->interrupt.requested = std::move(interrupt);
}

void Sat::set_option(const char* name, int value) {
    if (state_->started) {
        throw std::logic_error("solver options must be set before the first clause");
    }
    if (!state_->cadical.set(name, value)) {
        throw std::logic_error(std::string("CaDiCaL has no option ") + name);
    }
}

std::size_t Sat::variable_count() const {
    return state_->constrained.size() - 1;
}

std::size_t Sat::clause_count() const {
    return state_->clause_count;
}

void Sat::write_dimacs(std::ostream& out) const {
    if (!state_->options.keep_clauses) {
        throw std::logic_error("writing DIMACS needs SatOptions::keep_clauses");
    }
    out << "p cnf " << variable_count() << ' ' << clause_count() << '\n';
    for (const int dimacs : state_->kept_clauses) {
        out << dimacs << (dimacs == 0 ? '\n' : ' ');
    }
}

Answer refute(const std::string& formula, const std::string& proof,
              std::function<bool()> interrupted) {
    const File input = open_file(formula, "r");
    const File output = open_file(proof, "w");
    Interrupt interrupt;
    interrupt.requested = [&] { return std::ferror(output.get()) != 0 || interrupted(); };
    int status = 0;
    {
        CaDiCaL::Solver cadical;
        cadical.set("quiet", 1);
        cadical.set("binary", 0);
        // Without new variables, every step is one that unit propagation can check.
        cadical.set("factor", 0);
        int variables = 0;
        if (!cadical.trace_proof(output.get(), proof.c_str()) ||
            cadical.read_dimacs(input.get(), formula.c_str(), variables) != nullptr) {
            throw std::logic_error("CaDiCaL cannot trace a proof of " + formula);
        }
        cadical.connect_terminator(&interrupt);
        status = cadical.solve();
    }
    if (std::fflush(output.get()) != 0 || std::ferror(output.get()) != 0) {
        throw std::system_error(errno, std::generic_category(), proof);
    }
    return answer_of(status);
}

}  // namespace plait::solver
