# plait finds its parts from its own executable, so these folders are fixed and the tree can move.
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME plait)
set_target_properties(plait PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
set_target_properties(plait_runtime PROPERTIES EXPORT_NAME runtime)
install(TARGETS plait EXPORT plait-targets RUNTIME DESTINATION bin)
install(TARGETS plait_runtime EXPORT plait-targets
  LIBRARY DESTINATION lib INCLUDES DESTINATION include)
install(DIRECTORY ${PROJECT_BINARY_DIR}/include/plait DESTINATION include)
install(FILES ${PROJECT_BINARY_DIR}/include/plait.h DESTINATION include)
install(DIRECTORY ${PROJECT_BINARY_DIR}/share/plait DESTINATION share)
install(FILES docs/plait.1 DESTINATION share/man/man1)
install(FILES README.md LICENSE DESTINATION share/doc/plait)
install(FILES LICENSE DESTINATION share/doc/plait RENAME copyright)
install(DIRECTORY docs examples DESTINATION share/doc/plait
  PATTERN *.1 EXCLUDE PATTERN plait-out EXCLUDE)

if(PLAIT_MPI)
  set_target_properties(plait-mpi PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS plait-mpi RUNTIME DESTINATION bin COMPONENT plait-mpi)
  install(FILES docs/plait-mpi.1 DESTINATION share/man/man1 COMPONENT plait-mpi)
  install(FILES LICENSE DESTINATION share/doc/plait-mpi RENAME copyright COMPONENT plait-mpi)
endif()

include(CMakePackageConfigHelpers)
write_basic_package_version_file(plait-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT plait-targets NAMESPACE plait:: DESTINATION lib/cmake/plait)
install(FILES cmake/plait-config.cmake ${PROJECT_BINARY_DIR}/plait-config-version.cmake
  DESTINATION lib/cmake/plait)

set(CPACK_GENERATOR DEB)
set(PLAIT_MAINTAINER "The plait authors <plait@example.invalid>"
  CACHE STRING "Who answers for the Debian package, as Name <address>")
set(CPACK_PACKAGE_CONTACT "${PLAIT_MAINTAINER}")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "model checker for concurrent C and C++")
set(CPACK_PACKAGE_DESCRIPTION
  "plait proves that no thread schedule breaks a pthread, C11 or C++ program, or
finds one that does and saves it for replay.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Each component is a package, so that plait's own needs no MPI.
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_PLAIT_PACKAGE_NAME plait)
set(CPACK_DEBIAN_PLAIT_PACKAGE_SUGGESTS "cmake, gdb")
set(CPACK_DEBIAN_PLAIT-MPI_PACKAGE_NAME plait-mpi)
set(CPACK_DEBIAN_PLAIT-MPI_PACKAGE_DEPENDS "plait (= ${PROJECT_VERSION}), openmpi-bin")
set(CPACK_DEBIAN_PLAIT-MPI_DESCRIPTION
  "plait-mpi spreads one proof over the ranks that mpirun or srun starts.")
# Each check reads Clang's own headers and links with the start-up files that this compiler needs.
file(REAL_PATH ${CMAKE_C_COMPILER} c_compiler)
set(CPACK_PLAIT_NEEDED_FILES ${c_compiler} ${PLAIT_CLANG_RESOURCES}/include/stddef.h)
set(CPACK_PLAIT_USES_GOLD ${PLAIT_HAS_GOLD})
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_LIST_DIR}/debian-dependencies.cmake)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/debian-documents.cmake)
include(CPack)
