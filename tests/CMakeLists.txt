if(NOT PLAIT_MPI)
  message(FATAL_ERROR "The tests need plait-mpi; set PLAIT_MPI=ON or BUILD_TESTING=OFF")
endif()

find_package(GTest REQUIRED)
include(GoogleTest)

# plait_unit_test(NAME SOURCES file... LIBRARIES target...)
function(plait_unit_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} GTest::gtest_main)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST)
endfunction()

# Open MPI then starts any number of ranks, and listens only on this machine.
set(mpi_environment
  OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
  OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader
  OMPI_MCA_btl_vader_single_copy_mechanism=none OMPI_MCA_oob_tcp_if_include=lo
  OMPI_MCA_ess_singleton_isolated=1 LSAN_OPTIONS=detect_leaks=0)

add_subdirectory(frontend)
add_subdirectory(runtime)
add_subdirectory(solver)
add_subdirectory(encoder)
add_subdirectory(search)
add_subdirectory(drivers)
add_subdirectory(cases)
add_subdirectory(released)
add_subdirectory(differential)
add_subdirectory(fuzz)
add_subdirectory(mutation)
add_subdirectory(benchmarks)
