#pragma once

#include <atomic>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <thread>
#include <vector>

#include "search/search_prover.hpp"

namespace plait::search {

/// A search for each method, as one prover. Each gets work by how cheaply it has come to the depth
/// that all have reached.
class Searches final : public Prover {
public:
    /// If one method is `preferred`, it goes first and gets nearly all the work.
    Searches(const Problem& problem, const Reductions& reductions, const Resources& resources,
             const std::function<bool()>& interrupted, std::optional<Method> preferred);

    Answer find(std::uint64_t budget, Witness& witness) override;
    void strike(GoalId goal) override;

    // As in `SearchProver`.
    std::vector<runtime::Cut> bounds() const { return latest_->prover.bounds(); }
    ContextId deep_loop() const;
    void use_all_cores(bool may) { has_all_cores_ = may; }
    bool has_given_up() const;
    double depth() const;
    bool swaps_ids() const { return entrants_.front().prover.swaps_ids(); }
    /// These two are as of the latest turn, so that they may be asked in the middle of one.
    double noted_depth() const;
    std::uint64_t states() const;
    std::uint64_t work() const;

private:
    struct Entrant {
        Entrant(const Problem& problem, const Reductions& reductions, const Resources& resources,
                const std::function<bool()>& interrupted, Method how)
            : method(how),
              prover(problem, reductions, resources, interrupted, how),
              passes(how == Method::sets && (problem.has_cycles || problem.follows_happens_before)
                         ? 2
                         : 1) {}

        Method method;
        SearchProver prover;
        /// Sets are gone through again for traps and clocks.
        unsigned passes;
        /// By depth: the work with which its present search has got there.
        std::map<double, std::uint64_t> costs;
        std::uint64_t counted_states = 0;

        /// It has had to give up its memory, and waits for the others to give up.
        bool is_set_aside = false;

        double depth() const { return costs.empty() ? 0 : costs.rbegin()->first; }
        void note_progress();
        bool is_stalling() const;
    };

    void make_room();
    /// Beside one that is `busy`, there may be none.
    Entrant* whose_turn(const Entrant* busy = nullptr);
    bool must_stop_sets() const;
    static Answer take_turn(Entrant& entrant, std::uint64_t budget, bool has_all_cores,
                            Witness& witness);
    Answer take_turns_at_once(Entrant& sets, Entrant& other, std::uint64_t budget,
                              Witness& witness);
    /// The one with the least is next.
    double lead_of(const Entrant& entrant) const;
    double share_of(const Entrant& entrant) const;

    /// The plain search in layers is the first.
    std::deque<Entrant> entrants_;
    std::function<bool()> interrupted_;
    std::optional<Method> preferred_;
    Resources resources_;
    bool has_all_cores_ = true;
    /// Only this thread may ask `interrupted_`.
    std::thread::id owner_ = std::this_thread::get_id();
    std::atomic<bool> is_pair_over_ = false;
    /// What each does before they are compared, the first before the others begin.
    std::uint64_t trial_work_;
    Entrant* latest_;
    /// It has given a witness, so the problem will be dropped soon.
    bool keeps_to_latest_ = false;
};

}  // namespace plait::search
