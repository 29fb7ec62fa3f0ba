add_subdirectory(library)

find_package(Python3 REQUIRED COMPONENTS Interpreter)

# plait_case(NAME PATH MODEL [OPTION...])
# Adds a test, named like core/counter:sc:no-warmup, unless the case expects nothing of the model.
function(plait_case name path model)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  file(STRINGS ${path} expected REGEX "// expect:")
  # A case with no expectation that can be read gets its test, which fails and says so.
  if(expected MATCHES " (sc|tso|rc11)=" AND NOT expected MATCHES " ${model}=")
    return()
  endif()
  string(JOIN = variant ${model} ${ARGN})
  string(REPLACE =-- : variant ${variant})
  string(REGEX REPLACE "\\.c(pp)?$" :${variant} name ${name})
  add_test(NAME ${name}
    COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/run_case.py $<TARGET_FILE:plait>
            ${path} ${model} ${ARGN})
  set_tests_properties(${name} PROPERTIES LABELS case TIMEOUT 120)
endfunction()

# plait_cases(FOLDERS glob... MODEL model [OPTIONS option...])
function(plait_cases)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "MODEL" "FOLDERS;OPTIONS")
  list(TRANSFORM arg_FOLDERS APPEND /*.cpp OUTPUT_VARIABLE in_cxx)
  list(TRANSFORM arg_FOLDERS APPEND /*.c)
  file(GLOB cases CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${arg_FOLDERS} ${in_cxx})
  foreach(case IN LISTS cases)
    plait_case(${case} ${CMAKE_CURRENT_SOURCE_DIR}/${case} ${arg_MODEL} ${arg_OPTIONS})
  endforeach()
endfunction()

# What runs: one line for each model and variant.
plait_cases(FOLDERS * MODEL sc)
plait_cases(FOLDERS * MODEL tso)
plait_cases(FOLDERS * MODEL rc11)
plait_cases(FOLDERS weak MODEL rc11 OPTIONS --engine=sat --no-warmup)
plait_cases(FOLDERS weak MODEL rc11 OPTIONS --engine=search --no-warmup)
plait_cases(FOLDERS core loops locks barriers races memory soundness MODEL sc OPTIONS --engine=sat --no-warmup)
plait_cases(FOLDERS search core loops locks races waiting MODEL sc OPTIONS --engine=search --no-warmup)
plait_cases(FOLDERS search races waiting MODEL sc OPTIONS --engine=sets --no-warmup)
plait_cases(FOLDERS search locks MODEL sc OPTIONS --engine=look-ahead --no-warmup)
plait_cases(FOLDERS search races MODEL sc OPTIONS --engine=sat --no-warmup --jobs=3)
plait_cases(FOLDERS search MODEL sc OPTIONS --no-warmup --jobs=2)

# The examples state their verdicts as the cases do.
file(GLOB_RECURSE examples CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
  ${PROJECT_SOURCE_DIR}/examples/*.c ${PROJECT_SOURCE_DIR}/examples/*.cpp)
foreach(example IN LISTS examples)
  plait_case(${example} ${PROJECT_SOURCE_DIR}/${example} sc)
  plait_case(${example} ${PROJECT_SOURCE_DIR}/${example} tso)
  plait_case(${example} ${PROJECT_SOURCE_DIR}/${example} rc11)
endforeach()
