# What the checker and the checked program share.
add_library(plait_trace STATIC
  lookup_tables.cpp
  operators.cpp
  protocol/channel.cpp
  protocol/memory_model.cpp
  protocol/trace.cpp
  protocol/trace_check.cpp)
add_library(plait_axioms STATIC
  axioms/consistency.cpp axioms/execution.cpp axioms/happens_before.cpp axioms/sc_axiom.cpp)
add_library(plait_linearizability STATIC
  linearizability/monitor.cpp linearizability/plan.cpp linearizability/specification.cpp)
add_library(plait_lockset STATIC races/access_history.cpp races/lockset.cpp races/lockset_log.cpp)

add_subdirectory(library)
add_subdirectory(native)
add_subdirectory(graph)
