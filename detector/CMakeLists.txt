set(sources
  api/arguments.cpp api/cascade.cpp api/detector.cpp api/equalize.cpp
  backends/cpu/cpu_device.cpp backends/dispatcher.cpp
  bindings/c/api.cpp bindings/c/convert.cpp bindings/opencv/bridge.cpp
  group/components.cpp group/group.cpp group/scan_order.cpp
  pipeline/batch.cpp pipeline/pyramid.cpp pipeline/request.cpp
  platform/cpu_quota.cpp platform/environment.cpp platform/fork.cpp
  search/merge.cpp search/passes.cpp search/plan.cpp search/search.cpp search/thorough.cpp search/view.cpp
  track/match.cpp track/nearby.cpp track/tracker.cpp track/trail.cpp)
set(gpu_sources backends/no_cuda.cpp)
if(HAARDETECT_HAS_CUDA)
  set(gpu_sources cuda_device device_cascade gpus grey_buffer own_kernel runtime schedule workspace)
  list(TRANSFORM gpu_sources REPLACE ".+" "backends/cuda/\\0.cpp")
endif()

# The library's code, with its private headers in reach: for the library, tests and the Python module.
add_library(haar_core STATIC ${sources} ${gpu_sources} platform/threads.cpp)
# The GPU's part and the threads stay objects of their own, which tests replace.
set_target_properties(haar_core PROPERTIES UNITY_BUILD_MODE GROUP)
set_source_files_properties(${sources} PROPERTIES UNITY_GROUP core)
set_source_files_properties(${gpu_sources} PROPERTIES UNITY_GROUP gpu)
target_include_directories(haar_core PUBLIC include ${PROJECT_BINARY_DIR}/include)
# Whatever links this code holds it, and imports nothing from a DLL.
target_compile_definitions(haar_core PUBLIC $<$<BOOL:${WIN32}>:haardetect_EXPORTS>)
target_link_libraries(haar_core PUBLIC haar_cascade PRIVATE haar_simd TBB::tbb $<TARGET_NAME_IF_EXISTS:haar_cuda>)
target_compile_definitions(haar_core PRIVATE HAARDETECT_VERSION="${PROJECT_VERSION}")

add_library(haardetect $<TARGET_OBJECTS:haar_core>)
add_library(haardetect::haardetect ALIAS haardetect)
target_compile_features(haardetect PUBLIC cxx_std_11)
target_include_directories(haardetect PUBLIC
  "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include;${PROJECT_BINARY_DIR}/include>"
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
include(GenerateExportHeader)
generate_export_header(haardetect EXPORT_FILE_NAME ${PROJECT_BINARY_DIR}/include/haardetect/export.h)
if(BUILD_SHARED_LIBS)  # cmake/Install.cmake fills a static library.
  target_link_libraries(haardetect PRIVATE haar_core)
  target_link_options(haardetect PRIVATE
    "$<$<PLATFORM_ID:Linux>:LINKER:--exclude-libs,ALL,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map>")
endif()
# Exported classes have members and bases from the standard library, which MSVC warns of.
target_compile_options(haardetect INTERFACE "$<$<COMPILE_LANG_AND_ID:CXX,MSVC>:/wd4251;/wd4275>")
# Before version 1, a minor release may change the layout of the C++ types.
set_target_properties(haardetect PROPERTIES VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
