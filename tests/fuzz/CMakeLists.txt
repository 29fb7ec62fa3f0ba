add_executable(record_runs record_runs.cpp)
target_link_libraries(record_runs PRIVATE plait_drivers)
set_target_properties(record_runs PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# plait_fuzzer(READER SOURCES file... LIBRARIES target...)
# The fuzzer is guided by the coverage of SOURCES, which are compiled again for it. Without
# sanitizers only the entry point is compiled, to keep it in step with the reader.
function(plait_fuzzer reader)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  set(target ${reader}_fuzzer)
  if(PLAIT_SANITIZE)
    list(TRANSFORM arg_SOURCES PREPEND ${PROJECT_SOURCE_DIR}/)
    add_executable(${target} ${target}.cpp ${arg_SOURCES})
    target_compile_definitions(${target} PRIVATE FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION)
    target_compile_options(${target} PRIVATE -fsanitize=fuzzer)
    # A unity build's library is one object, which holds SOURCES too. The first definition wins.
    target_link_options(${target} PRIVATE -fsanitize=fuzzer LINKER:--allow-multiple-definition)
    set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    add_test(NAME fuzz/${reader}
      COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run ${PROJECT_BINARY_DIR} ${reader} -seed=1 -runs=2000)
  else()
    add_library(${target} OBJECT ${target}.cpp)
  endif()
  target_link_libraries(${target} PRIVATE ${arg_LIBRARIES})
endfunction()

plait_fuzzer(schedule
  SOURCES
    drivers/compile/compiler_flags.cpp
    drivers/compile/harmless_flags.cpp
    drivers/schedules/outline.cpp
    drivers/schedules/schedule_file.cpp
  LIBRARIES plait_drivers)
plait_fuzzer(trace
  SOURCES
    runtime/graph/event_graph.cpp
    runtime/graph/merge.cpp
    runtime/graph/terms.cpp
    runtime/operators.cpp
    runtime/protocol/channel.cpp
    runtime/protocol/trace.cpp
    runtime/protocol/trace_check.cpp)
