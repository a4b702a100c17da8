# An outside project. It builds each program in the folder EXAMPLES against an installed haardetect.
cmake_minimum_required(VERSION 3.25)
project(outside LANGUAGES CXX)

find_package(haardetect 0.1 REQUIRED)
find_package(OpenCV REQUIRED COMPONENTS core imgcodecs imgproc)

file(GLOB sources ${EXAMPLES}/*.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  target_compile_options(${name} PRIVATE -Wall -Wpedantic -Werror)
  target_link_libraries(${name} PRIVATE haardetect::haardetect ${OpenCV_LIBS})
endforeach()
