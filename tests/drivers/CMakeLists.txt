plait_unit_test(drivers_test
  SOURCES
    cli/options_test.cpp
    report/report_test.cpp
    schedules/schedule_file_test.cpp
    system/files_test.cpp
    system/process_test.cpp
  LIBRARIES plait_drivers)

find_package(Python3 REQUIRED COMPONENTS Interpreter)

foreach(suite IN ITEMS usage reports tso coverage exports replay suite gdb install faults
    limits docs keep_going)
  add_test(NAME command_line/${suite}
    COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${suite}_test.py)
  set_tests_properties(command_line/${suite} PROPERTIES
    ENVIRONMENT "PLAIT=$<TARGET_FILE:plait>;CC=${CMAKE_C_COMPILER}" TIMEOUT 600)
endforeach()
