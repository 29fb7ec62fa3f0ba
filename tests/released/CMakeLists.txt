find_package(Python3 REQUIRED COMPONENTS Interpreter)

file(GLOB answers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*/answer)
foreach(answer IN LISTS answers)
  cmake_path(GET answer PARENT_PATH fixture)
  add_test(NAME released/${fixture}
    COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/replay_fixture.py
            $<TARGET_FILE:plait> ${CMAKE_CURRENT_SOURCE_DIR}/${fixture})
  set_tests_properties(released/${fixture} PROPERTIES TIMEOUT 120)
endforeach()
