#pragma once

#include <deque>
#include <set>

#include "search/expander.hpp"
#include "search/resources.hpp"
#include "search/sleepers/counted_sleepers.hpp"
#include "search/walker.hpp"

namespace plait::search {

/// Visits the states of a problem, and notes each goal that it comes to once.
class Search {
public:
    Search(const Search&) = delete;
    Search& operator=(const Search&) = delete;
    virtual ~Search() = default;

    /// Runs one round; false if no state is left. Throws TooLarge and RelaxationFailed.
    virtual bool advance(bool in_parallel) = 0;
    /// In about microseconds.
    std::uint64_t work() const;
    virtual std::uint64_t states() const = 0;
    /// In the process that has the most.
    std::size_t bytes() const { return std::max(bytes_of_process(), others_bytes_); }
    /// Whether only states in which race detection has selected an access are left.
    virtual bool is_down_to_races() const = 0;
    /// How far the threads have come in the states that are next, from 0 to 1 or more.
    double depth();
    std::deque<ReachedGoal>& reached_goals() { return reached_goals_; }
    /// Adds those that `Walker::echo` finds, if that has not had too much of the work.
    void echo(const ReachedGoal& reached);
    /// The marks for which merged clocks have not ruled a race out.
    virtual std::set<SharedVariable> doubtful_marks() const = 0;

    const Caveats& caveats() const { return caveats_; }
    /// The back edge of an endless loop which keeps the program from ending, though it gets through
    /// its waits.
    const std::optional<StepRef>& endless_loop() const { return endless_loop_; }

    /// If not null, the program is compiled from its problem.
    const CountedSleepers* counted_sleepers() const { return counted_sleepers_.get(); }
    const Program& program() const { return program_; }
    const Locals& locals() const { return locals_; }
    /// Free for other uses between rounds.
    Expander& expander() { return expanders_[0]; }
    Machine& machine() { return expander().machine(); }
    Packer& packer() { return expander().packer(); }
    Shifter& shifter() { return expander().shifter(); }
    IdSymmetry& id_symmetry() { return expander().id_symmetry(); }

protected:
    /// Other work is counted in instructions of the machine.
    static constexpr std::uint64_t work_per_microsecond = 150;
    /// A round is short enough for its successors to stay in the cache.
    static constexpr std::uint64_t round_work = 300 * work_per_microsecond;

    /// Throws TooLarge.
    Search(const Problem& problem, const Reductions& reductions, const Relaxation& relaxation,
           const Resources& resources);

    /// Besides those of the members below.
    virtual std::uint64_t own_work() const = 0;
    virtual std::size_t own_bytes() const = 0;
    /// The sum of the threads' ranks in the states that are next.
    virtual std::uint64_t frontier_rank() = 0;
    std::uint64_t final_rank(ClassId class_id) const;
    std::size_t bytes_of_process() const;
    void check_memory() const;

    std::size_t most_bytes_;
    Sharding sharding_;
    std::unique_ptr<const CountedSleepers> counted_sleepers_;
    Program program_;
    Locals locals_;
    Pages pages_;
    Families families_;
    ClockLayout clock_layout_;
    /// One for each job.
    std::deque<Expander> expanders_;
    std::unique_ptr<Walker> walker_;
    std::uint64_t echoing_work_ = 0;
    std::size_t others_bytes_ = 0;
    Caveats caveats_;
    std::optional<StepRef> endless_loop_;
    std::deque<ReachedGoal> reached_goals_;
};

}  // namespace plait::search
