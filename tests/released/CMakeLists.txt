find_package(Python3 REQUIRED COMPONENTS Interpreter)

set(padded ${CMAKE_CURRENT_BINARY_DIR}/padded)
add_test(NAME released/pad_models
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/pad_models.py
          ${PROJECT_BINARY_DIR} ${padded})
set_tests_properties(released/pad_models PROPERTIES FIXTURES_SETUP padded_models)

set(replay Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/replay_fixture.py)
file(GLOB answers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*/answer)
foreach(answer IN LISTS answers)
  cmake_path(GET answer PARENT_PATH fixture)
  set(name released/${fixture})
  set(folder ${CMAKE_CURRENT_SOURCE_DIR}/${fixture})
  add_test(NAME ${name} COMMAND ${replay} $<TARGET_FILE:plait> ${folder})
  add_test(NAME ${name}:padded COMMAND ${replay} ${padded}/bin/plait ${folder})
  set_tests_properties(${name} ${name}:padded PROPERTIES TIMEOUT 120)
  set_tests_properties(${name}:padded PROPERTIES FIXTURES_REQUIRED padded_models)
endforeach()
