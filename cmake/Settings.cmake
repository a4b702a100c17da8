# How every target of the project is compiled. Each links `haar_settings`.

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

# A project that includes this one may have no build type, and must keep its own flags. Ours still get those
# of a release, in front so that an -O of the user's wins.
macro(haar_optimise_by_default)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    foreach(language C CXX CUDA)
      string(PREPEND CMAKE_${language}_FLAGS "${CMAKE_${language}_FLAGS_RELEASE} ")
    endforeach()
  endif()
endmacro()

# Compiles the sources of each later target as one file, so that their headers are parsed once and not dozens of
# times. The headers of other systems define macros with plain names, which would spread.
macro(haar_unite_sources)
  if(NOT DEFINED CMAKE_UNITY_BUILD AND CMAKE_SYSTEM_NAME STREQUAL Linux)
    set(CMAKE_UNITY_BUILD ON)
  endif()
  set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
endmacro()

set(oldest_GNU 16)
set(oldest_Clang 22)
if(CMAKE_CROSSCOMPILING)
  set(oldest_GNU 15)  # Packaged cross compilers lag a release behind.
endif()
if(CMAKE_CXX_COMPILER_VERSION VERSION_LESS "${oldest_${CMAKE_CXX_COMPILER_ID}}")
  message(FATAL_ERROR "haardetect needs GCC ${oldest_GNU} or Clang ${oldest_Clang}, but ${CMAKE_CXX_COMPILER} is version "
                      "${CMAKE_CXX_COMPILER_VERSION}. Name a newer one in CC and CXX, and configure an empty build folder.")
endif()

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)  # There are none, and scanning would keep sources from being united.
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_library(haar_settings INTERFACE)
target_include_directories(haar_settings INTERFACE ${PROJECT_SOURCE_DIR})
# A fused multiply-add rounds once where OpenCV rounds twice, which changes boxes.
if(MSVC)
  # Visual Studio fuses nothing under /fp:precise; clang-cl does.
  target_compile_options(haar_settings INTERFACE /fp:precise /utf-8 /bigobj /Zc:__cplusplus
    "$<IF:$<CXX_COMPILER_ID:Clang>,/clang:-ffp-contract=off,/constexpr:steps100000000>")
else()
  target_compile_options(haar_settings INTERFACE
    "$<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off;-fno-math-errno;-Wall;-Wextra;-Wshadow>"
    "$<$<COMPILE_LANGUAGE:CUDA>:--fmad=false;--threads=0;--expt-relaxed-constexpr;-Xcompiler=-ffp-contract=off,-Wall>")
endif()
if(WIN32)
  target_compile_definitions(haar_settings INTERFACE NOMINMAX _CRT_SECURE_NO_WARNINGS)
endif()
if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # GCC spills wide vectors with aligned moves to a stack that it cannot align on Windows.
  target_compile_options(haar_settings INTERFACE -Wa,-muse-unaligned-vector-move)
endif()

if(HAARDETECT_SANITIZE)
  # Counting branches for the fuzzers would slow every test, so only `haar_guides_fuzzers` turns it on.
  string(REPLACE ",fuzzer-no-link" "" everywhere ${HAARDETECT_SANITIZE})
  add_compile_options(-fsanitize=${everywhere} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_compile_definitions(HAARDETECT_SANITIZED _GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${HAARDETECT_SANITIZE})
endif()

# haar_guides_fuzzers(target...) lets the fuzzers see which branches those of the targets that exist take.
function(haar_guides_fuzzers)
  foreach(target IN LISTS ARGN)
    if(HAARDETECT_SANITIZE MATCHES fuzzer AND TARGET ${target})
      target_compile_options(${target} PRIVATE -fsanitize=fuzzer-no-link)
    endif()
  endforeach()
endfunction()
