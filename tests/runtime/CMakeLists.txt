plait_unit_test(runtime_test
  SOURCES axioms/consistency_test.cpp
          protocol/channel_test.cpp races/lockset_test.cpp graph/merge_test.cpp graph/terms_test.cpp
  LIBRARIES plait_axioms plait_graph plait_lockset)
plait_unit_test(linearizability_test
  SOURCES linearizability/monitor_test.cpp LIBRARIES plait_linearizability)
add_subdirectory(library)
