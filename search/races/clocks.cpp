#include "search/races/clocks.hpp"

#include <bit>
#include <numeric>

namespace plait::search {

namespace {

/// How many words cost as much as an instruction of the machine.
constexpr std::uint64_t words_per_work = 4;

Word bit_of(std::uint32_t component) {
    return Word{1} << component % 64;
}

}  // namespace

Clocks::Clocks(const Program& program, const ClockLayout& layout, const Locals& locals)
    : program_(program), layout_(layout), locals_(locals) {}

void Clocks::start(LocalId main) {
    words_.assign(first_clock_of(1) * layout_.words_per_clock, 0);
    holders_.assign({{main, 1}});
}

void Clocks::copy(const State& state, Words clocks) {
    const Words own = clocks.first(
        std::min(clocks.size(), first_clock_of(state.groups.size()) * layout_.words_per_clock));
    words_.assign(own.begin(), own.end());
    old_.assign(own.end(), clocks.end());
    holders_ = state.groups;
    work_ += clocks.size() / words_per_work;
}

std::size_t Clocks::add_holder(LocalId local) {
    holders_.push_back({local, 1});
    words_.resize(first_clock_of(holders_.size()) * layout_.words_per_clock);
    return holders_.size() - 1;
}

/// A group's clocks hold for each of its threads.
std::size_t Clocks::single_out(LocalId local) {
    const std::size_t group = std::ranges::find(holders_, local, &Group::local) - holders_.begin();
    if (holders_[group].count == 1) {
        return group;
    }
    const std::size_t single = add_holder(local);
    for (std::uint32_t own = 0; own < layout_.clocks_per_group; ++own) {
        assign(first_clock_of(single) + own, first_clock_of(group) + own);
    }
    return single;
}

void Clocks::learn(std::size_t learner, std::size_t source) {
    std::ranges::transform(clock(learner), clock(source), clock(learner).begin(), std::bit_and());
}

void Clocks::assign(std::size_t target, std::size_t source) {
    std::ranges::copy(clock(source), clock(target).begin());
}

/// The thread knows of this access, but of earlier ones in the component only if it did before.
void Clocks::mark(std::uint32_t component, std::size_t knower) {
    const Word known = clock(knower)[component / 64];
    for (std::size_t word = component / 64; word < words_.size(); word += layout_.words_per_clock) {
        words_[word] |= bit_of(component);
    }
    for (std::size_t word = component / 64; word < old_.size(); word += layout_.words_per_clock) {
        old_[word] |= bit_of(component);
    }
    if (!spare_.empty()) {
        spare_[component / 64] |= bit_of(component);
    }
    clock(knower)[component / 64] = known;
}

void Clocks::mark_all(Words components, std::size_t holder) {
    for (std::uint32_t word = 0; word < components.size(); ++word) {
        for (Word bits = components[word]; bits != 0; bits &= bits - 1) {
            mark(64 * word + std::countr_zero(bits), first_clock_of(holder));
        }
    }
}

std::span<Word> Clocks::old_clock(std::uint32_t id) {
    const std::size_t size = layout_.words_per_clock;
    old_.resize(std::max(old_.size(), (id + 1) * size));
    return {&old_[id * size], size};
}

void Clocks::take_old_store(const History::Exchange& exchange) {
    const std::span<Word> carrier = clock(layout_.clock_of[exchange.carrier]);
    spare_.assign(carrier.begin(), carrier.end());
    if (exchange.taken != none) {
        std::ranges::copy(old_clock(exchange.taken), carrier.begin());
    }
}

void Clocks::put_back(const History::Exchange& exchange) {
    if (exchange.taken != none) {
        std::ranges::swap_ranges(spare_, clock(layout_.clock_of[exchange.carrier]));
    }
    if (exchange.made != none) {
        std::ranges::copy(spare_, old_clock(exchange.made).begin());
    }
    spare_.clear();
}

void Clocks::renumber_old_stores(std::span<const std::uint32_t> numbers, std::uint32_t old_count) {
    const std::size_t size = layout_.words_per_clock;
    spare_.assign(old_count * size, 0);
    for (std::size_t word = 0; word < old_.size(); ++word) {
        if (const std::uint32_t number = numbers[word / size]; number != none) {
            spare_[number * size + word % size] |= old_[word];
        }
    }
    old_.swap(spare_);
    spare_.clear();
}

void Clocks::check(SharedVariable mark, Words unknown) {
    for (const std::uint32_t component : layout_.components_of[mark]) {
        if ((unknown[component / 64] & bit_of(component)) != 0) {
            doubtful_marks_.insert(mark);
        }
    }
}

/// The threads of a class are joined together. A group knows only what each of its threads does, so
/// it may have lost sight of an access of its own.
void Clocks::join(ClassId joined, std::size_t joiner) {
    for (std::size_t holder = 0; holder < holders_.size(); ++holder) {
        if (locals_[holders_[holder].local].class_id == joined) {
            learn(joiner, first_clock_of(holder));
        }
    }
    std::ranges::transform(layout_.components_by[joined], clock(joiner), clock(joiner).begin(),
                           [](Word own, Word unknown) { return unknown & ~own; });
}

bool Clocks::follow(const Change& change, std::span<const std::uint32_t> actions,
                    std::span<const History::Exchange> exchanges) {
    auto exchange = exchanges.begin();
    const ClassId class_id = locals_[change.from].class_id;
    const std::size_t holder = single_out(change.from);
    const std::size_t knows = first_clock_of(holder);
    auto birth = change.births.begin();
    bool has_marked = false;
    for (const std::uint32_t index : actions) {
        const Instruction& action = program_.classes[class_id].code.instructions[index];
        const std::size_t own = knows + action.amount;
        switch (action.opcode) {
            case Opcode::learn: learn(own, layout_.clock_of[action.target]); break;
            case Opcode::teach: learn(layout_.clock_of[action.target], own); break;
            case Opcode::lose: assign(layout_.clock_of[action.target], 0); break;
            case Opcode::recall: learn(own, knows + action.target); break;
            case Opcode::check: check(action.target, clock(knows)); break;
            case Opcode::pick: take_old_store(*exchange); break;
            case Opcode::weak: put_back(*exchange++); break;
            case Opcode::mark:
                mark(layout_.component_at[class_id][index], knows);
                has_marked = true;
                break;
            case Opcode::create: {
                const std::size_t child = first_clock_of(add_holder(birth++->second));
                for (std::uint32_t each = 0; each < layout_.clocks_per_group; ++each) {
                    assign(child + each, each == 0 ? knows : 0);
                }
                break;
            }
            default: join(program_.class_of[action.target], knows);
        }
    }
    holders_[holder].local = change.to;
    work_ += 2 * actions.size();
    return has_marked;
}

void Clocks::swap(Member member, IdSymmetry& symmetry) {
    const ClockLayout::Renaming& renaming = layout_.renamings[member];
    for (Group& holder : holders_) {
        holder.local = symmetry.swapped(holder.local, member);
    }
    for (const auto& [first, second] : renaming.clocks) {
        std::ranges::swap_ranges(clock(first), clock(second));
    }
    for (const auto& [first, second] : renaming.components) {
        // No clock has a component that the first lacks.
        if (((words_[first / 64] & bit_of(first)) | (words_[second / 64] & bit_of(second))) == 0) {
            continue;
        }
        for (std::size_t start = 0; start < words_.size(); start += layout_.words_per_clock) {
            Word& one = words_[start + first / 64];
            Word& other = words_[start + second / 64];
            const Word differ = (one >> first % 64 ^ other >> second % 64) & 1;
            one ^= differ << first % 64;
            other ^= differ << second % 64;
        }
        work_ += holders_.size();
    }
}

void Clocks::append_to(std::vector<Word>& words) {
    const std::size_t size = layout_.words_per_clock * layout_.clocks_per_group;
    const auto start_of = [this](std::size_t holder) { return words_.data() + word_of(holder); };
    words.insert(words.end(), words_.data(), start_of(0));
    order_.resize(holders_.size());
    std::iota(order_.begin(), order_.end(), 0);
    std::ranges::sort(order_, {}, [this](std::uint32_t holder) { return holders_[holder].local; });
    LocalId latest = none;
    for (const std::uint32_t holder : order_) {
        const LocalId local = holders_[holder].local;
        const Words own(start_of(holder), size);
        if (local == latest) {
            const std::span<Word> joined = std::span(words).last(size);
            std::ranges::transform(joined, own, joined.begin(), std::bit_or());
        } else if (!locals_.has_left(local)) {
            words.insert(words.end(), own.begin(), own.end());
            latest = local;
        }
    }
    words.insert(words.end(), old_.begin(), old_.end());
    work_ += 2 * (words_.size() + old_.size()) / words_per_work;
}

}  // namespace plait::search
