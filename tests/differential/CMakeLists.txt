find_package(Boost REQUIRED)
find_package(CLI11 REQUIRED)
find_package(LLVM 19.1 REQUIRED CONFIG HINTS /usr/lib/llvm-19)

# Links nothing of plait's: what the two have in common is the C standard.
add_library(plait_oracle STATIC
  comparison.cpp
  evaluation.cpp
  flat_code.cpp
  generator.cpp
  machine.cpp
  memory.cpp
  oracle.cpp
  phrases.cpp
  printer.cpp
  protocols.cpp
  shrinker.cpp
  state.cpp
  trial.cpp
  vocabulary.cpp)
target_link_libraries(plait_oracle PUBLIC fmt::fmt PRIVATE Boost::headers)

add_executable(plait_differential checker.cpp main.cpp)
target_include_directories(plait_differential SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_compile_definitions(plait_differential PRIVATE
  PLAIT_EXECUTABLE="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/plait")
target_link_libraries(plait_differential PRIVATE plait_oracle plait_drivers CLI11::CLI11 LLVM)

plait_unit_test(oracle_test SOURCES oracle_test.cpp LIBRARIES plait_oracle)

add_dependencies(plait_differential plait)
add_test(NAME differential:sc COMMAND plait_differential --model sc --seeds 1..40)
add_test(NAME differential:tso COMMAND plait_differential --model tso --seeds 41..70)
add_test(NAME differential:litmus
  COMMAND plait_differential --model tso --features litmus --seeds 1..40)
