# Copies the models to DESTINATION, with an index.txt that has a line "name file" for each name that
# one of OBJECTS or BITCODE provides.
cmake_minimum_required(VERSION 3.25)

set(index "")
foreach(compiled IN LISTS OBJECTS BITCODE)
  if(compiled MATCHES "\\.dir/(\\./)?(.*\\.c)\\.o$")
    set(home ${CMAKE_MATCH_2})
  else()
    cmake_path(GET compiled FILENAME file)
    set(home cxx/${file})
  endif()
  # A weak definition is an inline function or a template, of which each file has its own copy.
  execute_process(COMMAND ${NM} --defined-only --extern-only --no-weak --format=just-symbols
                          ${compiled}
                  OUTPUT_VARIABLE output COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "[^\n]+" names "${output}")
  foreach(name IN LISTS names)
    if(DEFINED home_of_${name})
      message(FATAL_ERROR "${name} is defined in both ${home_of_${name}} and ${home}")
    endif()
    set(home_of_${name} ${home})
    string(APPEND index "${name} ${home}\n")
  endforeach()
endforeach()

file(REMOVE_RECURSE ${DESTINATION})
file(COPY ${CMAKE_CURRENT_LIST_DIR}/ DESTINATION ${DESTINATION}
     FILES_MATCHING PATTERN *.c PATTERN *.h)
file(COPY ${CMAKE_CURRENT_LIST_DIR}/cxx/include ${BITCODE} DESTINATION ${DESTINATION}/cxx)
file(WRITE ${DESTINATION}/index.txt "${index}")
