#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "encoder/prover.hpp"
#include "encoder/reductions.hpp"
#include "search/relaxation.hpp"
#include "search/resources.hpp"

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
    SearchProver(const Problem& problem, const Reductions& reductions, const Resources& resources,
                 std::function<bool()> interrupted, Method method = Method::layers);
    ~SearchProver() override;

    Answer find(std::uint64_t budget, Witness& witness) override;
    void strike(GoalId goal) override { struck_[goal] = true; }

    /// After the answer `nothing`: the cycles that keep that from being a proof.
    std::vector<runtime::Cut> bounds() const;
    /// The iteration that it has last followed for more laps than `--unroll`, or 0.
    ContextId deep_loop() const;
    /// Otherwise it takes one.
    void use_all_cores(bool may) { has_all_cores_ = may; }

    /// Whether `find` will only ever say `unknown`: for lack of memory, or after its last witness.
    bool has_given_up() const { return has_given_up_; }
    /// How far the threads have come in the states that it is at, from 0 to 1 or more.
    double depth() const;
    /// Whether it has found threads that differ only in their own memory.
    bool swaps_ids() const;
    /// It has been through all states once, and has only some races left to rule out.
    bool is_settling_doubts() const { return !relaxation_.doubtful_marks.empty(); }
    std::size_t bytes() const;
    /// Frees those. The next call of `find` starts again.
    void drop_search();
    std::uint64_t states() const { return states_; }
    /// What all calls of `find` have used of their budgets.
    std::uint64_t work() const { return work_; }

private:
    struct Progress;

    /// Why a search has stopped.
    enum class Halt : std::uint8_t {
        witness,
        /// It is out of budget or interrupted, and can go on.
        pause,
        /// It has visited all states, and has come to no goal.
        no_goal,
        /// It has come to goals, and has no witness left to give.
        no_proof,
        relaxation_failed,
        clock_matters,
        too_large,
        unsuited,
    };

    Halt run(std::uint64_t budget, Witness& witness);
    Halt resume(std::uint64_t budget, Witness& witness);
    void count_progress();
    void make_exact();
    void tighten();
    void fall_back();
    bool has_doubts() const;
    void select_doubtful_accesses();
    bool is_open(ThreadId thread, std::uint32_t final_laps) const;
    void take_reached_goal();
    void plan_attempts();
    bool attempt(Witness& witness);

    const Problem& problem_;
    Reductions reductions_;
    Resources resources_;
    bool has_all_cores_ = true;
    std::function<bool()> interrupted_;
    std::unique_ptr<Progress> progress_;
    std::vector<bool> struck_;
    /// Of the current search, or of the next.
    Relaxation relaxation_;
    bool has_given_up_ = false;
    bool has_reported_ = false;
    std::uint64_t states_ = 0;
    std::uint64_t work_ = 0;
};

}  // namespace plait::search
