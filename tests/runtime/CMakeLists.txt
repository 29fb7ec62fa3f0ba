plait_unit_test(runtime_test SOURCES channel_test.cpp lockset_test.cpp terms_test.cpp LIBRARIES plait_graph plait_lockset)
