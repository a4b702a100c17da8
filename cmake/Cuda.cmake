# Sets HAARDETECT_HAS_CUDA, and enables the language if so.

set(HAARDETECT_HAS_CUDA OFF)
if(NOT HAARDETECT_CUDA)
  return()
endif()

include(CheckLanguage)
check_language(CUDA)
if(NOT CMAKE_CUDA_COMPILER)
  message(STATUS "No CUDA compiler found: building the CPU backend only")
  return()
endif()

execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --version OUTPUT_VARIABLE nvcc_version)
if(nvcc_version MATCHES "release ([0-9]+)" AND CMAKE_MATCH_1 LESS 12)
  message(WARNING "CUDA ${CMAKE_MATCH_1} lacks C++20, which needs 12: building the CPU backend only")
  return()
endif()

# Machine code for Turing, for Ampere and Ada, and for Hopper. The driver compiles the PTX for later chips.
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 90 CACHE STRING "GPU architectures to build for")
endif()
enable_language(CUDA)
find_package(CUDAToolkit REQUIRED)

set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)  # Debian 12's CMake does not know nvcc's flag.
set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_CUDA_EXTENSIONS OFF)
set(CMAKE_CUDA_VISIBILITY_PRESET hidden)
# Linked statically, the runtime lets the same binary start where there is no driver.
set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
set(HAARDETECT_HAS_CUDA ON)
