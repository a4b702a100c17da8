find_path(STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(VIPS REQUIRED IMPORTED_TARGET vips-cpp>=8.13 gmodule-no-export-2.0)
pkg_get_variable(vips_libdir vips libdir)

# Reading and writing photos.
add_library(haar_images STATIC bmp.cpp image_file.cpp libvips.cpp mark.cpp photo.cpp png.cpp save.cpp)
target_include_directories(haar_images SYSTEM PRIVATE ${STB_INCLUDE_DIR})
target_link_libraries(haar_images PUBLIC haar_apps_common PkgConfig::VIPS PRIVATE ZLIB::ZLIB)
set_source_files_properties(libvips.cpp PROPERTIES COMPILE_DEFINITIONS HAARDETECT_VIPS_LIBDIR="${vips_libdir}")
