#pragma once

#include <array>
#include <string_view>

namespace plait::encoder {

/// Techniques that save work and must never change a verdict. docs/reductions.md says what each
/// gains, and which of them are off whenever one that they build on is.
struct Reductions {
    bool folding = true;
    bool slicing = true;
    bool value_sets = true;
    bool input_classes = true;
    bool lazy_stutters = true;
    bool drafts = true;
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
    bool regions = true;
    bool local_steps = true;
    bool brief_mutexes = true;
    bool id_symmetry = true;
    bool dead_selections = true;
    bool cycles = true;
    bool idle_values = true;
    bool budgets = true;
    bool shifts = true;
    bool robustness = true;
    bool early_stores = true;
    bool blurring = true;
    bool dominance = true;
    bool tight_calls = true;
    bool state_sets = true;
    bool freed_cells = true;
    bool stretches = true;
    bool fused_retries = true;
    bool look_ahead = true;
    bool phases = true;
    bool counted_sleepers = true;
    /// They are random, so `--no-warmup` is their switch.
    bool walks = true;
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
    ReductionSwitch{"input-classes", &Reductions::input_classes,
                    "Keep an input wide even if only a few of its values differ in their effect"},
    ReductionSwitch{"lazy-stutters", &Reductions::lazy_stutters,
                    "Treat a loop as a possible wait before any run has waited in it"},
    ReductionSwitch{"rolling", &Reductions::rolling,
                    "Search equal iterations of a loop one by one"},
    ReductionSwitch{"drafts", &Reductions::drafts,
                    "Unroll a retry loop even if each attempt overwrites the last one's stores"},
    ReductionSwitch{"regions", &Reductions::regions,
                    "Interleave plain accesses that can conflict only in a race"},
    ReductionSwitch{"local-steps", &Reductions::local_steps,
                    "Switch threads even before steps that share nothing"},
    ReductionSwitch{"brief-mutexes", &Reductions::brief_mutexes,
                    "Keep in a state the mutexes whose sections are one transition"},
    ReductionSwitch{"id-symmetry", &Reductions::id_symmetry,
                    "Tell apart threads that differ only in which memory is their own"},
    ReductionSwitch{"dead-selections", &Reductions::dead_selections,
                    "Follow an access even when it can lead to no new race"},
    ReductionSwitch{"cycles", &Reductions::cycles,
                    "Unroll every loop, even one that waits and may never end"},
    ReductionSwitch{"idle-values", &Reductions::idle_values,
                    "Keep the counts that only decide how a waiting thread passes the time"},
    ReductionSwitch{"budgets", &Reductions::budgets,
                    "Search each value of a counter that is only tested against a limit"},
    ReductionSwitch{
        "shifts", &Reductions::shifts,
        "Tell apart states that differ only in how far a counter or the clock has come"},
    ReductionSwitch{"robustness", &Reductions::robustness,
                    "Under RC11, let accesses lag even where no cycle could show it"},
    ReductionSwitch{"early-stores", &Reductions::early_stores,
                    "Under RC11, interleave stores with the accesses that could lag behind them"},
    ReductionSwitch{"dominance", &Reductions::dominance,
                    "Under RC11, read a newer store even where an older one has the same effect"},
    ReductionSwitch{"blurring", &Reductions::blurring,
                    "Under RC11, keep in order all the old stores that a loop makes"},
    ReductionSwitch{"tight-calls", &Reductions::tight_calls,
                    "Let a call of a linearizability test begin early and return late"},
    ReductionSwitch{"state-sets", &Reductions::state_sets,
                    "Search states one by one, and never in sets"},
    ReductionSwitch{"phases", &Reductions::phases,
                    "Reckon with threads that have been joined, or are yet to be created"},
    ReductionSwitch{"counted-sleepers", &Reductions::counted_sleepers,
                    "Name the threads that sleep on a condition variable or futex"},
    ReductionSwitch{"freed-cells", &Reductions::freed_cells,
                    "Keep in a state what a block held when it was freed"},
    ReductionSwitch{"stretches", &Reductions::stretches,
                    "Fold no load on the ground that only a race could change its value"},
    ReductionSwitch{
        "fused-retries", &Reductions::fused_retries,
        "Switch threads between a load and the compare-and-swap that expects its value"},
    ReductionSwitch{
        "look-ahead", &Reductions::look_ahead,
        "Take for a conflict all that a thread's code has, whether or not it can get there"},
};

/// Their reductions are gone. `--no-NAME` is still accepted, and does nothing.
inline constexpr std::array<std::string_view, 1> retired_switches{"lock-order"};

}  // namespace plait::encoder
