add_library(plait_search STATIC
  compiler.cpp
  immunity.cpp
  liveness.cpp
  machine.cpp
  persistent_set.cpp
  program.cpp
  replay.cpp
  retrace.cpp
  rivals.cpp
  search.cpp
  search_prover.cpp
  sharing.cpp
  state.cpp)
target_link_libraries(plait_search PUBLIC plait_encoder)
