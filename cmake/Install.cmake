# The library, its headers, and what find_package and pkg-config read. The installed tree can be moved.

include(CMakePackageConfigHelpers)

# A shared library's dependencies are all private. A static one holds the code of every part and of the
# libraries that were fetched, and leaves those of the system to its user.
set(packages "")
set(pc_requires "")
set(pc_libs "")
if(NOT BUILD_SHARED_LIBS)
  foreach(part IN ITEMS haar_loader haar_cascade haar_simd haar_train_kernels haar_quick haar_cuda LISTS fetched_libraries)
    if(TARGET ${part})
      target_sources(haardetect PRIVATE $<TARGET_OBJECTS:${part}>)
    endif()
  endforeach()

  set(names Threads hwy pugixml TBB ZLIB CUDAToolkit)
  set(targets Threads::Threads hwy::hwy pugixml::pugixml TBB::tbb ZLIB::ZLIB CUDA::cudart_static)
  set(modules "" libhwy pugixml tbb zlib "")
  foreach(name target module IN ZIP_LISTS names targets modules)
    if(NOT TARGET ${target} OR (name STREQUAL CUDAToolkit AND NOT HAARDETECT_HAS_CUDA))
      continue()
    endif()
    get_target_property(is_imported ${target} IMPORTED)
    if(is_imported)
      target_link_libraries(haardetect PRIVATE ${target})
      list(APPEND packages ${name})
      string(APPEND pc_requires " ${module}")
    endif()
  endforeach()

  # A C program needs the C++ runtime named.
  set(pc_libs ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
  list(FILTER pc_libs INCLUDE REGEX "^(stdc\\+\\+|c\\+\\+|m)$")
  list(TRANSFORM pc_libs PREPEND -l)
  if(HAARDETECT_HAS_CUDA)
    list(PREPEND pc_libs -L${CUDAToolkit_LIBRARY_DIR} -lcudart_static -ldl -lrt)
  endif()
  list(APPEND pc_libs ${CMAKE_THREAD_LIBS_INIT})
  list(JOIN pc_libs " " pc_libs)
endif()

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/haardetect)
install(TARGETS haardetect EXPORT haardetect)
install(DIRECTORY detector/include/haardetect ${PROJECT_BINARY_DIR}/include/haardetect TYPE INCLUDE)
install(EXPORT haardetect NAMESPACE haardetect:: FILE haardetectTargets.cmake DESTINATION ${package_folder})
configure_file(cmake/haardetectConfig.cmake.in haardetectConfig.cmake @ONLY)
write_basic_package_version_file(haardetectConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/haardetectConfig.cmake ${PROJECT_BINARY_DIR}/haardetectConfigVersion.cmake
  DESTINATION ${package_folder})

file(RELATIVE_PATH from_pc_to_headers ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/haardetect.pc.in haardetect.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/haardetect.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
