add_subdirectory(library)

find_package(Python3 REQUIRED COMPONENTS Interpreter)

# plait_cases(FOLDERS glob... MODEL model [OPTIONS option...])
# Adds a test for each C file in the folders, named like core/counter:sc:no-warmup.
function(plait_cases)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "MODEL" "FOLDERS;OPTIONS")
  list(TRANSFORM arg_FOLDERS APPEND /*.c)
  file(GLOB cases CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${arg_FOLDERS})
  string(JOIN = variant ${arg_MODEL} ${arg_OPTIONS})
  string(REPLACE =-- : variant ${variant})
  foreach(case IN LISTS cases)
    string(REGEX REPLACE "\\.c$" :${variant} name ${case})
    add_test(NAME ${name}
      COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/run_case.py $<TARGET_FILE:plait>
              ${CMAKE_CURRENT_SOURCE_DIR}/${case} ${arg_MODEL} ${arg_OPTIONS})
    set_tests_properties(${name} PROPERTIES LABELS case SKIP_RETURN_CODE 77 TIMEOUT 120)
  endforeach()
endfunction()

# What runs: one line for each model and variant.
plait_cases(FOLDERS * MODEL sc)
plait_cases(FOLDERS core loops tso soundness MODEL tso)
plait_cases(FOLDERS core loops locks barriers races memory soundness MODEL sc OPTIONS --engine=sat --no-warmup)
plait_cases(FOLDERS search core loops locks races MODEL sc OPTIONS --engine=search --no-warmup)
plait_cases(FOLDERS search races MODEL sc OPTIONS --engine=sat --no-warmup --jobs=3)
plait_cases(FOLDERS search MODEL sc OPTIONS --no-warmup --jobs=2)
