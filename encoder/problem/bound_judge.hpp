#pragma once

#include <map>
#include <set>
#include <vector>

#include "encoder/problem/translator.hpp"

namespace plait::encoder {

/// The runtime cuts a loop or recursion whose exit has a term, but folding may show that the term
/// is a constant. This decides which cuts stand, making the check incomplete, and which bounds to
/// raise. Either answer is sound.
class BoundJudge {
public:
    BoundJudge(const EventGraph& graph, Translator& translate, std::uint32_t unroll);

    /// A branch or split that folding has left open.
    void note_open_branch(NodeId node);
    void note_folded_branch(NodeId node);
    void note_header(NodeId node);
    void note_latch(NodeId node);
    /// A cut that need not stand.
    void note_raise(const runtime::Cut& cut);

    bool must_stand(const runtime::Cut& cut) const;
    /// The loops that would be better cyclic. The schedule ends them, and they have gone round a
    /// few times with no change of their locals, or beside a cycle; or they seem to go nowhere.
    std::set<runtime::SiteId> busy_waits() const;
    /// Of the loops that the schedule ends, the iteration with the highest number; or 0.
    ContextId longest() const;

private:
    struct Iteration {
        /// A hash of what its exit tests have read.
        std::uint64_t tests = 0;
        bool keeps_locals = false;
    };

    struct Loop {
        bool has_open_exit = false;
        unsigned busy_laps = 0;
        /// One run has had two such laps in a row, though their locals might have changed.
        bool lingers = false;
        std::map<std::uint64_t, Iteration> iterations;
    };

    /// Loops are named by their parent context and site.
    using LoopName = std::pair<ContextId, runtime::SiteId>;

    template <class Visit>
    void for_each_decided_loop(NodeId node, Visit visit);
    std::uint64_t hash_inputs(TermId term, unsigned depth);
    bool walks_memory(ContextId cut, std::uint64_t slack = 0) const;
    bool repeats_tests(const runtime::Context& last) const;
    void open_contexts_around(NodeId node);
    bool loop_must_stand(ContextId cut) const;

    const EventGraph& graph_;
    Translator& translate_;
    std::uint32_t unroll_;
    std::map<LoopName, Loop> loops_;
    std::vector<bool> has_open_branch_;
    /// By the site of a loop that the schedule ends: its iteration with the highest number.
    std::map<runtime::SiteId, ContextId> longest_;
    /// Loops whose exits are folded, and whose locals and exit tests both go round.
    std::set<runtime::SiteId> circling_;
};

}  // namespace plait::encoder
