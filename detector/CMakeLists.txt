find_package(TBB REQUIRED)

# The library's code, with its private headers in reach: for the shared library, tests and the Python module.
add_library(haar_core STATIC
  arguments.cpp
  automatic.cpp
  batch.cpp
  canvas.cpp
  cascade.cpp
  components.cpp
  detector.cpp
  fork.cpp
  group.cpp
  pyramid.cpp
  request.cpp
  scan_order.cpp
  scanner.cpp
  threads.cpp
  c/api.cpp
  c/convert.cpp
  cpu/cpu_canvas.cpp
  cpu/cpu_engine.cpp
  cpu/grey.cpp
  search/merge.cpp
  search/passes.cpp
  search/search.cpp
  search/view.cpp
  search/votes.cpp)
target_include_directories(haar_core PUBLIC include)
target_link_libraries(haar_core PUBLIC haar_cascade PRIVATE haar_simd TBB::tbb)
set_source_files_properties(detector.cpp PROPERTIES COMPILE_DEFINITIONS HAARDETECT_VERSION="${PROJECT_VERSION}")

if(HAARDETECT_HAS_CUDA)
  target_sources(haar_core PRIVATE
    cuda/cuda_canvas.cpp
    cuda/cuda_engine.cpp
    cuda/device_cascade.cpp
    cuda/devices.cpp
    cuda/grey_frame.cpp
    cuda/runtime.cpp
    cuda/schedule.cpp
    cuda/workspace.cpp)
  target_link_libraries(haar_core PRIVATE haar_cuda)
else()
  target_sources(haar_core PRIVATE no_gpu.cpp)
endif()

add_library(haardetect SHARED $<TARGET_OBJECTS:haar_core>)
add_library(haardetect::haardetect ALIAS haardetect)
target_compile_features(haardetect PUBLIC cxx_std_20)
target_include_directories(haardetect PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(haardetect PRIVATE haar_core)
target_link_options(haardetect PRIVATE LINKER:--exclude-libs,ALL
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(haardetect PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
