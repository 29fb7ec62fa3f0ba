#include "search/sets/set_stepper.hpp"

#include <algorithm>

namespace plait::search {

namespace {

// In instructions of the machine.
constexpr std::uint64_t work_per_edge = 3;
constexpr std::uint64_t work_between_closure_polls = 50'000;

}  // namespace

SetStepper::SetStepper(const Locals& locals, const Levels& levels, Diagrams& diagrams,
                       MoveTable& table)
    : locals_(locals), levels_(levels), diagrams_(diagrams), table_(table) {}

void SetStepper::open(MemoryId memory) {
    table_.open(memory);
    diagrams_.abandon();
    closed_.clear();
    imaged_.clear();
    images_.clear();
    edges_.clear();
    waits_.clear();
    waiting_.clear();
}

SetId SetStepper::close(SetId set) {
    if (!has_threads(set)) {
        return set;
    }
    if (const SetId* known = closed_.find(set)) {
        return *known;
    }
    const SetId closed =
        levels_.is_thread(diagrams_.level(set))
            ? close_thread(set)
            : diagrams_.rebuild(set, [this](const Edge& edge) { return close(edge.rest); });
    closed_.note(closed, closed);
    return closed_.note(set, closed);
}

/// `rest` is closed.
void SetStepper::reach(Label label, SetId rest, std::size_t first_edge, std::size_t first_waiting) {
    work_ += work_per_edge;
    if (!is_local(label)) {
        edges_.push_back({label, rest});
        waits_.push_back(0);
        return;
    }
    if (label >= places_.size()) {
        places_.resize(label + label / 2 + 1);
    }
    std::uint32_t place = places_[label];
    if (place < first_edge || place >= edges_.size() || edges_[place].label != label) {
        place = places_[label] = count(edges_);
        edges_.push_back({label, empty_set});
        waits_.push_back(0);
    }
    const SetId both = diagrams_.unite(edges_[place].rest, rest);
    if (both != std::exchange(edges_[place].rest, both) && std::exchange(waits_[place], 1) == 0) {
        waiting_.emplace_back(locals_[label].rank, place);
        std::ranges::push_heap(std::span(waiting_).subspan(first_waiting), std::greater());
    }
}

/// Saturation (Ciardo, Lüttgen and Siminiceanu, TACAS 2001): the lower threads go first, and a
/// union of closed sets is closed. Outside cycles, the order of ranks takes each label only once.
SetId SetStepper::close_thread(SetId set) {
    const std::size_t first_edge = edges_.size();
    const std::size_t first_waiting = waiting_.size();
    for (const Edge& edge : diagrams_.edges(set)) {
        reach(edge.label, close(edge.rest), first_edge, first_waiting);
    }
    while (waiting_.size() != first_waiting) {
        if (work_ - polled_ > work_between_closure_polls && poll_) {
            polled_ = work_;
            poll_();
        }
        std::ranges::pop_heap(std::span(waiting_).subspan(first_waiting), std::greater());
        const std::uint32_t place = waiting_.back().second;
        waiting_.pop_back();
        waits_[place] = 0;
        table_.for_each_case(Edge(edges_[place]), [&](const Options& options, SetId part) {
            for (std::uint32_t index = options.moves.first; index != options.first_loud; ++index) {
                const SetMove move = table_.moves()[index];
                reach(move.to, move.touches_lower_levels() ? close(table_.apply(move, part)) : part,
                      first_edge, first_waiting);
            }
        });
    }
    const std::size_t begun = diagrams_.begin();
    for (const Edge& edge : std::span(edges_).subspan(first_edge)) {
        diagrams_.add(edge.label, edge.rest);
    }
    edges_.resize(first_edge);
    waits_.resize(first_edge);
    return diagrams_.finish_unsorted(diagrams_.level(set), begun);
}

Range SetStepper::find_images(SetId set) {
    if (!has_threads(set)) {
        return {};
    }
    if (const Range* known = imaged_.find(set)) {
        return *known;
    }
    const Level level = diagrams_.level(set);
    const std::size_t first_step = steps_.size();
    for (const Edge& edge : diagrams_.edges(set)) {
        const Range below = find_images(edge.rest);
        for (const Image& image : below.of(images_)) {
            steps_.push_back({image.memory, {edge.label, image.tuples}});
        }
        if (!levels_.is_thread(level)) {
            continue;
        }
        table_.for_each_case(edge, [&](const Options& options, SetId part) {
            for (const SetMove& move :
                 Range{options.first_loud, options.moves.end}.of(table_.moves())) {
                steps_.push_back({move.memory, {move.to, table_.apply(move, part)}});
            }
        });
    }
    const std::span steps = std::span(steps_).subspan(first_step);
    work_ += diagrams_.edges(set).size() + work_per_edge * steps.size();
    std::ranges::sort(steps, {}, &Step::memory);
    const std::uint32_t first = count(images_);
    for (auto step = steps.begin(); step != steps.end();) {
        const MemoryId memory = step->memory;
        const std::size_t begun = diagrams_.begin();
        for (; step != steps.end() && step->memory == memory; ++step) {
            diagrams_.add(step->edge.label, step->edge.rest);
        }
        images_.push_back({memory, diagrams_.finish_unsorted(level, begun)});
    }
    steps_.resize(first_step);
    return imaged_.note(set, {first, count(images_)});
}

std::size_t SetStepper::bytes() const {
    return closed_.bytes() + filtered_.bytes() + imaged_.bytes() +
           images_.capacity() * sizeof(Image) + places_.size() * sizeof(places_[0]);
}

}  // namespace plait::search
