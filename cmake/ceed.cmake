# libCEED's layout, so that CEED_DIR can name our prefix.

ceedgo_add_link(libceed.so)
configure_file(${CMAKE_CURRENT_LIST_DIR}/ceed.pc.in ${CEEDGO_LIBRARY_DIR}/pkgconfig/ceed.pc @ONLY)
install(FILES ${CEEDGO_LIBRARY_DIR}/pkgconfig/ceed.pc DESTINATION lib/pkgconfig)

install(FILES ${PROJECT_SOURCE_DIR}/share/valgrind.supp DESTINATION share/ceedgo)
