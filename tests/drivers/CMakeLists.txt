plait_unit_test(drivers_test
  SOURCES
    cli/options_test.cpp
    compile/archives_test.cpp
    compile/flags_test.cpp
    report/report_test.cpp
    schedules/schedule_file_test.cpp
    system/cores_test.cpp
    system/files_test.cpp
    system/process_test.cpp
  LIBRARIES plait_drivers)

find_package(Python3 REQUIRED COMPONENTS Interpreter)

file(GLOB_RECURSE suites CONFIGURE_DEPENDS *_test.py)
foreach(suite IN LISTS suites)
  string(REGEX REPLACE "^.*/(.*)_test\\.py$" "command_line/\\1" name ${suite})
  add_test(NAME ${name} COMMAND Python3::Interpreter -B ${suite})
  set_tests_properties(${name} PROPERTIES TIMEOUT 600 ENVIRONMENT
    "PLAIT=$<TARGET_FILE:plait>;CC=${CMAKE_C_COMPILER};PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}")
endforeach()
set_property(TEST command_line/ranks command_line/install APPEND PROPERTY ENVIRONMENT ${mpi_environment})
