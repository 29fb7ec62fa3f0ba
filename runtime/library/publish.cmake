# Copies the models to DESTINATION, with an index.txt that has a line "name file.c" for each
# external name in OBJECTS.
cmake_minimum_required(VERSION 3.25)

set(index "")
foreach(object IN LISTS OBJECTS)
  cmake_path(GET object STEM LAST_ONLY source)
  execute_process(COMMAND ${NM} --defined-only --extern-only --format=just-symbols ${object}
                  OUTPUT_VARIABLE output COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "[^\n]+" names "${output}")
  foreach(name IN LISTS names)
    if(DEFINED home_of_${name})
      message(FATAL_ERROR "${name} is defined in both ${home_of_${name}} and ${source}")
    endif()
    set(home_of_${name} ${source})
    string(APPEND index "${name} ${source}\n")
  endforeach()
endforeach()

file(REMOVE_RECURSE ${DESTINATION})
file(COPY ${CMAKE_CURRENT_LIST_DIR}/ DESTINATION ${DESTINATION}
     FILES_MATCHING PATTERN *.c PATTERN *.h)
file(WRITE ${DESTINATION}/index.txt "${index}")
