#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <iosfwd>
#include <memory>
#include <span>
#include <string>

#include "solver/literal.hpp"

namespace plait::solver {

enum class Answer { satisfiable, unsatisfiable, unknown };

// Thrown by `Sat::add`, since building a formula can take longer than solving it.
struct EncodingInterrupted {};

struct SatOptions {
    // Keeps a second copy of the formula, which `write_dimacs` needs.
    bool keep_clauses = false;
};

// An incremental SAT solver. Misuse throws std::logic_error.
class Sat {
public:
    using Answer = solver::Answer;

    explicit Sat(SatOptions options = {});
    Sat(Sat&&) noexcept;
    Sat& operator=(Sat&&) noexcept;
    ~Sat();

    Literal fresh();

    // Drops `never` from the clause, and skips a clause that holds `always`.
    void add(std::span<const Literal> clause);
    void add(std::initializer_list<Literal> clause) { add(std::span(clause)); }

    // `unknown`, which proves nothing, if interrupted or out of conflicts. A negative limit is
    // none.
    Answer solve(std::span<const Literal> assumptions = {}, std::int64_t conflict_limit = -1);
    // Roughly, in all calls.
    [[nodiscard]] std::uint64_t conflict_count() const;

    // The value in the last model found, whatever has been added since. A variable that was then
    // in no clause and no assumption is false.
    bool value(Literal literal) const;

    // Decisions on the literal's variable try this polarity first.
    void prefer(Literal literal);
    // Keeps the variable from being eliminated, so that later clauses over it are cheap to add.
    void freeze(Literal literal);
    // `solve` and `add` poll the function, and stop once it returns true.
    void set_interrupt(std::function<bool()> interrupt);
    // Sets one of CaDiCaL's options. Call it before the solver is given any literal.
    void set_option(const char* name, int value);

    // Both count the constant: its variable, and its unit clause.
    std::size_t variable_count() const;
    std::size_t clause_count() const;

    void write_dimacs(std::ostream& out) const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

// Solves a DIMACS file from scratch, and writes what the solver derives to `proof`, as DRAT in text
// form. That is a whole proof if the answer is `unsatisfiable`. An incremental solver's would not
// be one of its final formula, since it drops and restores clauses between calls.
//
// Throws std::system_error if a file cannot be opened or written.
Answer refute(const std::string& formula, const std::string& proof,
              std::function<bool()> interrupted);

}  // namespace plait::solver
