# Run by CPack. Depends on the packages of the files that plait runs or reads but does not link.
if(NOT CPACK_GENERATOR STREQUAL DEB)
  return()
endif()

if(CPACK_PLAIT_USES_GOLD)
  find_program(gold ld.gold REQUIRED)
  list(APPEND CPACK_PLAIT_NEEDED_FILES ${gold})
endif()

set(packages libc6-dev)
foreach(path IN LISTS CPACK_PLAIT_NEEDED_FILES)
  execute_process(COMMAND dpkg-query --search ${path}
                  OUTPUT_VARIABLE owner COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCH "^[^:]+" package "${owner}")
  list(APPEND packages ${package})
endforeach()
list(JOIN packages ", " CPACK_DEBIAN_PLAIT_PACKAGE_DEPENDS)
