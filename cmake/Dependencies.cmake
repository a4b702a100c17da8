# The libraries that haardetect uses, and OpenCV's stock cascades. The system's serve where they are present.
# Each of the others is downloaded, checked against its checksum, and linked statically.

include(FetchContent)

# haar_find_or_fetch(PACKAGE FILE SHA256 [FIND_PACKAGE_ARGUMENT...]) sets `source` to the unpacked FILE of
# Debian's pool, or to nothing if the system has PACKAGE.
function(haar_find_or_fetch package file sha256)
  # A file leaves the first of these when its release is retired, and never leaves the last.
  set(urls deb.debian.org/debian archive.debian.org/debian snapshot.debian.org/archive/debian/20261030T080801Z)
  list(TRANSFORM urls REPLACE ".+" "https://\\0/pool/main/${file}")
  # CMake unpacks by content, but only under a name that it knows.
  # Their own CMake files would change the build type and the options of a project that includes ours.
  FetchContent_Declare(${package} URL ${urls} URL_HASH SHA256=${sha256} SOURCE_SUBDIR none DOWNLOAD_NAME ${package}.tar
    FIND_PACKAGE_ARGS ${ARGN})
  FetchContent_MakeAvailable(${package})
  set(source "")
  FetchContent_GetProperties(${package} SOURCE_DIR source)
  if(source)
    message(STATUS "Using the pinned ${package}, ${file}")
    # A later `find_package` must not bring in a second copy.
    file(TOUCH ${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/${package}Config.cmake)
  endif()
  return(PROPAGATE source)
endfunction()

# haar_add_fetched(ALIAS HEADERS folder SOURCES pattern... TERMS file) builds the library in `source`, as the
# target `fetched`. It adds to the lists `fetched_libraries` and `fetched_licenses`.
function(haar_add_fetched alias)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "HEADERS;TERMS" "SOURCES")
  string(REGEX REPLACE ".*::" "" name ${alias})
  string(TOLOWER ${name} name)
  set(fetched haar_${name})
  if(arg_SOURCES)
    list(TRANSFORM arg_SOURCES PREPEND ${source}/)
    file(GLOB files ${arg_SOURCES})
    add_library(${fetched} STATIC EXCLUDE_FROM_ALL ${files})
    target_include_directories(${fetched} PRIVATE ${source}/${arg_HEADERS})
    target_compile_options(${fetched} PRIVATE -w)
    list(APPEND fetched_libraries ${fetched})
  else()
    add_library(${fetched} INTERFACE)
  endif()
  target_include_directories(${fetched} SYSTEM INTERFACE ${source}/${arg_HEADERS})
  add_library(${alias} ALIAS ${fetched})
  configure_file(${source}/${arg_TERMS} ${PROJECT_BINARY_DIR}/licenses/${name}.txt COPYONLY)
  list(APPEND fetched_licenses ${PROJECT_BINARY_DIR}/licenses/${name}.txt)
  return(PROPAGATE fetched fetched_libraries fetched_licenses)
endfunction()

set(fetched_libraries "")
set(fetched_licenses "")
find_package(Threads REQUIRED)

haar_find_or_fetch(FastFloat f/fast-float/fast-float_8.1.0.orig.tar.gz
  4bfabb5979716995090ce68dce83f88f99629bc17ae280eae79311c5340143e1)
if(source)
  haar_add_fetched(FastFloat::fast_float HEADERS include TERMS LICENSE-MIT)
endif()

haar_find_or_fetch(pugixml p/pugixml/pugixml_1.14.orig.tar.gz
  610f98375424b5614754a6f34a491adbddaaec074e9044577d965160ec103d2e 1.11)
if(source)
  haar_add_fetched(pugixml::pugixml HEADERS src SOURCES src/pugixml.cpp TERMS LICENSE.md)
endif()

haar_find_or_fetch(ZLIB z/zlib/zlib_1.3.dfsg+really1.3.2.orig.tar.gz
  7b6903eb019983987b7112eccf90f1703f1c6c0e0cede36564bf611d19ca579d)
if(source)
  enable_language(C)
  haar_add_fetched(ZLIB::ZLIB HEADERS . SOURCES *.c TERMS LICENSE)
  target_compile_definitions(${fetched} PRIVATE $<$<BOOL:${UNIX}>:HAVE_UNISTD_H>)
endif()

haar_find_or_fetch(hwy h/highway/highway_1.3.0.orig.tar.gz
  07b3c1ba2c1096878a85a31a5b9b3757427af963b1141ca904db2f9f4afe0bc2 1.0.3)
if(source)
  haar_add_fetched(hwy::hwy HEADERS . SOURCES hwy/abort.cc hwy/aligned_allocator.cc hwy/targets.cc TERMS LICENSE)
endif()

haar_find_or_fetch(TBB o/onetbb/onetbb_2022.1.0.orig.tar.xz
  c220a5e4fe452f3a24f562212377dc796d90e8d4e9bfb3392524f18c8f48cd7f 2021.5 CONFIG)
if(source)
  haar_add_fetched(TBB::tbb HEADERS include SOURCES src/tbb/*.cpp TERMS LICENSE.txt)
  target_compile_definitions(${fetched} PUBLIC __TBB_NO_IMPLICIT_LINKAGE=1
    PRIVATE __TBB_BUILD __TBB_DYNAMIC_LOAD_ENABLED=0 __TBB_SOURCE_DIRECTLY_INCLUDED=1
            $<$<BOOL:${APPLE}>:_XOPEN_SOURCE>)
  target_compile_options(${fetched} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-flifetime-dse=1>)
  if(CMAKE_CXX_COMPILER_ID MATCHES Clang)
    include(CheckCXXCompilerFlag)
    check_cxx_compiler_flag(-mwaitpkg HAARDETECT_HAS_WAITPKG)
    target_compile_options(${fetched} PRIVATE $<$<BOOL:${HAARDETECT_HAS_WAITPKG}>:-mwaitpkg>)
  endif()
  target_link_libraries(${fetched} PRIVATE Threads::Threads)
  # Its workers outlive every detector, so a library that holds their code must stay loaded.
  target_link_options(${fetched} INTERFACE $<$<PLATFORM_ID:Linux>:LINKER:-z,nodelete>)
endif()

if(NOT FETCHCONTENT_TRY_FIND_PACKAGE_MODE STREQUAL NEVER)
  find_path(HAARDETECT_STOCK_CASCADES haarcascades/haarcascade_eye.xml
    PATHS /usr /usr/local /opt/homebrew ${CMAKE_PREFIX_PATH} PATH_SUFFIXES share/opencv4 NO_CMAKE_FIND_ROOT_PATH
    DOC "The folder that holds OpenCV's haarcascades/ and lbpcascades/")
endif()
if(NOT HAARDETECT_STOCK_CASCADES)
  haar_find_or_fetch(stock_cascades o/opencv/opencv-data_4.10.0+dfsg-9_all.deb
    e0729994ed9b1cb2c02091e877244be29814963053f0f698ece9fceb0faa9f27)
  file(ARCHIVE_EXTRACT INPUT ${source}/data.tar.xz DESTINATION ${PROJECT_BINARY_DIR}/stock)
  set(HAARDETECT_STOCK_CASCADES ${PROJECT_BINARY_DIR}/stock/usr/share/opencv4)
elseif(NOT EXISTS ${HAARDETECT_STOCK_CASCADES}/haarcascades/haarcascade_eye.xml)
  message(FATAL_ERROR "HAARDETECT_STOCK_CASCADES is ${HAARDETECT_STOCK_CASCADES}, which has no haarcascades/")
endif()
