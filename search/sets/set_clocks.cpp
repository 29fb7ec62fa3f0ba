#include "search/sets/set_clocks.hpp"

#include <algorithm>
#include <bit>

namespace plait::search {

namespace {

void add_bits(std::span<Word> target, Words more) {
    std::ranges::transform(target, more, target.begin(), std::bit_or());
}

}  // namespace

SetClocks::SetClocks(const Program& program, const Locals& locals, const ClockLayout& layout,
                     const Levels& levels, const Diagrams& diagrams, MoveTable& table)
    : program_(program),
      locals_(locals),
      layout_(layout),
      levels_(levels),
      diagrams_(diagrams),
      table_(table),
      clocks_(program, layout, locals),
      shared_words_(layout.first_own_clock * layout.words_per_clock),
      own_words_(layout.clocks_per_group * layout.words_per_clock) {}

void SetClocks::list_nodes(SetId set) {
    if (!levels_.leads_to_threads(diagrams_.level(set)) || node_numbers_.find(set) != nullptr) {
        return;
    }
    for (const Edge& edge : diagrams_.edges(set)) {
        list_nodes(edge.rest);
        if (levels_.is_thread(diagrams_.level(set)) && is_local(edge.label)) {
            members_.push_back(edge.label);
            table_.for_each_case(edge, [](const Options&, SetId) {});
        }
    }
    node_numbers_.note(set, count(nodes_));
    nodes_.push_back(set);
}

std::uint32_t SetClocks::place_in(const ClockedMemory& memory, Label label) const {
    const std::span<const LocalId> all = memory.locals.of(members_);
    const auto found = std::ranges::lower_bound(all, label);
    return found != all.end() && *found == label ? static_cast<std::uint32_t>(found - all.begin())
                                                 : none;
}

void SetClocks::find_company(const ClockedMemory& memory) {
    const std::size_t size = memory.company_words();
    // The last row is for what has no threads.
    above_.assign((nodes_.size() + 1) * size, 0);
    below_.assign(above_.size(), 0);
    const auto row = [&](std::vector<Word>& rows, SetId set) {
        const std::uint32_t* number = node_numbers_.find(set);
        return std::span(rows).subspan((number != nullptr ? *number : nodes_.size()) * size, size);
    };
    const auto add_label = [&](std::span<Word> bits, SetId set, Label label) {
        work_ += 4 + size;
        const std::uint32_t place =
            levels_.is_thread(diagrams_.level(set)) ? place_in(memory, label) : none;
        if (place != none) {
            bits[place / 64] |= Word{1} << place % 64;
        }
        return place;
    };
    for (const SetId set : nodes_) {
        for (const Edge& edge : diagrams_.edges(set)) {
            add_bits(row(below_, set), row(below_, edge.rest));
            add_label(row(below_, set), set, edge.label);
        }
    }
    for (auto set = nodes_.rbegin(); set != nodes_.rend(); ++set) {
        for (const Edge& edge : diagrams_.edges(*set)) {
            add_bits(row(above_, edge.rest), row(above_, *set));
            if (const std::uint32_t place = add_label(row(above_, edge.rest), *set, edge.label);
                place != none) {
                const std::span company(&words_[memory.company + place * size], size);
                add_bits(company, row(above_, *set));
                add_bits(company, row(below_, edge.rest));
            }
        }
    }
}

void SetClocks::add_moves(ClockedMemory& memory) {
    memory.moves.first = count(moves_);
    for (const SetMove& move : table_.moves()) {
        const Outcome& outcome = table_.outcome_of(move);
        if (outcome.spent != 0) {
            continue;
        }
        ClockedMove clocked{place_in(memory, move.from), move.to,         move.memory, none,
                            {count(actions_)},           {count(births_)}};
        for (const auto [level, label] : table_.settings(move.guards)) {
            clocked.joined = levels_.is_thread(level) ? place_in(memory, label) : clocked.joined;
        }
        std::ranges::copy(table_.machine().clock_actions(outcome), std::back_inserter(actions_));
        std::ranges::copy(table_.machine().change(move.from, outcome).births,
                          std::back_inserter(births_));
        clocked.actions.end = count(actions_);
        clocked.births.end = count(births_);
        moves_.push_back(clocked);
    }
    memory.moves.end = count(moves_);
    // The silent moves come first, and in the order in which a thread takes them.
    std::ranges::sort(std::span(moves_).subspan(memory.moves.first), {},
                      [&](const ClockedMove& move) {
                          const Local& from = locals_[members_[memory.locals.first + move.from]];
                          return std::tuple(move.memory != table_.memory(), from.rank, from.step);
                      });
    work_ += 10 * (memory.moves.end - memory.moves.first);
}

void SetClocks::add(SetId tuples) {
    constexpr std::size_t most_locals = 4096;
    memories_.resize(table_.memory_count());
    ClockedMemory& memory = memories_[table_.memory()];
    memory.locals.first = count(members_);
    nodes_.clear();
    node_numbers_.clear();
    list_nodes(tuples);
    const std::span fresh = std::span(members_).subspan(memory.locals.first);
    std::ranges::sort(fresh);
    const std::size_t size = fresh.size() - std::ranges::unique(fresh).size();
    if (size > most_locals) {
        throw TooLarge{};
    }
    members_.resize(memory.locals.first + size);
    memory.locals.end = count(members_);
    memory.clocks = words_.size();
    memory.company = memory.clocks + shared_words_ + size * (own_words_ + layout_.words_per_clock);
    words_.resize(memory.company + size * memory.company_words());
    memory.has_news = true;
    find_company(memory);
    add_moves(memory);
}

std::span<Word> SetClocks::own_clocks(const ClockedMemory& memory, std::uint32_t place) {
    const std::size_t size = own_words_ + layout_.words_per_clock;
    return place != none ? std::span(&words_[memory.clocks + shared_words_ + place * size], size)
                         : std::span<Word>();
}

void SetClocks::join(MemoryId id, std::span<Word> clocks, Words more) {
    Word news = 0;
    for (std::size_t index = 0; index < std::min(clocks.size(), more.size()); ++index) {
        news |= more[index] & ~clocks[index];
        clocks[index] |= more[index];
    }
    work_ += 1 + clocks.size() / 4;
    if (news != 0) {
        memories_[id].has_news = true;
        needs_sweep_ |= id < next_;
    }
}

template <class Visit>
void SetClocks::for_each_beside(const ClockedMemory& memory, std::uint32_t place,
                                Visit visit) const {
    for (std::size_t word = 0; word < memory.company_words(); ++word) {
        for (Word bits = words_[memory.company + place * memory.company_words() + word]; bits != 0;
             bits &= bits - 1) {
            visit(static_cast<std::uint32_t>(64 * word + std::countr_zero(bits)));
        }
    }
}

/// The other threads keep their clocks, but for the accesses that are no longer fresh.
void SetClocks::pass_to_company(const ClockedMemory& source, const ClockedMove& move,
                                Words marked) {
    const ClockedMemory& target = memories_[move.memory];
    const bool has_marked = std::ranges::any_of(marked, std::identity());
    if (&source == &target && !has_marked) {
        return;
    }
    const std::span<const LocalId> theirs = target.locals.of(members_);
    auto found = theirs.begin();
    for_each_beside(source, move.from, [&](std::uint32_t place) {
        const LocalId local = members_[source.locals.first + place];
        found = std::find_if(found, theirs.end(), [=](LocalId each) { return each >= local; });
        if (found != theirs.end() && *found == local) {
            const auto clocks =
                own_clocks(target, static_cast<std::uint32_t>(found - theirs.begin()));
            join(move.memory, clocks, own_clocks(source, place));
            if (has_marked) {
                join(move.memory, clocks, marked);
            }
        }
    });
}

/// The first holder moves. The second knows everything so far, and so shows what is marked. A third
/// is joined.
void SetClocks::load_clocks(const ClockedMemory& source, const ClockedMove& move) {
    const LocalId mover = members_[source.locals.first + move.from];
    const Words own = own_clocks(source, move.from);
    holders_.groups.assign({{mover, 1}, {mover, 1}});
    scratch_.assign(&words_[source.clocks], &words_[source.clocks] + shared_words_);
    scratch_.insert(scratch_.end(), own.begin(), own.begin() + own_words_);
    scratch_.resize(scratch_.size() + own_words_);
    fresh_.assign(own.begin() + own_words_, own.end());
    const Words joined = own_clocks(source, move.joined);
    if (move.joined != none) {
        holders_.groups.push_back({members_[source.locals.first + move.joined], 1});
        scratch_.insert(scratch_.end(), joined.begin(), joined.begin() + own_words_);
    }
    clocks_.copy(holders_, scratch_);
}

void SetClocks::publish_fresh_accesses() {
    clocks_.mark_all(fresh_, 0);
    std::ranges::fill(fresh_, 0);
}

void SetClocks::follow(const ClockedMemory& source, const ClockedMove& move) {
    const LocalId mover = members_[source.locals.first + move.from];
    const ClassId class_id = locals_[mover].class_id;
    Change change{.from = mover, .to = mover, .births = move.births.of(births_)};
    scratch_.clear();
    for (const std::uint32_t& index : move.actions.of(actions_)) {
        const Instruction& action = program_.classes[class_id].code.instructions[index];
        if (action.opcode == Opcode::mark) {
            const std::uint32_t component = layout_.component_at[class_id][index];
            fresh_[component / 64] |= Word{1} << component % 64;
            continue;
        }
        if (action.opcode == Opcode::check && scratch_.empty()) {
            scratch_.resize(fresh_.size());
            for_each_beside(source, move.from, [&](std::uint32_t place) {
                add_bits(scratch_, own_clocks(source, place).subspan(own_words_));
            });
        }
        if (action.opcode == Opcode::check) {
            clocks_.check(action.target, scratch_);
        } else if (is_one_of(action.opcode, {Opcode::teach, Opcode::recall, Opcode::create})) {
            publish_fresh_accesses();
        }
        clocks_.follow(change, {&index, 1});
        change.births = change.births.subspan(action.opcode == Opcode::create ? 1 : 0);
    }
    if (move.to == gone || locals_[move.to].status == Status::ended) {
        publish_fresh_accesses();
    }
}

void SetClocks::pass_on(MemoryId id, const ClockedMove& move) {
    const ClockedMemory& source = memories_[id];
    const ClockedMemory& target = memories_[move.memory];
    const std::span<Word> movers = own_clocks(target, place_in(target, move.to));
    work_ += 4;
    if (move.memory == id && move.actions.first == move.actions.end && move.to != gone &&
        locals_[move.to].status != Status::ended) {
        join(id, movers, own_clocks(source, move.from));
        return;
    }
    load_clocks(source, move);
    follow(source, move);
    join(move.memory, {&words_[target.clocks], shared_words_}, clocks_.shared_clocks());
    if (!movers.empty()) {
        join(move.memory, movers, clocks_.own_clocks(0));
        join(move.memory, movers.subspan(own_words_), fresh_);
    }
    for (std::size_t holder = holders_.groups.size();
         const auto& [thread, local] : move.births.of(births_)) {
        join(move.memory, own_clocks(target, place_in(target, local)),
             clocks_.own_clocks(holder++));
    }
    pass_to_company(source, move, clocks_.own_clocks(1));
}

bool SetClocks::advance() {
    if (next_ == memories_.size()) {
        next_ = 0;
        return std::exchange(needs_sweep_, false);
    }
    ClockedMemory& memory = memories_[next_];
    if (memory.has_news) {
        const std::span<const ClockedMove> moves = memory.moves.of(moves_);
        const auto loud = std::ranges::partition_point(
            moves, [this](const ClockedMove& move) { return move.memory == next_; });
        const auto take = [this](const ClockedMove& move) { pass_on(next_, move); };
        while (std::exchange(memory.has_news, false)) {
            std::for_each(moves.begin(), loud, take);
        }
        std::for_each(loud, moves.end(), take);
    }
    ++next_;
    return true;
}

std::size_t SetClocks::bytes() const {
    return memories_.size() * sizeof(ClockedMemory) + moves_.capacity() * sizeof(ClockedMove) +
           (members_.capacity() + actions_.capacity()) * sizeof(std::uint32_t) +
           words_.capacity() * sizeof(Word) + node_numbers_.bytes();
}

}  // namespace plait::search
