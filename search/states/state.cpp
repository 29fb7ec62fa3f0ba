#include "search/states/state.hpp"

namespace plait::search {

// The first word of a state has the size of its history, the number of groups and what is spent.
// Then comes a word for each group, one for each page, and the history.

namespace {

Word first_word(std::size_t history, std::size_t groups, std::uint8_t spent) {
    return history << 32 | groups << 8 | spent;
}

}  // namespace

Locals::Locals(const Program& program)
    : program_(program), header_(program.problem.is_weak() ? 2 : 1) {
    knowledge_.insert({});
    for (const ThreadClass& thread_class : program.classes) {
        bare_.emplace_back(thread_class.code.blocks.size(), none);
    }
}

LocalId Locals::intern(ClassId class_id, StepId step, Status status, Words registers, Words buffer,
                       std::uint32_t knowledge) {
    const Code& code = program_.classes[class_id].code;
    step = is_over(status) ? static_cast<StepId>(code.blocks.size()) : step;
    const std::span<const Register> live = kept(class_id, step, status);
    if (status == Status::running && live.empty() && buffer.empty() && header_ == 1) {
        const std::atomic_ref<LocalId> bare(bare_[class_id][step]);
        if (bare.load(std::memory_order_acquire) == none) {
            std::array<Word, 1> words{};
            bare.store(intern_words(words, class_id, step, status), std::memory_order_release);
        }
        return bare.load(std::memory_order_acquire);
    }
    Few<Word, 32> words(header_ + live.size() + buffer.size(), boost::container::default_init);
    words[header_ - 1] = knowledge;
    Word* next = words.data() + header_;
    for (const Register each : live) {
        *next++ = registers[each];
    }
    std::ranges::copy(buffer, next);
    return intern_words({words.data(), words.size()}, class_id, step, status);
}

LocalId Locals::moved(LocalId id, StepId step) {
    Few<Word, 32> words(set_[id].begin(), set_[id].end());
    return intern_words({words.data(), words.size()}, (*this)[id].class_id, step,
                        (*this)[id].status);
}

LocalId Locals::with_knowledge(LocalId id, std::uint32_t knowledge) {
    const Local local = (*this)[id];
    if (local.knowledge == knowledge) {
        return id;
    }
    Few<Word, 32> words(set_[id].begin(), set_[id].end());
    words[1] = knowledge;
    return intern_words({words.data(), words.size()}, local.class_id, local.step, local.status);
}

LocalId Locals::adopt(Words words, Words knowledge) {
    Few<Word, 32> own(words.begin(), words.end());
    if (header_ > 1) {
        own[1] = intern_knowledge(knowledge);
    }
    return intern_words({own.data(), own.size()}, static_cast<ClassId>(words[0] >> 34),
                        static_cast<StepId>(words[0] >> 2), static_cast<Status>(words[0] & 3));
}

std::uint32_t Locals::rank_of(const ThreadClass& thread_class, StepId step,
                              std::uint32_t buffered) const {
    const bool is_past_end = step == thread_class.code.blocks.size();
    const StepId stage =
        program_.problem.has_cycles && !is_past_end ? thread_class.stage[step] : step;
    if (program_.swaps_ids) {
        // A swap exchanges the arms of a branch on an address, but keeps transactions.
        const std::vector<Step>& steps = program_.problem.threads[thread_class.members[0]];
        return is_past_end ? 2 + (steps.empty() ? 0 : steps.back().transaction)
                           : 1 + steps[stage].transaction;
    }
    if (program_.problem.has_cycles) {
        return 1 + stage;
    }
    if (!thread_class.repeats.empty()) {
        const Repeat* repeat = thread_class.repeat_at(step);
        return 1 + (repeat != nullptr ? repeat->first : step);
    }
    const std::uint32_t passed = is_past_end ? count(thread_class.code.instructions)
                                             : thread_class.code.blocks[step].instructions.first;
    return 1 + step + passed - buffered;
}

LocalId Locals::intern_words(std::span<Word> words, ClassId class_id, StepId step, Status status) {
    words[0] = Word{class_id} << 34 | Word{step} << 2 | static_cast<Word>(status);
    return set_.insert(words, [&] { locals_.append(describe(words, class_id, step, status)); });
}

Local Locals::describe(Words words, ClassId class_id, StepId step, Status status) const {
    const ThreadClass& of = program_.classes[class_id];
    const std::span<const Register> live = kept(class_id, step, status);
    const auto buffered = static_cast<std::uint32_t>((words.size() - header_ - live.size()) / 2);
    const StepId floor = is_over(status) ? none : of.floor[step];
    const auto expiry = std::ranges::lower_bound(of.expiries, std::pair(floor, SharedVariable{0}));
    const auto immunity = std::ranges::find(live, of.immunity);
    const bool is_immune =
        immunity != live.end() && words[header_ + (immunity - live.begin())] != 0;
    const StepId earliest = program_.problem.has_cycles ? floor : step;
    const bool may_race = earliest < of.creates_until || (earliest < of.races_until && !is_immune);
    const std::uint32_t knowledge = header_ > 1 ? static_cast<std::uint32_t>(words[1]) : 0;
    const std::array<Word, 3> parts{
        words[0], hash_of(words.subspan(header_)),
        knowledge < first_unpacked ? hash_of(knowledge_[knowledge]) : 0};
    return {class_id,
            step,
            status,
            buffered,
            rank_of(of, step, buffered),
            floor,
            static_cast<std::uint32_t>(expiry - of.expiries.begin()),
            status == Status::running && may_race,
            knowledge,
            hash_of(parts)};
}

void State::add(LocalId local, std::uint32_t threads) {
    const auto group = std::ranges::lower_bound(groups, local, {}, &Group::local);
    if (group != groups.end() && group->local == local) {
        group->count += threads;
    } else {
        groups.insert(group, {local, threads});
    }
}

void State::unpack(Words words) {
    spent = static_cast<std::uint8_t>(words[0]);
    groups.resize(group_count(words[0]));
    auto word = words.begin() + 1;
    for (Group& group : groups) {
        group = {static_cast<LocalId>(*word >> 32), static_cast<std::uint32_t>(*word)};
        ++word;
    }
    const auto end = words.end() - static_cast<std::ptrdiff_t>(words[0] >> 32);
    pages.assign(word, end);
    history.assign(end, words.end());
}

void State::pack(std::vector<Word>& words) const {
    words.assign(1, first_word(history.size(), groups.size(), spent));
    for (const Group& group : groups) {
        words.push_back(Word{group.local} << 32 | group.count);
    }
    words.insert(words.end(), pages.begin(), pages.end());
    words.insert(words.end(), history.begin(), history.end());
}

Packer::Packer(const Program& program, const Locals& locals, Pages& pages)
    : program_(program),
      locals_(locals),
      pages_(pages),
      floors_(program.classes.size(), none),
      contents_(pages.initial().size() * pages.page_size()) {}

void Packer::add_thread(LocalId local) {
    if (locals_.has_left(local)) {
        return;
    }
    std::size_t index = size_;
    while (index > 1 && words_[index - 1] >> 32 > local) {
        --index;
    }
    if (index > 1 && words_[index - 1] >> 32 == local) {
        ++words_[index - 1];
        return;
    }
    for (std::size_t moved = size_++; moved > index; --moved) {
        words_[moved] = words_[moved - 1];
    }
    words_[index] = Word{local} << 32 | 1;
}

bool Packer::is_live(SharedVariable variable) {
    if (!std::exchange(has_floors_, true)) {
        for (std::size_t index = 1; index < size_; ++index) {
            const Local& local = locals_[static_cast<LocalId>(words_[index] >> 32)];
            floors_[local.class_id] = std::min(floors_[local.class_id], local.floor);
        }
    }
    for (const Prefix& reader : program_.readers[variable]) {
        if (floors_[reader.class_id] <= reader.last) {
            return true;
        }
    }
    return !program_.reductions.dead_cells;
}

Word& Packer::value_in(const State& state, MemoryIndex index) {
    if (const std::uint32_t page = pages_.page_of(index);
        std::ranges::find(open_pages_, page) == open_pages_.end()) {
        open_pages_.push_back(page);
        std::ranges::copy(pages_.contents(state.pages[page]),
                          &contents_[index - pages_.offset_of(index)]);
    }
    return contents_[index];
}

void Packer::write(const State& state, std::span<const Content> writes) {
    for (const auto& [variable, value] : writes) {
        if (const MemoryIndex index = pages_.index_of(variable); index != none) {
            value_in(state, index) = is_live(variable) ? value : program_.initial[variable];
        }
    }
}

/// A shared variable dies when the last thread that can read it goes past its last read.
void Packer::expire(const State& state, const Change& change) {
    const Local& from = locals_[change.from];
    for (std::uint32_t expiry = from.expired; expiry < locals_[change.to].expired; ++expiry) {
        const SharedVariable variable = program_.classes[from.class_id].expiries[expiry].second;
        if (const MemoryIndex index = pages_.index_of(variable);
            index != none && !is_live(variable)) {
            value_in(state, index) = program_.initial[variable];
        }
    }
}

Words Packer::finish(const State& state, std::uint8_t spent) {
    words_[0] = first_word(state.history.size(), size_ - 1, spent);
    if (std::exchange(has_floors_, false)) {
        for (std::size_t index = 1; index < size_; ++index) {
            floors_[locals_[static_cast<LocalId>(words_[index] >> 32)].class_id] = none;
        }
    }
    Word* const pages = words_.data() + size_;
    for (const Word page : state.pages) {
        words_[size_++] = page;
    }
    for (const std::size_t page : open_pages_) {
        pages[page] = pages_.word_for({&contents_[page * pages_.page_size()], pages_.page_size()});
    }
    open_pages_.clear();
    for (const Word word : state.history) {
        words_[size_++] = word;
    }
    return {words_.data(), size_};
}

Words Packer::pack_start(LocalId main) {
    words_.assign({Word{1} << 8, Word{main} << 32 | 1});
    words_.insert(words_.end(), pages_.initial().begin(), pages_.initial().end());
    return words_;
}

void Packer::begin(const State& state, std::size_t more_groups) {
    const std::size_t most =
        1 + state.groups.size() + more_groups + state.pages.size() + state.history.size();
    if (words_.size() < most) {
        words_.resize(most);
    }
    size_ = 1;
}

Words Packer::pack(const State& state, const Change& change) {
    begin(state, 1 + change.births.size());
    for (const Group& group : state.groups) {
        if (const Word count = group.count - (group.local == change.from); count != 0) {
            words_[size_++] = Word{group.local} << 32 | count;
        }
    }
    add_thread(change.to);
    for (const auto& [thread, local] : change.births) {
        add_thread(local);
    }
    write(state, change.writes);
    expire(state, change);
    return finish(state, change.spent);
}

Words Packer::pack_rewritten(const State& state, std::span<const Content> writes) {
    begin(state, 0);
    for (const Group& group : state.groups) {
        for (std::uint32_t member = 0; member < group.count; ++member) {
            add_thread(group.local);
        }
    }
    write(state, writes);
    return finish(state, state.spent);
}

}  // namespace plait::search
