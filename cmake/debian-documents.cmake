# Run by CPack on the staged tree. Debian wants a changelog, and that and man pages compressed.
if(NOT CPACK_GENERATOR STREQUAL DEB)
  return()
endif()

set(share "${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX}/share")
string(TIMESTAMP date "%a, %d %b %Y %H:%M:%S +0000" UTC)
file(WRITE "${share}/doc/plait/changelog"
"plait (${CPACK_PACKAGE_VERSION}) unstable; urgency=medium

  * Package plait ${CPACK_PACKAGE_VERSION}.

 -- ${CPACK_PACKAGE_CONTACT}  ${date}
")
file(CHMOD "${share}/doc/plait/changelog" PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)
execute_process(
  COMMAND gzip --best --no-name "${share}/doc/plait/changelog" "${share}/man/man1/plait.1"
  COMMAND_ERROR_IS_FATAL ANY)
