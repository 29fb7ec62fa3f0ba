plait_unit_test(search_test SOURCES states/tables_test.cpp LIBRARIES plait_search)
