#pragma once

#include <vector>

#include "search/states/state.hpp"
#include "search/symmetry/families.hpp"

namespace plait::search {

/// Hashes what each member has to do with a state, whatever its id: where it is, what its own
/// shared variables hold, and whom it points to or is pointed to by. Sorting members by that brings
/// states that differ only in ids to one form, nearly always. Where it does not, the search only
/// does more work.
class Colouring {
public:
    Colouring(const Program& program, const Locals& locals, const Pages& pages,
              const Families& families);

    /// By member; valid until the next call. `memory` is by memory index.
    std::vector<Word>& of(std::span<const Group> groups, Words memory);

private:
    struct Ownership {
        Member owner = none;
        /// The same for a shared variable and its images; `none` if it goes with several members.
        SharedVariable label = none;
    };

    struct Pointer {
        Member from;
        Member to;
        Word label;
    };

    void add_ownerships(const Families& families);
    void note(Member holder, Word label, Word value);
    void note_thread(LocalId id);
    void refine();

    const Program& program_;
    const Locals& locals_;
    const Pages& pages_;
    /// By class.
    std::vector<Member> member_of_;
    /// By shared variable.
    std::vector<Ownership> ownerships_;
    /// One more than there are members: the last stands for everything else.
    std::vector<Word> colours_;
    std::vector<Word> refined_;
    std::vector<Pointer> pointers_;
};

}  // namespace plait::search
