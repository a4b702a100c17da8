# The label formats, from bytes to boxes. They touch no file and need no other part of apps/, so that the
# fuzzer builds without the programs.
find_package(nlohmann_json REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(GLIB REQUIRED IMPORTED_TARGET glib-2.0)

add_library(haar_label_formats STATIC annotation.cpp coco.cpp list.cpp text_file.cpp vec.cpp voc.cpp yolo.cpp)
target_include_directories(haar_label_formats PUBLIC $<TARGET_PROPERTY:haardetect,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(haar_label_formats
  PUBLIC haar_settings
  PRIVATE nlohmann_json::nlohmann_json pugixml::pugixml yaml-cpp PkgConfig::GLIB)
