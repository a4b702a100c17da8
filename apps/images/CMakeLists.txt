find_package(ZLIB REQUIRED)
pkg_check_modules(VIPS REQUIRED IMPORTED_TARGET vips-cpp>=8.13 gmodule-no-export-2.0)
pkg_get_variable(vips_libdir vips libdir)
# libvips loads these too, so they add nothing to a program's start.
pkg_check_modules(DECODERS REQUIRED IMPORTED_TARGET gdk-pixbuf-2.0 libjpeg libtiff-4)

# Reading and writing photos.
add_library(haar_images STATIC
  bmp.cpp
  formats.cpp
  heif.cpp
  image_file.cpp
  jpeg.cpp
  libvips.cpp
  mark.cpp
  photo.cpp
  png.cpp
  samples.cpp
  save.cpp
  tiff.cpp)
target_link_libraries(haar_images PUBLIC haar_apps_common PkgConfig::VIPS PRIVATE PkgConfig::DECODERS ZLIB::ZLIB)
set_source_files_properties(libvips.cpp PROPERTIES COMPILE_DEFINITIONS HAARDETECT_VIPS_LIBDIR="${vips_libdir}")
