# Sets HAARDETECT_HAS_CUDA, and enables the language if so. The backend is written for Linux alone.

set(HAARDETECT_HAS_CUDA OFF)
if(NOT HAARDETECT_CUDA OR NOT CMAKE_SYSTEM_NAME STREQUAL Linux)
  return()
endif()

include(CheckLanguage)
check_language(CUDA)
if(NOT CMAKE_CUDA_COMPILER)
  unset(CMAKE_CUDA_COMPILER CACHE)  # Or nvcc would not be looked for again once it is installed.
  unset(CMAKE_CUDA_COMPILER)
  message(WARNING "No working CUDA compiler found: building the CPU backend only. For the GPU, put nvcc on the PATH "
                  "and configure again. An nvcc before 13.4 refuses GCC 16, so give it an older one, as with "
                  "CUDAHOSTCXX=g++-14. -DHAARDETECT_CUDA=OFF silences this.")
  return()
endif()

execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --version OUTPUT_VARIABLE nvcc_version)
string(REGEX REPLACE ".*release ([0-9]+\\.[0-9]+).*" "\\1" nvcc_version "${nvcc_version}")
if(nvcc_version VERSION_LESS 12)
  unset(CMAKE_CUDA_COMPILER CACHE)
  message(WARNING "CUDA ${nvcc_version} lacks C++20, which needs 12: building the CPU backend only")
  return()
endif()

# Machine code for Turing, for Ampere and Ada, and for Hopper. The driver compiles the PTX for later chips.
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  set(architectures 75-real 80-real 90)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
    list(APPEND architectures 87-real)  # Jetson Orin, which Ampere's code does not serve.
  endif()
  if(nvcc_version VERSION_GREATER_EQUAL 12.8)
    list(APPEND architectures 100-real 120-real)  # Blackwell, where compiling the PTX takes seconds.
  endif()
  set(CMAKE_CUDA_ARCHITECTURES ${architectures} CACHE STRING "GPU architectures to build for")
endif()
enable_language(CUDA)
set(CUDAToolkit_ROOT ${CMAKE_CUDA_COMPILER_TOOLKIT_ROOT})  # Or another CUDA in a system folder would come first.
find_package(CUDAToolkit REQUIRED)

# nvcc may use an older GCC than the rest does, whose C++ runtime must not reach the linker.
set(CMAKE_CUDA_IMPLICIT_LINK_LIBRARIES ${CMAKE_CUDA_HOST_IMPLICIT_LINK_LIBRARIES})
set(CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES ${CMAKE_CUDA_HOST_IMPLICIT_LINK_DIRECTORIES})
set(CMAKE_CUDA_STANDARD 20)  # The newest that nvcc 12 has, which builds the wheels for CUDA 12 drivers.
set(CMAKE_CUDA_EXTENSIONS OFF)
set(CMAKE_CUDA_VISIBILITY_PRESET hidden)
# Linked statically, the runtime lets the same binary start where there is no driver.
set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
set(HAARDETECT_HAS_CUDA ON)
