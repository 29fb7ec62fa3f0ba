# The models in C ship as source. They are compiled here only to check them and to list their names.
file(GLOB models CONFIGURE_DEPENDS *.c cxx/*.c)
file(GLOB_RECURSE c_headers CONFIGURE_DEPENDS *.h)
file(GLOB_RECURSE cxx_headers CONFIGURE_DEPENDS cxx/*.hpp cxx/include/*)

add_library(plait_library_objects OBJECT ${models})
# The index says which file defines a name.
set_target_properties(plait_library_objects PROPERTIES UNITY_BUILD OFF)
target_compile_options(plait_library_objects PRIVATE -std=gnu17 -fno-builtin -nostdinc -O0)

# Those in C++ ship as bitcode, since libstdc++'s headers take too long to parse at each check.
find_package(LLVM 19.1 REQUIRED CONFIG HINTS /usr/lib/llvm-19)
file(GLOB cxx_models CONFIGURE_DEPENDS cxx/*.cpp)
file(STRINGS cxx/compile_flags.txt cxx_flags)
set(bitcode "")
foreach(model IN LISTS cxx_models)
  cmake_path(GET model STEM name)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${name}.bc)
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${CMAKE_CXX_COMPILER_LAUNCHER} ${LLVM_TOOLS_BINARY_DIR}/clang ${cxx_flags}
            -isystem ${CMAKE_CURRENT_SOURCE_DIR}/cxx/include
            -ffile-prefix-map=${CMAKE_CURRENT_SOURCE_DIR}=library -fdebug-compilation-dir=.
            -O0 -g -emit-llvm -fno-discard-value-names -Xclang -disable-O0-optnone
            -Xclang -fsanitize-address-use-after-scope -MD -MF ${output}.d -c ${model} -o ${output}
    DEPENDS ${model} cxx/compile_flags.txt
    DEPFILE ${output}.d
    COMMENT "Compiling the model cxx/${name}.cpp"
    VERBATIM)
  list(APPEND bitcode ${output})
endforeach()

set(destination ${PROJECT_BINARY_DIR}/share/plait/library)
add_custom_command(
  OUTPUT ${destination}/index.txt
  COMMAND ${CMAKE_COMMAND} -DNM=${LLVM_TOOLS_BINARY_DIR}/llvm-nm
          "-DOBJECTS=$<TARGET_OBJECTS:plait_library_objects>" "-DBITCODE=${bitcode}"
          -DDESTINATION=${destination} -P ${CMAKE_CURRENT_SOURCE_DIR}/publish.cmake
  DEPENDS publish.cmake ${models} ${c_headers} ${cxx_headers} ${bitcode}
          $<TARGET_OBJECTS:plait_library_objects>
  COMMENT "Indexing the library models"
  VERBATIM)
add_custom_target(plait_library ALL DEPENDS ${destination}/index.txt)
add_dependencies(plait_library plait_library_objects)
