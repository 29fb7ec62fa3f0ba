find_package(TBB REQUIRED)

add_library(plait_search STATIC
  compile/compiler.cpp
  compile/liveness.cpp
  compile/program.cpp
  compile/repeats.cpp
  compile/sharing.cpp
  compile/weak_code.cpp
  cycles/budgets.cpp
  cycles/traps.cpp
  dependence.cpp
  expander.cpp
  machine/instructions.cpp
  machine/machine.cpp
  machine/shared_memory.cpp
  machine/weak_instructions.cpp
  persistent_set.cpp
  races/clock_code.cpp
  races/clock_layout.cpp
  races/clocks.cpp
  races/immunity.cpp
  races/next_races.cpp
  search.cpp
  search_prover.cpp
  shifts/counters.cpp
  shifts/shift.cpp
  shifts/shifter.cpp
  shifts/slope.cpp
  shifts/slope_flow.cpp
  states/layers.cpp
  states/pages.cpp
  states/state.cpp
  symmetry/colouring.cpp
  symmetry/families.cpp
  symmetry/id_symmetry.cpp
  symmetry/straightening.cpp
  symmetry/swap.cpp
  weak/blurring.cpp
  weak/history.cpp
  weak/history_packer.cpp
  weak/outlook.cpp
  weak/rules.cpp
  weak/weak_layout.cpp
  witness/replay.cpp
  witness/retrace.cpp
  witness/unrolling.cpp)
target_link_libraries(plait_search PUBLIC plait_encoder PRIVATE TBB::tbb)
