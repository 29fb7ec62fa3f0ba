plait_unit_test(search_test
  SOURCES
    cycles/lap_limit_test.cpp
    cycles/traps_test.cpp
    machine/machine_test.cpp
    persistent_set_test.cpp
    search_prover_test.cpp
    sets/diagrams_test.cpp
    shifts/slope_test.cpp
    states/tables_test.cpp
  LIBRARIES plait_search)

find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
add_test(NAME search:ceilings
  COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/ceilings_test.py)
set_tests_properties(search:ceilings PROPERTIES
  ENVIRONMENT "PLAIT=$<TARGET_FILE:plait>" TIMEOUT 600)
