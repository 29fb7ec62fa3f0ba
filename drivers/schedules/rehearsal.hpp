#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <vector>

#include "drivers/explore/runner.hpp"
#include "drivers/schedules/schedule_file.hpp"

namespace plait::drivers {

/// Whether the run takes the saved steps, and ends as the saved run did.
bool is_faithful(const ScheduleFile& file, const runtime::Trace& trace,
                 const frontend::SiteTable& sites);

/// The parts of a schedule that steering tries out.
struct Variant {
    std::vector<runtime::Turn> turns;
    std::vector<std::uint32_t> choices;
    std::vector<runtime::Placement> placements;
};

/// Runs variants of a saved schedule, and keeps the one that is most like the saved run. The saved
/// tables are keyed by sites, which may be numbered differently now, so it carries them over.
class Rehearsal {
public:
    /// All must outlive the rehearsal. It begins with the saved turns.
    Rehearsal(const ScheduleFile& file, const frontend::SiteTable& sites, Runner& runner,
              bool is_edited);

    /// Runs the variant's turns and then `turn`, and no further.
    runtime::Trace probe(const Variant& variant, runtime::Turn turn);
    /// Runs the variant to the program's end.
    void run_through(const Variant& variant);
    /// Runs the variant's turns, and then random ones.
    void wander(const Variant& variant, std::uint64_t seed);

    bool has_saved_violation() const {
        return score(likeness_) >= score(Likeness::saved_violation);
    }
    bool is_settled() const { return likeness_ == Likeness::settled; }
    const runtime::Schedule& best() const { return best_; }
    std::size_t runs() const { return runs_; }
    /// The objects that found no saved address, in the order in which runs made them.
    const std::vector<runtime::Placement>& unplaced() const { return unplaced_; }

private:
    enum class Likeness : std::uint8_t {
        saved_turns,
        saved_steps,
        saved_turns_that_fail,
        saved_violation,
        /// At another line, perhaps because lines have moved.
        saved_steps_and_kind,
        settled,
    };

    static int score(Likeness likeness);

    runtime::Trace run(runtime::Schedule& schedule);
    bool correct_thread_number(const runtime::Trace& trace);
    runtime::Schedule schedule_for(const Variant& variant) const;
    bool is_at_saved_line(const runtime::Trace& trace, const runtime::Remark& remark) const;
    void offer(const runtime::Schedule& schedule, Likeness likeness);
    void offer_violation(const runtime::Schedule& schedule, const runtime::Trace& trace);
    void offer_passed_violations(runtime::Schedule schedule, const runtime::Trace& trace);

    const ScheduleFile& file_;
    const frontend::SiteTable& sites_;
    Runner& runner_;
    bool is_edited_;
    runtime::Settings settings_;
    std::vector<runtime::PointKey> threads_;
    /// The threads that each started in the saved run, in order.
    std::map<runtime::ThreadId, std::vector<runtime::ThreadId>> children_;
    std::vector<runtime::Placement> unplaced_;
    std::set<runtime::PointKey> unplaced_keys_;
    runtime::Schedule best_;
    Likeness likeness_ = Likeness::saved_turns;
    std::size_t runs_ = 0;
};

}  // namespace plait::drivers
