# The library, its headers, and what find_package and pkg-config read. The installed tree can be moved.

include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/haardetect)
install(TARGETS haardetect EXPORT haardetect)
install(DIRECTORY detector/include/haardetect TYPE INCLUDE)
# The library's dependencies are all private, so its targets file is the whole package.
install(EXPORT haardetect NAMESPACE haardetect:: FILE haardetectConfig.cmake DESTINATION ${package_folder})
write_basic_package_version_file(haardetectConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/haardetectConfigVersion.cmake DESTINATION ${package_folder})

file(RELATIVE_PATH from_pc_to_headers ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/haardetect.pc.in haardetect.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/haardetect.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
