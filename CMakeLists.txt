cmake_minimum_required(VERSION 3.25)
project(haardetect VERSION 0.1.0 LANGUAGES CXX
  DESCRIPTION "A fast Viola-Jones cascade detector that gives exactly OpenCV's boxes")

option(BUILD_TESTING "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(HAARDETECT_CUDA "Build the CUDA backend if a CUDA compiler is found" ON)
option(HAARDETECT_APPS "Build haardetect and haarcam" ${PROJECT_IS_TOP_LEVEL})
option(HAARDETECT_PYTHON "Build the Python package, which needs nanobind" OFF)
set(HAARDETECT_SANITIZE "" CACHE STRING "Sanitizers to build with, as address,undefined")

include(GNUInstallDirs)
include(cmake/Settings.cmake)
include(cmake/Cuda.cmake)

add_subdirectory(cascade)
add_subdirectory(kernels)
add_subdirectory(kernels/train)
add_subdirectory(detector)
add_subdirectory(detector/track)
add_subdirectory(trainer)
if(HAARDETECT_PYTHON)
  add_subdirectory(detector/bindings/python)
endif()

if(HAARDETECT_APPS)
  add_subdirectory(apps)
endif()
include(cmake/Install.cmake)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
