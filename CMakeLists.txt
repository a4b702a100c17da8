cmake_minimum_required(VERSION 4.4)
project(haardetect VERSION 0.2.0 LANGUAGES CXX
  DESCRIPTION "A fast Viola-Jones cascade detector that gives exactly OpenCV's boxes")

# These two names are CMake's own, so a project that includes this one keeps the cache entries to itself.
if(PROJECT_IS_TOP_LEVEL)
  option(BUILD_TESTING "Build the tests and benchmarks" OFF)
  option(BUILD_SHARED_LIBS "Build a shared library, not a static one" ON)
elseif(NOT DEFINED BUILD_SHARED_LIBS)
  set(BUILD_SHARED_LIBS ON)
endif()
option(HAARDETECT_CUDA "Build the CUDA backend if a CUDA compiler is found" ON)
option(HAARDETECT_APPS "Build the programs" ${PROJECT_IS_TOP_LEVEL})
option(HAARDETECT_PYTHON "Build the Python package, which needs nanobind" OFF)
set(HAARDETECT_SANITIZE "" CACHE STRING "Sanitizers to build with, as address,undefined")

include(GNUInstallDirs)
include(cmake/Settings.cmake)
include(cmake/Cuda.cmake)
include(cmake/Dependencies.cmake)
haar_optimise_by_default()

add_subdirectory(kernels)
add_subdirectory(kernels/train)
haar_unite_sources()  # Not the kernels', which Highway includes once for each instruction set.
add_subdirectory(cascade)
add_subdirectory(detector)
add_subdirectory(trainer)
if(HAARDETECT_PYTHON)
  add_subdirectory(detector/bindings/python)
endif()

if(HAARDETECT_APPS)
  add_subdirectory(apps)
endif()
include(cmake/Install.cmake)
include(cmake/Notices.cmake)

if(PROJECT_IS_TOP_LEVEL AND BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
  haar_guides_fuzzers(haar_loader haar_label_formats)
endif()
