find_package(Python3 REQUIRED COMPONENTS Interpreter)

set(folder ${CMAKE_CURRENT_SOURCE_DIR})
file(GLOB probes CONFIGURE_DEPENDS probes/*.c)
foreach(probe IN LISTS probes)
  cmake_path(GET probe STEM name)
  add_test(NAME library/probe:${name}
    COMMAND Python3::Interpreter ${folder}/probe.py --cc ${CMAKE_C_COMPILER}
            compare $<TARGET_FILE:plait> ${probe})
endforeach()
file(GLOB cxx_probes CONFIGURE_DEPENDS probes/*.cpp)
foreach(probe IN LISTS cxx_probes)
  cmake_path(GET probe STEM name)
  add_test(NAME library/probe:${name}.cpp
    COMMAND Python3::Interpreter ${folder}/probe.py --cc ${CMAKE_CXX_COMPILER}
            compare $<TARGET_FILE:plait> ${probe})
endforeach()
add_test(NAME library/every_model_has_a_probe
  COMMAND Python3::Interpreter ${folder}/probe.py --cc ${CMAKE_C_COMPILER}
          coverage ${PROJECT_BINARY_DIR}/share/plait/library/index.txt ${folder}/unprobed.txt
          ${probes})
