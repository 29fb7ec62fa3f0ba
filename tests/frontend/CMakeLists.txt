plait_unit_test(frontend_ir_test SOURCES assembly/assembly_test.cpp ir/passes_test.cpp
  LIBRARIES plait_frontend_ir)

plait_unit_test(frontend_test SOURCES instrument_test.cpp LIBRARIES plait_frontend plait_drivers)

add_executable(run_once run_once.cpp)
target_link_libraries(run_once PRIVATE plait_frontend plait_drivers)
set_target_properties(run_once PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

foreach(target IN ITEMS frontend_test run_once)
  target_compile_definitions(${target} PRIVATE
    PLAIT_LIBRARY="${PROJECT_BINARY_DIR}/share/plait/library")
  add_dependencies(${target} plait_library plait_runtime)
endforeach()

find_package(Python3 REQUIRED COMPONENTS Interpreter)
set(differential Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/differential.py
  --build ${PROJECT_BINARY_DIR} --cc ${CMAKE_C_COMPILER})

file(GLOB programs CONFIGURE_DEPENDS c/programs/*.c cxx/programs/*.cpp)
foreach(program IN LISTS programs)
  cmake_path(GET program STEM name)
  add_test(NAME differential/${name} COMMAND ${differential} ${program})
endforeach()
add_test(NAME differential/csmith COMMAND ${differential} --seeds 1 6)

# The lowering of C++ takes C too, which tests it against what the lowering of C gives.
add_test(NAME differential/csmith_as_cxx COMMAND ${differential} --seeds 7 10)
set_tests_properties(differential/csmith_as_cxx PROPERTIES ENVIRONMENT PLAIT_LOWER_C_AS_CXX=1)
add_test(NAME differential/cases_as_cxx
  COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/cases_as_cxx.py $<TARGET_FILE:plait>
          --one-in 12)
