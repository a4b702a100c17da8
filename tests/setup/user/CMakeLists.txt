# A user's project. It builds PROGRAM with the haardetect in the folder SOURCE, or else with an installed one.
cmake_minimum_required(VERSION 4.4)
project(user LANGUAGES C CXX)

if(SOURCE)
  include(FetchContent)
  FetchContent_Declare(haardetect SOURCE_DIR ${SOURCE})
  FetchContent_MakeAvailable(haardetect)
else()
  find_package(haardetect REQUIRED)
endif()

add_executable(faces ${PROGRAM})
target_link_libraries(faces PRIVATE haardetect::haardetect)
