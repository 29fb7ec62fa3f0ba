#include "search/symmetry/straightening.hpp"

namespace plait::search {

namespace {

void swap_moves(IdSymmetry& symmetry, std::span<Link> links, Member member) {
    for (Link& link : links) {
        link.local = symmetry.swapped(link.local, member);
    }
}

/// Takes the moves again as the search did, to learn which swaps it made.
std::vector<Link> apply_swaps(Search& search, const std::vector<Link>& found) {
    IdSymmetry& symmetry = search.id_symmetry();
    Machine& machine = search.machine();
    machine.load(search.packer().pack_start(machine.first_local()));
    std::vector<Link> links;
    bool is_unfolded = false;
    for (const Link& link : found) {
        std::vector<Member> swaps;
        is_unfolded |= link.unfolds != 0;
        if (link.unfolds == 0) {
            links.push_back(link);
        } else if (link.local != none) {
            swaps.push_back(link.local);
        }
        if (!is_unfolded) {
            const Transition transition =
                link.commits ? machine.commit(link.local) : machine.run(link.local);
            const Change change =
                machine.change(link.local, machine.outcomes(transition)[link.outcome]);
            machine.load(
                symmetry.canonicalise(search.packer().pack(machine.state(), change), swaps));
        }
        for (const Member member : swaps) {
            swap_moves(symmetry, links, member);
        }
    }
    return links;
}

void hand_over(Search& search, std::vector<Link>& links, ClassId finder) {
    IdSymmetry& symmetry = search.id_symmetry();
    const std::vector<ClassId>& members = symmetry.families().members;
    const auto member_of = [&](ClassId class_id) {
        return static_cast<Member>(std::ranges::find(members, class_id) - members.begin());
    };
    const Member wanted = member_of(finder);
    for (Member now = member_of(search.locals()[links.back().local].class_id); now != wanted;) {
        swap_moves(symmetry, links, now < wanted ? now++ : --now);
    }
}

}  // namespace

std::vector<Link> straighten(Search& search, const ReachedGoal& reached, ClassId finder) {
    std::vector<Link> links = reached.way;
    if (search.program().swaps_ids && !reached.is_walked) {
        links = apply_swaps(search, links);
    }
    if (reached.goal == none) {
        links.push_back(reached.link);
        hand_over(search, links, finder);
    }
    return links;
}

}  // namespace plait::search
