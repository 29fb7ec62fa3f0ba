# The glibc_ cases also run natively, so what they assert of the models is true of glibc.
file(GLOB cases CONFIGURE_DEPENDS glibc_*.c ../posix/glibc_*.c)
foreach(case IN LISTS cases)
  cmake_path(GET case STEM name)
  add_executable(${name} ${case})
  # They truncate and overflow on purpose.
  target_compile_options(${name} PRIVATE -UNDEBUG -O0 -fno-builtin -Wno-format
                                         -Wno-fortify-source)
  target_link_libraries(${name} PRIVATE m)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_test(NAME library/${name}:native COMMAND ${name})
endforeach()
