#pragma once

#include <map>
#include <optional>
#include <set>
#include <unordered_map>

#include "encoder/analysis/cycles.hpp"
#include "encoder/analysis/folding.hpp"
#include "encoder/problem/bound_judge.hpp"
#include "encoder/problem/iterations.hpp"
#include "encoder/problem/step_writer.hpp"
#include "encoder/problem/translator.hpp"
#include "encoder/reductions.hpp"

namespace plait::encoder {

/// What one lowering finds out and the next has to know beforehand. It stays true as a graph grows.
struct Lessons {
    /// Nodes whose addresses do not fold.
    std::set<NodeId> varying;
    /// Mutexes that are probed, and that a thread may still hold when it ends.
    std::set<Address> abandoned;
    /// Contexts in which race detection may select an access.
    std::set<ContextId> selecting;
    /// Stores to weak locations that change them even if they store what is there.
    std::set<NodeId> changing;
};

/// Turns the nodes of a graph into the steps of a problem, folding as it goes. Control flow is in
/// lower_control.cpp, headers and latches in lower_loops.cpp, addresses and lifetimes in
/// lower_memory.cpp, the access at one address in lower_access.cpp, mutexes in
/// lower_mutexes.cpp, inputs in lower_inputs.cpp, and the search for leaks in lower_audit.cpp.
class Lowering {
public:
    Lowering(Problem& problem, const Reductions& reductions, const Targets& targets,
             MemoryMap& memory, Lessons& lessons);

    void run();

private:
    struct MutexUse {
        std::vector<NodeId> acquisitions;
        std::vector<NodeId> probes;
        /// The threads that can tell whether it is locked without waiting for it.
        std::set<ThreadId> observers;
        /// Some unlock goes through a store buffer.
        bool is_buffered = false;
        /// Its index in the problem, if it is no cell.
        std::uint32_t index = none;
    };

    /// Where a cyclic loop's back edge leads.
    struct Header {
        StepId step = none;
        TermMap<CellId> held = {};
    };

    void lower(Path path);
    void lower_thread_event(Path& path);
    void lower_branch(const Path& path);
    void lower_split(const Path& path);

    std::vector<std::uint64_t> possible_sleepers() const;
    void lower_choice(Path& path);
    void lower_input(Path& path);
    /// Returns any number from 0 to `span`, which is at most `highest` on this path.
    TermId append_input(Path& path, Bits highest, TermId span);
    void lower_apply(Path& path);
    /// Sends a path along one of the node's directions, known or not.
    void follow(Path path, std::uint64_t direction);

    /// Joins the paths to the node.
    Path arrive(bool begins_iteration);
    void lower_header(Path& path);
    void lower_latch(Path path);
    void lower_stutter(Path path);
    void lower_lap(Path path);
    /// Whether the thread holds other mutexes than it did at the header.
    TermId has_other_locks(const Path& path, const Header& header);
    void lead_back(Path& path, StepId header, std::vector<TermId> arguments);
    /// Sends the path on to the next iteration under `goes_on`. Returns the one that is left.
    std::optional<Path> go_on_if(Path path, TermId goes_on);

    /// Tries each address. These return false if no path goes on.
    bool lower_addressed(Path& path);
    bool lower_at(Path& path, Address address);

    bool lower_free(Path& path, Address address);
    bool lower_page_change(Path& path);
    void lower_allocation(Path& path);
    TermId read(Step& step, CellId cell, std::uint32_t first_bit = none);
    void write(Step& step, CellId cell, TermId value, TermId condition = Terms::yes);
    void append_access(Path& path, Step step);

    bool lower_audit(Path& path);
    /// By address: the aligned words that some step writes to, as `step` finds them.
    std::map<Address, TermId> read_words(Step& step);

    struct Access;
    bool lower_access(Path& path, Address address);
    void read_content(Access& access);
    void check_content(Access& access);
    void check_host(Access& access, Address key);
    void write_content(Path& path, Access& access);
    TermId changes_content(const Access& access, TermId value, TermId undefined);
    bool may_fill_buffer(const Access& access) const;
    void note_write(Path& path, TermId old, const Write& written, bool buffered);
    void add_footprint(Access& access);
    void yield_to_sections(const Path& path, Access& access);
    /// An operand of the access's operation, or `absent` if it has none.
    TermId operand(const Access& access, TermId term, TermId absent);

    void survey_births();
    void survey_mutexes();
    bool is_settled(Address key, const MutexUse& use, NodeId probe) const;
    bool lower_mutex(Path& path, Address key);
    /// `held`: whether the thread holds the mutex already.
    bool lower_mutex(Path& path, Address key, TermId held);
    /// The thread may stay at this step for good.
    void note_waiting(const Path& path, Step& step);
    Few<CellId> surely_held(const Path& path);

    const Node& node() const { return graph_[node_]; }
    const runtime::Operation<TermId>& operation() const { return node().operation; }
    /// A step with the orders and the buffering of the node's event.
    Step event_step() const;

    Problem& problem_;
    const EventGraph& graph_;
    const Reductions& reductions_;
    const Targets& targets_;
    MemoryMap& memory_;
    Lessons& lessons_;
    Terms& terms_;
    Translator translate_;
    StepWriter writer_;
    Cycles cycles_;
    Iterations iterations_;
    BoundJudge bounds_;
    Folder folder_;

    NodeId node_ = 0;
    /// The paths that lead to nodes not lowered yet.
    std::unordered_map<NodeId, std::vector<Path>> incoming_;
    std::map<Address, MutexUse> mutexes_;
    /// By iteration.
    std::unordered_map<ContextId, Header> headers_;
    std::set<Address> lent_objects_;
    /// If there are cycles: the cells of the objects that begin within each context.
    std::unordered_map<ContextId, std::vector<CellId>> cells_born_in_;
    /// By departure from a barrier that counts its arrivals: the round that the thread joined.
    std::unordered_map<NodeId, TermId> rounds_joined_;
};

}  // namespace plait::encoder
