find_package(Boost REQUIRED)
find_package(CLI11 REQUIRED)

# Links nothing of plait's: what the two have in common is the C standard.
add_library(plait_oracle STATIC
  back_offs.cpp
  comparison.cpp
  crews.cpp
  cycles.cpp
  evaluation.cpp
  flat_code.cpp
  generator.cpp
  handovers.cpp
  inputs.cpp
  lap_work.cpp
  liveness.cpp
  machine.cpp
  memory.cpp
  oracle.cpp
  phrases.cpp
  printer.cpp
  protocols.cpp
  rc11/axioms.cpp
  rc11/catalogue.cpp
  rc11/enumerator.cpp
  rc11/library_words.cpp
  rc11/litmus.cpp
  rc11/strong_programs.cpp
  rc11/threads.cpp
  rc11/verdicts.cpp
  rc11/weak_oracle.cpp
  rc11/weak_shapes.cpp
  shrinker.cpp
  state.cpp
  store_buffering.cpp
  trial.cpp
  vocabulary.cpp
  waiting_loops.cpp)
target_link_libraries(plait_oracle PUBLIC fmt::fmt PRIVATE Boost::headers)

set(choice_variable CHOICE_VARIABLE="PLAIT_CHOSEN_PROGRAM")
add_library(chosen_program SHARED chosen_program.c)
target_compile_definitions(chosen_program PRIVATE ${choice_variable})

add_executable(plait_differential checker.cpp main.cpp)
target_compile_definitions(plait_differential PRIVATE
  ${choice_variable} CHOICE_LIBRARY="$<TARGET_FILE:chosen_program>")
target_link_libraries(plait_differential PRIVATE
  plait_oracle plait_build plait_cluster CLI11::CLI11)
add_dependencies(plait_differential chosen_program plait_library plait_runtime)

plait_unit_test(oracle_test SOURCES oracle_test.cpp LIBRARIES plait_oracle)
# rc11_test shows that this many programs are enough to tell each part of the model.
set(rc11_seeds 400)
plait_unit_test(rc11_test SOURCES rc11/rc11_test.cpp LIBRARIES plait_oracle)
target_compile_definitions(rc11_test PRIVATE RC11_SEEDS=${rc11_seeds})

add_test(NAME differential:all COMMAND plait_differential --seeds 1..200)
add_test(NAME differential:small
  COMMAND plait_differential --seeds 201..500 --states 2500 --sat-states 1000 --outcomes 16)
add_test(NAME differential:crews
  COMMAND plait_differential --features crews,totals,readers,phases,laps,updates --seeds 1..40)
add_test(NAME differential:litmus
  COMMAND plait_differential --model tso --features litmus --seeds 1..60)
add_test(NAME differential:handovers COMMAND plait_differential --features handovers --seeds 1..60)
add_test(NAME differential:rounds COMMAND plait_differential --features rounds --seeds 1..40)
add_test(NAME differential:drains
  COMMAND plait_differential --model tso --features drains --seeds 1..60)
add_test(NAME differential:tolerances COMMAND plait_differential --tolerances --seeds 1..60)
add_test(NAME differential:inputs
  COMMAND plait_differential --inputs --states 1000 --outcomes 12 --seeds 1..40)
add_test(NAME differential:inputs-rc11
  COMMAND plait_differential --inputs --model rc11 --states 1000 --outcomes 12 --seeds 1..40)
add_test(NAME differential:sections
  COMMAND plait_differential --sections --features litmus,branches,spins,arrays,assumptions
          --states 2500 --seeds 1..30)
add_test(NAME differential:waiting
  COMMAND plait_differential --features all,waiting --engines auto,look-ahead,sets --states 3000 --seeds 1..150)
add_test(NAME differential:rc11
  COMMAND plait_differential --model rc11 --engines sat,search --every-engine --seeds 1..${rc11_seeds})
add_test(NAME differential:rc11-all
  COMMAND plait_differential --model rc11 --features all --states 2500 --sat-states 600 --outcomes 12
          --seeds 1..100)

function(differential_on_ranks ranks)
  add_test(NAME differential:${ranks}-ranks
    COMMAND ${MPIEXEC_EXECUTABLE} -n ${ranks} $<TARGET_FILE:plait_differential> --ranks
            --states 2500 --sat-states 600 --outcomes 12 ${ARGN})
  set_tests_properties(differential:${ranks}-ranks
    PROPERTIES ENVIRONMENT "${mpi_environment}" PROCESSORS 2)
endfunction()
differential_on_ranks(2 --model rc11 --engines sat,search,auto --seeds 1001..1060)
differential_on_ranks(3 --features all,waiting --engines layers,look-ahead,auto --seeds 1001..1040)
differential_on_ranks(8 --seeds 1001..1020)

# Under the sanitizers, each takes minutes.
set_tests_properties(differential:all differential:small differential:rc11
  PROPERTIES TIMEOUT 900)
