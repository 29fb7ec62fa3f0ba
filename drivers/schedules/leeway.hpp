#pragma once

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "drivers/schedules/schedule_file.hpp"

/// How many steps a turn can have without leaving the saved outline.
namespace plait::drivers {

/// A step that an actor would take if its turn went on.
struct ProbedStep {
    std::optional<Action> action;
    /// An outline would list the action here.
    bool is_listed = false;
    /// Its action is neither the call that the thread is in, nor another of that function.
    bool begins_something = false;
    /// The run ends here.
    bool fails = false;
    /// An assumption or a bound stops the thread here.
    bool stops = false;
};

std::size_t count_steps(runtime::Actor actor, std::span<const runtime::Turn> turns);

struct Leeway {
    /// With fewer steps an action that is due is left out, and with more one comes too soon.
    std::size_t least = 0;
    std::size_t most = 0;
    /// Narrower: a call is finished, unless the outline shows that it goes on later.
    std::size_t likely_least = 0;
    std::size_t likely_most = 0;
    /// The steps ran out before an action that is due, or perhaps within a call that should be
    /// finished. So many of them lead there.
    std::optional<std::size_t> stuck_after;
    /// Nothing but the end of the steps sets `most`.
    bool is_open_ended = false;
    /// The steps leave out an action of the outline, or add one, and no library model is the cause.
    bool strays = false;
    /// By the number of steps taken: the position of the first action that is still to come.
    std::vector<std::size_t> progress;
};

class OutlineReader {
public:
    /// Both must outlive the reader.
    OutlineReader(const ScheduleFile& file, const frontend::SiteTable& sites);

    /// What `actor` does in `trace` after its first `taken` steps.
    std::vector<ProbedStep> steps_after(std::size_t taken, runtime::Actor actor,
                                        const runtime::Trace& trace) const;

    /// The actor's actions at the positions from `first` up to `end` are due.
    Leeway leeway(runtime::Actor actor, const std::vector<ProbedStep>& steps, std::size_t first,
                  std::size_t end) const;

private:
    using Positions = std::span<const std::size_t>;

    std::optional<Action> telling_action(const TraceNames& names,
                                         const runtime::EventRecord& event) const;
    bool is_required(std::size_t position) const;
    Positions::iterator find(const ProbedStep& step, Positions due) const;
    void narrow(Leeway& leeway, const std::vector<ProbedStep>& steps, Positions later) const;

    const Outline& outline_;
    const frontend::SiteTable& sites_;
    ActionMatcher matcher_;
    /// Then a thread's last call may have been under way when the saved run ended.
    bool is_cut_short_;
    /// By thread, and whether they are its buffer's.
    std::map<std::pair<runtime::ThreadId, bool>, std::vector<std::size_t>> positions_;
};

}  // namespace plait::drivers
