#include "search/search.hpp"

namespace plait::search {

Search::Search(const Problem& problem, const Reductions& reductions, const Relaxation& relaxation,
               const Resources& resources)
    : most_bytes_(resources.bytes),
      sharding_(resources.team != nullptr
                    ? Sharding{resources.jobs, resources.team->size(), resources.team->self()}
                    : Sharding{resources.jobs}),
      counted_sleepers_(count_sleepers(problem, reductions)),
      program_(counted_sleepers_ ? counted_sleepers_->problem : problem, reductions, relaxation),
      locals_(program_),
      pages_(program_),
      families_(relaxation.swaps_ids ? find_families(program_, pages_) : Families{}),
      clock_layout_(program_, families_) {
    const LapLimit lap_limit(problem.settings.unroll, relaxation.goes_deep);
    for (unsigned index = 0; index < resources.jobs; ++index) {
        expanders_.emplace_back(program_, locals_, pages_, families_, clock_layout_, lap_limit,
                                sharding_);
    }
    walker_ = std::make_unique<Walker>(program_, locals_, expander());
}

void Search::echo(const ReachedGoal& reached) {
    constexpr std::uint64_t least_work = 5'000;
    const std::uint64_t before = work();
    if (program_.reductions.walks && reached.goal == none &&
        (reached.is_walked || !program_.swaps_ids) && 4 * echoing_work_ <= before) {
        const std::uint64_t most_work = (least_work + before / 8) * work_per_microsecond;
        std::ranges::move(walker_->echo(reached, most_work), std::back_inserter(reached_goals_));
        echoing_work_ += work() - before;
    }
}

std::uint64_t Search::work() const {
    std::uint64_t work = own_work();
    for (const Expander& expander : expanders_) {
        work += expander.work();
    }
    return work / work_per_microsecond;
}

std::uint64_t Search::final_rank(ClassId class_id) const {
    const ThreadClass& thread_class = program_.classes[class_id];
    return locals_.rank_of(thread_class, count(thread_class.code.blocks), 0);
}

double Search::depth() {
    std::uint64_t last_rank = 0;
    for (ClassId id = 0; id < program_.classes.size(); ++id) {
        last_rank += final_rank(id) * program_.classes[id].members.size();
    }
    return static_cast<double>(frontier_rank()) / static_cast<double>(last_rank);
}

std::size_t Search::bytes_of_process() const {
    std::size_t bytes = own_bytes() + locals_.bytes() + pages_.bytes() + program_.values.bytes();
    for (const Expander& expander : expanders_) {
        bytes += expander.bytes();
    }
    return bytes;
}

void Search::check_memory() const {
    if (bytes() > most_bytes_) {
        throw TooLarge{};
    }
}

}  // namespace plait::search
