plait_unit_test(runtime_test SOURCES lockset_test.cpp terms_test.cpp LIBRARIES plait_graph plait_lockset)
