find_package(Boost REQUIRED)
find_package(CLI11 REQUIRED)
find_package(Threads REQUIRED)

add_library(plait_exploration STATIC exploration.cpp known_failures.cpp portfolio.cpp run_log.cpp solver_share.cpp)
target_link_libraries(plait_exploration PUBLIC plait_encoder plait_search Threads::Threads)

# Every check links a program, and gold does that about 25 ms sooner than the default linker.
include(CheckLinkerFlag)
check_linker_flag(C -fuse-ld=gold PLAIT_HAS_GOLD)
set_source_files_properties(configuration.cpp PROPERTIES COMPILE_DEFINITIONS
  "PLAIT_VERSION=\"${PROJECT_VERSION}\";PLAIT_LINKER=\"$<IF:$<BOOL:${PLAIT_HAS_GOLD}>,ld.gold,ld>\"")

# The parts that need neither Clang nor the solver.
add_library(plait_drivers STATIC
  compiler_flags.cpp
  configuration.cpp
  console.cpp
  coverage.cpp
  dependencies.cpp
  distinct_failures.cpp
  files.cpp
  finding.cpp
  html.cpp
  html_diagram.cpp
  html_report.cpp
  interplay.cpp
  json_report.cpp
  options.cpp
  outline.cpp
  process.cpp
  process_runner.cpp
  progress.cpp
  recipe.cpp
  result_files.cpp
  sarif_report.cpp
  schedule_file.cpp
  source_map.cpp
  steps.cpp
  store_buffer_notes.cpp
  supervisor.cpp
  text.cpp
  text_report.cpp
  trace_names.cpp
  verdicts.cpp
  watchdog.cpp)
target_link_libraries(plait_drivers
  PUBLIC plait_trace fmt::fmt
  PRIVATE Boost::headers CLI11::CLI11 nlohmann_json::nlohmann_json)

find_package(LLVM 19.1 REQUIRED CONFIG HINTS /usr/lib/llvm-19)
add_library(plait_build STATIC build.cpp compile_commands.cpp)
target_include_directories(plait_build SYSTEM PUBLIC ${LLVM_INCLUDE_DIRS})
target_link_libraries(plait_build PUBLIC
  plait_drivers plait_frontend ${PLAIT_CLANG_LIBRARY} LLVM Threads::Threads)

add_executable(plait
  certificate.cpp check.cpp debugger.cpp graphviz.cpp main.cpp replay.cpp sc_comparison.cpp
  schedule_export.cpp)
target_link_libraries(plait PRIVATE plait_build plait_exploration)
add_dependencies(plait plait_library plait_runtime)
configure_file(replay-gdb.py ${PROJECT_BINARY_DIR}/share/plait/replay-gdb.py COPYONLY)
