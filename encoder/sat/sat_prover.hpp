#pragma once

#include <functional>
#include <memory>
#include <string>

#include "encoder/prover.hpp"
#include "encoder/reductions.hpp"

namespace plait::encoder {

struct Formula;
class LocksBefore;

/// Encodes a problem once, and asks CaDiCaL for one of the goals that are left, again and again.
class SatProver final : public Prover {
public:
    SatProver(const Problem& problem, const Reductions& reductions,
              std::function<bool()> interrupted, bool keep_clauses = false);
    ~SatProver() override;

    Answer find(std::uint64_t budget, Witness& witness) override;
    void strike(GoalId goal) override;

    std::uint64_t calls() const { return calls_; }
    std::uint64_t variables() const;
    std::uint64_t clauses() const;
    /// The formula as it stands. Needs `keep_clauses`.
    std::string dimacs() const;

private:
    struct State;

    std::unique_ptr<State> state_;
    std::uint64_t calls_ = 0;
};

}  // namespace plait::encoder
