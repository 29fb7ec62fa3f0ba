find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)

foreach(suite IN ITEMS rare_bugs tools variants)
  add_test(NAME benchmarks/${suite}
    COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${suite}_test.py)
  set_tests_properties(benchmarks/${suite} PROPERTIES
    ENVIRONMENT "PLAIT=$<TARGET_FILE:plait>;${mpi_environment}" TIMEOUT 600)
endforeach()
