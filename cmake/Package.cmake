# What is installed besides the program and the library, and the .deb of it all.
set(data ${CMAKE_INSTALL_DATADIR}/supersched)
install(DIRECTORY instances/samples schemas DESTINATION ${data})
install(FILES instances/README.md DESTINATION ${data}/samples)
install(FILES README.md TYPE DOC OPTIONAL)
install(DIRECTORY docs TYPE DOC)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The supersched authors")
set(CPACK_PACKAGE_DESCRIPTION
    "Finds the best schedule of a superblock, basic block or treegion, and proves it.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
