#pragma once

#include <map>
#include <unordered_map>
#include <vector>

#include "search/compile/program.hpp"

namespace plait::search {

/// Whether the step chooses if race detection follows the access after it.
inline bool is_selection(const Step& step) {
    return step.kind == StepKind::choice && !step.mirrors_event;
}

/// What a problem's threads share, and where one has to let the others run.
class Sharing {
public:
    struct Point {
        bool pauses = false;
        std::uint32_t transaction = none;
        /// Of the first of several joins in a row: how many steps the row has. It waits for them
        /// all, since nobody can notice that a join is put off.
        std::uint32_t joins = 0;
    };

    Sharing(const Problem& problem, const Reductions& reductions, bool is_for_sets);

    bool is_for_sets() const { return is_for_sets_; }

    const Point& operator[](StepRef at) const { return points_[at.thread][at.step]; }
    /// The one thread that uses a cell, apart from the ghosts that creating and joining it pass on;
    /// or `none`.
    ThreadId owner(CellId cell) const { return owners_[cell] == several ? none : owners_[cell]; }
    Register register_of(CellId cell) const { return registers_[cell]; }
    /// In the order of their registers, from 1.
    const std::vector<CellId>& owned_by(ThreadId thread) const { return owned_[thread]; }

    /// A *record* is a cell that only the main thread reads, and no loop that waits uses, such as a
    /// log or a thread's result. The set search keeps it out of the memory, and the main thread
    /// pauses before each read of it.
    bool is_record(CellId cell) const { return is_record_[cell]; }
    /// The shared cells of an object that the step frees. Their values cannot matter any more.
    std::span<const CellId> freed_by(const Step& step) const;

    /// No state shows such a mutex as locked, because no thread pauses or stays in its sections.
    bool is_brief(std::uint32_t mutex) const { return is_brief_[mutex]; }
    /// The first of the joins in a row that a thread's join is one of, for each join of it.
    const std::vector<StepRef>& joins_of(ThreadId thread) const { return joins_[thread]; }
    /// In a weak problem: the location in which a thread leaves what it knows when it ends, or
    /// `none`. These come after the problem's own, and threads that are joined together share one.
    std::uint32_t legacy_of(ThreadId thread) const;
    std::uint32_t location_count() const {
        return static_cast<std::uint32_t>(problem_.locations.size() + legacies_.size());
    }

    /// The shared variable of a mutex that is given as a cell of the memory map; `none` if states
    /// lack it.
    SharedVariable guard(CellId origin) const;
    const Few<RaceSide>* sides(StepRef at) const;
    bool is_in_region(const Step& step) const {
        return has_regions_ && step.only_races && !reads_record(step);
    }

    SharedVariable mutex_variable(std::uint32_t mutex) const { return first_mutex_ + mutex; }
    SharedVariable round_variable(std::uint32_t round) const { return first_round_ + round; }
    SharedVariable location_variable(std::uint32_t location) const {
        return first_location_ + location;
    }
    SharedVariable race_variable(GoalId goal) const { return race_variables_.at(goal); }
    SharedVariable shared_count() const {
        return first_race_ + static_cast<SharedVariable>(race_variables_.size());
    }

private:
    void find_owners();
    void find_records();
    bool reads_record(const Step& step) const;
    void find_contents();
    void check_handover(ThreadId thread, const Step& step, CellId cell, bool allowed);
    void number_owned_cells(ThreadId thread);
    bool needs_pause(ThreadId thread, const Step& step) const;
    void find_pauses(ThreadId thread, bool everywhere);
    void tighten_calls(ThreadId thread);
    void fuse_retries(ThreadId thread);
    void group_joins(ThreadId thread, bool in_rows);
    bool ends_within_transition(StepRef lock) const;
    void find_guards(bool drops_brief_mutexes);

    const Problem& problem_;
    bool is_for_sets_;
    bool has_regions_;
    SharedVariable first_mutex_;
    SharedVariable first_round_;
    SharedVariable first_location_;
    SharedVariable first_race_;
    std::vector<ThreadId> owners_;
    std::vector<bool> is_record_;
    /// By the cell that says whether they are alive.
    std::unordered_map<CellId, std::vector<CellId>> contents_;
    std::vector<Register> registers_;
    std::vector<std::vector<CellId>> owned_;
    std::vector<std::vector<Point>> points_;
    std::vector<std::vector<StepRef>> joins_;
    std::map<std::vector<StepRef>, std::uint32_t> legacies_;
    std::vector<bool> is_brief_;
    std::unordered_map<CellId, SharedVariable> guards_;
    std::unordered_map<GoalId, SharedVariable> race_variables_;
    std::vector<std::unordered_map<StepId, Few<RaceSide>>> sides_;
};

}  // namespace plait::search
