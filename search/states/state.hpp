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

using LocalId = std::uint32_t;

/// All that a thread has to itself. Its words are its live registers and then its store buffer, as
/// pairs of an instruction and a value.
struct Local {
    RoleId role = 0;
    /// Past the last step once it has stopped or ended.
    StepId step = 0;
    Status status = Status::running;
    std::uint32_t buffered = 0;
    /// Rises with each turn and each commit; but where loops are rolled or ids swapped, it may
    /// stay.
    std::uint32_t rank = 0;
    /// As in Role; `none` if the thread will read no more.
    StepId floor = none;
    /// How many of its role's expiries it has passed.
    std::uint32_t expired = 0;
    /// It, or a thread that it creates, can still find a race with a selected access.
    bool may_race = false;
};

/// The local states met so far, by any of the search's threads. A state names them by number.
class Locals {
public:
    explicit Locals(const Program& program);

    const Local& operator[](LocalId id) const { return locals_.data()[id]; }
    Words registers(LocalId id) const {
        const Words words = set_[id].subspan(header);
        return words.first(words.size() - 2 * std::size_t{(*this)[id].buffered});
    }
    Words buffer(LocalId id) const { return set_[id].last(2 * std::size_t{(*this)[id].buffered}); }
    /// It has ended and nobody will join it, so states leave it out.
    bool has_left(LocalId id) const {
        return (*this)[id].status == Status::ended && !program_.roles[(*this)[id].role].is_joined;
    }
    /// The registers that a local state keeps.
    std::span<const LiveRegister> kept(RoleId role, StepId step, Status status) const {
        const Role& of = program_.roles[role];
        return status == Status::ended     ? std::span<const LiveRegister>(of.results)
               : status == Status::stopped ? std::span<const LiveRegister>()
                                           : of.live[step].of(of.live_registers);
    }
    /// `registers` is the whole file.
    LocalId intern(RoleId role, StepId step, Status status, Words registers, Words buffer);
    std::uint32_t rank_of(const Role& role, StepId step, std::uint32_t buffered) const;
    /// The same at another step, whose live registers stand for the same.
    LocalId moved(LocalId id, StepId step);
    std::size_t bytes() const { return set_.bytes() + locals_.bytes(); }

private:
    static constexpr std::size_t header = 1;

    /// The header of `words` is yet to be filled in.
    LocalId intern_words(std::span<Word> words, RoleId role, StepId step, Status status);
    Local describe(Words words, RoleId role, StepId step, Status status) const;

    const Program& program_;
    Interner set_;
    Log<Local> locals_;
    /// By role and step: the running local state that has no words, once it is known.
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
    Place place = 0;
    Word value = 0;
};

struct State {
    std::uint8_t spent = 0;
    /// By local state. Threads that are not yet created, or have ended unjoined, are left out.
    std::vector<Group> groups;
    /// A place that nobody can still read has its initial value.
    std::vector<Word> pages;

    void unpack(Words words);
    void pack(std::vector<Word>& words) const;
};

/// What one move does to a state.
struct Change {
    LocalId from = 0;
    LocalId to = 0;
    std::uint8_t spent = 0;
    std::span<const std::pair<ThreadId, LocalId>> births = {};
    /// One for each place.
    std::span<const Content> writes = {};
};

/// Makes the words of successors. Equal states get equal words.
class Packer {
public:
    Packer(const Program& program, const Locals& locals, Pages& pages);

    /// These are valid until the next call.
    Words pack_start(LocalId main);
    Words pack(const State& state, const Change& change);

private:
    void add_thread(LocalId local);
    void add_memory(const State& state, const Change& change);
    bool is_live(Place place);
    Word& value_in(const State& state, Slot slot);

    const Program& program_;
    const Locals& locals_;
    Pages& pages_;
    std::vector<Word> words_;
    std::size_t size_ = 0;
    /// By role: the lowest floor of its threads, if `has_floors_`.
    std::vector<StepId> floors_;
    bool has_floors_ = false;
    /// The pages that the move may change, and by slot their contents.
    std::vector<std::uint32_t> open_pages_;
    std::vector<Word> contents_;
};

}  // namespace plait::search
