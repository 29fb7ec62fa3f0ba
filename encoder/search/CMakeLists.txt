find_package(TBB REQUIRED)

add_library(plait_search STATIC
  clock_code.cpp
  clock_layout.cpp
  clocks.cpp
  colouring.cpp
  compiler.cpp
  expander.cpp
  families.cpp
  forgetting.cpp
  id_symmetry.cpp
  immunity.cpp
  layers.cpp
  liveness.cpp
  lock_order.cpp
  machine.cpp
  next_races.cpp
  pages.cpp
  persistent_set.cpp
  program.cpp
  repeats.cpp
  replay.cpp
  retrace.cpp
  rivals.cpp
  search.cpp
  search_prover.cpp
  sharing.cpp
  state.cpp
  straightening.cpp
  swap.cpp
  unrolling.cpp)
target_link_libraries(plait_search PUBLIC plait_encoder PRIVATE TBB::tbb)
