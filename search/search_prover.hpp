#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <set>

#include "encoder/prover.hpp"
#include "encoder/reductions.hpp"
#include "search/types.hpp"

namespace plait::search {

/// Looks for goals by visiting the states of a problem.
///
/// It does not go on from a goal, and so proves nothing once it has come to one, struck or not.
///
/// It first searches a relaxed program, which has all the problem's executions and maybe more. If
/// that comes to goals, but to none by a way that the problem has, it starts again on the exact
/// one.
class SearchProver final : public Prover {
public:
    SearchProver(const Problem& problem, const Reductions& reductions, unsigned jobs,
                 std::function<bool()> interrupted);
    ~SearchProver() override;

    Finding find(std::uint64_t budget, Witness& witness) override;
    void strike(GoalId goal) override { struck_[goal] = true; }

    /// Otherwise it takes one.
    void use_all_cores(bool may) { has_all_cores_ = may; }

    /// Whether `find` will only ever say `unknown`: for lack of memory, or after its last witness.
    bool has_given_up() const { return has_given_up_; }
    /// How far the threads have come in the states that it is at, from 0 to 1 or more.
    double depth() const;
    /// Whether it has found threads that differ only in their own memory.
    bool swaps_ids() const;
    std::uint64_t states() const { return states_; }
    /// What all calls of `find` have used of their budgets.
    std::uint64_t work() const { return work_; }

private:
    struct Progress;

    std::optional<Finding> resume(std::uint64_t budget, Witness& witness);
    void give_up_relaxation();
    bool has_doubts();
    bool take_back_missed_threads();
    bool is_open(ThreadId thread, std::uint32_t final_laps) const;
    void take_sighting();
    void plan_attempts();
    bool attempt(Witness& witness);

    const Problem& problem_;
    Reductions reductions_;
    unsigned jobs_;
    bool has_all_cores_ = true;
    std::function<bool()> interrupted_;
    std::unique_ptr<Progress> progress_;
    std::vector<bool> struck_;
    bool swaps_ids_;
    bool merges_clocks_;
    std::vector<bool> may_leave_out_;
    std::set<std::uint32_t> doubtful_marks_;
    bool has_given_up_ = false;
    bool has_reported_ = false;
    std::uint64_t states_ = 0;
    std::uint64_t work_ = 0;
};

}  // namespace plait::search
