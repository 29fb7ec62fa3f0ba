find_package(Boost REQUIRED)
find_package(cereal REQUIRED)
find_package(CLI11 REQUIRED)
find_package(LLVM 19.1 REQUIRED CONFIG HINTS /usr/lib/llvm-19)
find_package(Threads REQUIRED)

add_library(plait_exploration STATIC
  explore/early_exits.cpp
  explore/errands.cpp
  explore/exploration.cpp
  explore/known_failures.cpp
  explore/portfolio.cpp
  explore/problem_parcel.cpp
  explore/run_log.cpp
  explore/solver_share.cpp
  explore/team_solver.cpp
  explore/value_bounds.cpp)
target_link_libraries(plait_exploration
  PUBLIC plait_encoder plait_search Threads::Threads PRIVATE cereal::cereal)

# Every check links a program, and gold does that about 25 ms sooner than the default linker.
include(CheckLinkerFlag)
check_linker_flag(C -fuse-ld=gold PLAIT_HAS_GOLD)
set_source_files_properties(system/configuration.cpp PROPERTIES COMPILE_DEFINITIONS
  "PLAIT_VERSION=\"${PROJECT_VERSION}\";PLAIT_LINKER=\"$<IF:$<BOOL:${PLAIT_HAS_GOLD}>,ld.gold,ld>\"")

# The parts that need neither the front end nor the solver.
add_library(plait_drivers STATIC
  cli/options.cpp
  cli/result_files.cpp
  cli/supervisor.cpp
  compile/archives.cpp
  compile/compiler_flags.cpp
  compile/gcc_flags.cpp
  compile/harmless_flags.cpp
  compile/link_flags.cpp
  compile/recipe.cpp
  compile/suppressions.cpp
  explore/fork_server.cpp
  explore/process_runner.cpp
  findings/actions.cpp
  findings/call_history.cpp
  findings/dependencies.cpp
  findings/distinct_failures.cpp
  findings/finding.cpp
  findings/instances.cpp
  findings/interplay.cpp
  findings/memory_names.cpp
  findings/narrator.cpp
  findings/operand_routes.cpp
  findings/shape_paths.cpp
  findings/source_map.cpp
  findings/steps.cpp
  findings/trace_names.cpp
  findings/violation_kinds.cpp
  findings/weak_memory_notes.cpp
  findings/weak_orders.cpp
  findings/wrappers.cpp
  orders/failing_run.cpp
  orders/patch.cpp
  orders/tuning.cpp
  report/advice.cpp
  report/coverage.cpp
  report/history_lanes.cpp
  report/html.cpp
  report/html_diagram.cpp
  report/html_report.cpp
  report/json_report.cpp
  report/omissions.cpp
  report/order_changes.cpp
  report/progress.cpp
  report/sarif_report.cpp
  report/text_report.cpp
  report/verdicts.cpp
  schedules/aligned_turns.cpp
  schedules/leeway.cpp
  schedules/loop_names.cpp
  schedules/outline.cpp
  schedules/rehearsal.cpp
  schedules/schedule_file.cpp
  schedules/steering.cpp
  system/configuration.cpp
  system/console.cpp
  system/cores.cpp
  system/files.cpp
  system/process.cpp
  system/text.cpp
  system/watchdog.cpp)
target_include_directories(plait_drivers SYSTEM PUBLIC ${LLVM_INCLUDE_DIRS})
target_link_libraries(plait_drivers
  PUBLIC plait_trace fmt::fmt
  PRIVATE plait_lockset Boost::headers CLI11::CLI11 nlohmann_json::nlohmann_json ${PLAIT_CLANG_LIBRARY} LLVM)

add_library(plait_build STATIC compile/build.cpp compile/compile_commands.cpp)
target_link_libraries(plait_build PUBLIC
  plait_drivers plait_frontend ${PLAIT_CLANG_LIBRARY} LLVM Threads::Threads)

add_library(plait_commands STATIC
  cli/check.cpp
  cli/invocation.cpp
  cli/replay.cpp
  findings/comparison.cpp
  findings/smallest_history.cpp
  orders/repair.cpp
  orders/trials.cpp
  orders/weakening.cpp
  report/certificate.cpp
  report/graphviz.cpp
  report/unchecked_orders.cpp
  schedules/debugger.cpp
  schedules/provenance.cpp
  schedules/schedule_export.cpp)
target_link_libraries(plait_commands PUBLIC plait_build plait_exploration)

add_executable(plait cli/main.cpp)
target_link_libraries(plait PRIVATE plait_commands)
add_dependencies(plait plait_library plait_runtime)

if(PLAIT_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI REQUIRED COMPONENTS CXX)
  add_library(plait_cluster STATIC mpi/mpi_cluster.cpp mpi/mpi_transport.cpp)
  target_link_libraries(plait_cluster PUBLIC plait_drivers plait_exploration MPI::MPI_CXX)
  add_executable(plait-mpi mpi/main.cpp)
  target_link_libraries(plait-mpi PRIVATE plait_commands plait_cluster)
  add_dependencies(plait-mpi plait)
endif()

configure_file(schedules/replay-gdb.py ${PROJECT_BINARY_DIR}/share/plait/replay-gdb.py COPYONLY)
