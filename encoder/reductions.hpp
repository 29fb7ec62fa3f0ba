#pragma once

#include <array>
#include <string_view>

namespace plait::encoder {

/// Techniques that save work and must never change a verdict.
struct Reductions {
    bool folding = true;
    bool slicing = true;
    bool value_sets = true;
    bool lazy_stutters = true;
    bool drafts = true;
    bool lock_order = true;
    bool address_sharing = true;
    bool pass_through = true;
    bool narrow_values = true;
    bool locks_before = true;
    bool same_barrier_round = true;
    bool transactions = true;
    bool independence = true;
    bool symmetry = true;
    bool one_reader = true;
    bool one_selection = true;
    bool merged_clocks = true;
    bool dead_cells = true;
    bool rolling = true;
};

/// The option `--no-NAME` turns one off.
struct ReductionSwitch {
    std::string_view name;
    bool Reductions::* member;
    std::string_view help;
};

inline constexpr std::array reduction_switches{
    ReductionSwitch{"folding", &Reductions::folding,
                    "Ask the prover even about loads that have one possible store"},
    ReductionSwitch{"slicing", &Reductions::slicing, "Keep accesses that no goal depends on"},
    ReductionSwitch{"address-sharing", &Reductions::address_sharing,
                    "Learn addresses per execution point, not per source site"},
    ReductionSwitch{"pass-through", &Reductions::pass_through,
                    "Encode every load with reads-from literals"},
    ReductionSwitch{"narrow-values", &Reductions::narrow_values, "Encode values at full width"},
    ReductionSwitch{"lb", &Reductions::locks_before, "Treat mutexes as memory cells"},
    ReductionSwitch{"sbr", &Reductions::same_barrier_round, "Order the arrivals at barriers"},
    ReductionSwitch{"transactions", &Reductions::transactions,
                    "Order protected accesses one by one"},
    ReductionSwitch{"independence", &Reductions::independence,
                    "Search every order of steps that do not conflict"},
    ReductionSwitch{"symmetry", &Reductions::symmetry, "Tell identical threads apart"},
    ReductionSwitch{"one-reader", &Reductions::one_reader,
                    "Interleave threads that only read with each other"},
    ReductionSwitch{"one-selection", &Reductions::one_selection,
                    "Follow several accesses at once in the search for races"},
    ReductionSwitch{"merged-clocks", &Reductions::merged_clocks,
                    "Follow each access by itself in the search for races"},
    ReductionSwitch{"dead-cells", &Reductions::dead_cells,
                    "Keep in a state the memory that nobody can still read"},
    ReductionSwitch{"value-sets", &Reductions::value_sets,
                    "Ask the prover even about goals that no possible value leads to"},
    ReductionSwitch{"lazy-stutters", &Reductions::lazy_stutters,
                    "Treat a loop as a possible wait before any run has waited in it"},
    ReductionSwitch{"lock-order", &Reductions::lock_order,
                    "Interleave all readers that take mutexes with each other"},
    ReductionSwitch{"rolling", &Reductions::rolling,
                    "Search equal iterations of a loop one by one"},
    ReductionSwitch{"drafts", &Reductions::drafts,
                    "Unroll a retry loop even if each attempt overwrites the last one's stores"},
};

}  // namespace plait::encoder
