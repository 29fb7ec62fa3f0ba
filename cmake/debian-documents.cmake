# Run by CPack on the staged tree. Debian wants a changelog, and that and man pages compressed.
if(NOT CPACK_GENERATOR STREQUAL DEB)
  return()
endif()

string(TIMESTAMP date "%a, %d %b %Y %H:%M:%S +0000" UTC)
foreach(package IN LISTS CPACK_COMPONENTS_ALL)
  set(share "${CPACK_TEMPORARY_DIRECTORY}/${package}${CPACK_PACKAGING_INSTALL_PREFIX}/share")
  set(changelog "${share}/doc/${package}/changelog")
  file(WRITE "${changelog}"
"${package} (${CPACK_PACKAGE_VERSION}) unstable; urgency=medium

  * Package ${package} ${CPACK_PACKAGE_VERSION}.

 -- ${CPACK_PACKAGE_CONTACT}  ${date}
")
  file(CHMOD "${changelog}" PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)
  execute_process(COMMAND gzip --best --no-name "${changelog}" "${share}/man/man1/${package}.1"
                  COMMAND_ERROR_IS_FATAL ANY)
endforeach()
