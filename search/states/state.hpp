#pragma once

#include <vector>

#include "search/states/pages.hpp"

namespace plait::search {

enum class Status : std::uint8_t {
    running,
    /// At the end of an iteration that changed nothing.
    parked,
    stopped,
    ended,
};

/// Whether the thread will run no step again, not even to repeat an iteration.
constexpr bool is_over(Status status) {
    switch (status) {
        case Status::running:
        case Status::parked: return false;
        case Status::stopped:
        case Status::ended: return true;
    }
    return false;
}

using LocalId = std::uint32_t;

/// All that a thread has to itself. Its words are its live registers and then its store buffer, as
/// pairs of an instruction and a value.
struct Local {
    ClassId class_id = 0;
    /// Past the last step once it has stopped or ended.
    StepId step = 0;
    Status status = Status::running;
    std::uint32_t buffered = 0;
    /// Rises with each transition and each commit; but within a cycle, and where loops are rolled
    /// or ids swapped, it may stay.
    std::uint32_t rank = 0;
    /// As in ThreadClass; `none` if the thread will read no more.
    StepId floor = none;
    /// How many of its class's expiries it has passed.
    std::uint32_t expired = 0;
    /// It, or a thread that it creates, can still find a race with a selected access.
    bool may_race = false;
    /// In a weak problem: the number of what it knows of the history.
    std::uint32_t knowledge = 0;
    /// A hash that is the same in all processes.
    std::uint32_t fingerprint = 0;
};

/// The local states met so far, by any of the search's threads. A state names them by number.
class Locals {
public:
    /// Numbers from here on stand for knowledge that is not packed yet. No state has them.
    static constexpr std::uint32_t first_unpacked = 1U << 31;

    explicit Locals(const Program& program);

    const Local& operator[](LocalId id) const { return locals_.data()[id]; }
    std::size_t size() const { return locals_.size(); }
    Words registers(LocalId id) const {
        const Words words = set_[id].subspan(header_);
        return words.first(words.size() - 2 * std::size_t{(*this)[id].buffered});
    }
    Words buffer(LocalId id) const { return set_[id].last(2 * std::size_t{(*this)[id].buffered}); }
    /// It has ended and nobody will join it, so states leave it out.
    bool has_left(LocalId id) const {
        return (*this)[id].status == Status::ended &&
               !program_.classes[(*this)[id].class_id].is_joined;
    }
    /// The registers that a local state keeps.
    std::span<const Register> kept(ClassId class_id, StepId step, Status status) const {
        const ThreadClass& of = program_.classes[class_id];
        return status == Status::ended     ? std::span<const Register>(of.results)
               : status == Status::stopped ? std::span<const Register>()
                                           : of.live[step].of(of.live_registers);
    }
    /// Puts the kept registers into a whole file, and returns where the buffer's words begin.
    const Word* load(LocalId id, Word* file) const {
        const Local& local = (*this)[id];
        const Word* value = registers(id).data();
        for (const Register each : kept(local.class_id, local.step, local.status)) {
            file[each] = *value++;
        }
        return value;
    }
    /// `registers` is the whole file.
    LocalId intern(ClassId class_id, StepId step, Status status, Words registers, Words buffer,
                   std::uint32_t knowledge = 0);
    std::uint32_t rank_of(const ThreadClass& thread_class, StepId step,
                          std::uint32_t buffered) const;
    /// The same at another step, whose live registers stand for the same.
    LocalId moved(LocalId id, StepId step);
    /// See `HistoryPacker`. No words have the number 0.
    Words knowledge(LocalId id) const { return knowledge_[(*this)[id].knowledge]; }
    std::uint32_t intern_knowledge(Words words) { return knowledge_.insert(words); }
    LocalId with_knowledge(LocalId id, std::uint32_t knowledge);

    /// From these and its knowledge, another process can `adopt` it.
    Words words(LocalId id) const { return set_[id]; }
    LocalId adopt(Words words, Words knowledge);

    std::size_t bytes() const { return set_.bytes() + locals_.bytes() + knowledge_.bytes(); }

private:
    /// The first of `words` is yet to be filled in.
    LocalId intern_words(std::span<Word> words, ClassId class_id, StepId step, Status status);
    Local describe(Words words, ClassId class_id, StepId step, Status status) const;

    const Program& program_;
    /// The words before the registers. A weak problem has a second, for the knowledge.
    std::size_t header_;
    Interner knowledge_;
    Interner set_;
    Log<Local> locals_;
    /// By class and step: the running local state that has no words, once it is known.
    std::vector<std::vector<LocalId>> bare_;
};

/// Things that an execution needs at most once, and that it has used.
enum Spent : std::uint8_t {
    /// Race detection follows one access: a race is a pair, and following more only hides some.
    spent_selection = 1,
    /// Of the threads that only read, one is run and the others count as ended. No thread can tell,
    /// and no goal needs two of them.
    spent_reader = 2,
    /// The state no longer stands for its images under swaps of ids, but leads to them.
    spent_unfolding = 4,
    /// It stands only for itself.
    spent_symmetry = 8,
};

/// Threads in one local state. Which threads they are is left out; that is the symmetry reduction.
struct Group {
    LocalId local = 0;
    std::uint32_t count = 0;
};

struct Content {
    SharedVariable variable = 0;
    Word value = 0;

    bool operator==(const Content&) const = default;
};

struct State {
    std::uint8_t spent = 0;
    /// By local state. Threads that are not yet created, or have ended unjoined, are left out.
    std::vector<Group> groups;
    /// A shared variable that nobody can still read has its initial value.
    std::vector<Word> pages;

    /// Of a weak problem; see `HistoryPacker`.
    std::vector<Word> history;

    /// Of a packed state.
    static std::size_t group_count(Word first) { return static_cast<std::uint32_t>(first) >> 8; }

    void add(LocalId local, std::uint32_t threads);
    void unpack(Words words);
    void pack(std::vector<Word>& words) const;
};

/// What one move does to a state.
struct Change {
    LocalId from = 0;
    LocalId to = 0;
    std::uint8_t spent = 0;
    std::span<const std::pair<ThreadId, LocalId>> births = {};
    /// One for each shared variable.
    std::span<const Content> writes = {};
};

/// Makes the words of successors. Equal states get equal words.
class Packer {
public:
    Packer(const Program& program, const Locals& locals, Pages& pages);

    /// These are valid until the next call.
    Words pack_start(LocalId main);
    Words pack(const State& state, const Change& change);
    /// The state itself, with other values in memory. Its groups may be in any order, and some
    /// equal.
    Words pack_rewritten(const State& state, std::span<const Content> writes);

private:
    void add_thread(LocalId local);
    void begin(const State& state, std::size_t more_groups);
    void write(const State& state, std::span<const Content> writes);
    void expire(const State& state, const Change& change);
    Words finish(const State& state, std::uint8_t spent);
    bool is_live(SharedVariable variable);
    Word& value_in(const State& state, MemoryIndex index);

    const Program& program_;
    const Locals& locals_;
    Pages& pages_;
    std::vector<Word> words_;
    std::size_t size_ = 0;
    /// By class: the lowest floor of its threads, if `has_floors_`.
    std::vector<StepId> floors_;
    bool has_floors_ = false;
    /// The pages that the move may change, and by memory index their contents.
    std::vector<std::uint32_t> open_pages_;
    std::vector<Word> contents_;
};

}  // namespace plait::search
