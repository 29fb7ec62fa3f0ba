# The models ship as source. They are compiled here only to check them and to list their names.
file(GLOB models CONFIGURE_DEPENDS *.c)
file(GLOB_RECURSE headers CONFIGURE_DEPENDS *.h)

add_library(plait_library_objects OBJECT ${models})
# The index says which file defines a name.
set_target_properties(plait_library_objects PROPERTIES UNITY_BUILD OFF)
target_compile_options(plait_library_objects PRIVATE -std=gnu17 -fno-builtin -nostdinc -O0)

set(destination ${PROJECT_BINARY_DIR}/share/plait/library)
add_custom_command(
  OUTPUT ${destination}/index.txt
  COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} "-DOBJECTS=$<TARGET_OBJECTS:plait_library_objects>"
          -DDESTINATION=${destination} -P ${CMAKE_CURRENT_SOURCE_DIR}/publish.cmake
  DEPENDS publish.cmake ${models} ${headers} $<TARGET_OBJECTS:plait_library_objects>
  COMMENT "Indexing the library models"
  VERBATIM)
add_custom_target(plait_library ALL DEPENDS ${destination}/index.txt)
add_dependencies(plait_library plait_library_objects)
