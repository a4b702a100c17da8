pkg_check_modules(JPEG_READER REQUIRED IMPORTED_TARGET libexif libjpeg)
pkg_check_modules(VIPS REQUIRED IMPORTED_TARGET vips-cpp>=8.13 gmodule-no-export-2.0)
pkg_check_modules(DECODERS REQUIRED IMPORTED_TARGET gdk-pixbuf-2.0 libtiff-4)
pkg_get_variable(vips_libdir vips libdir)

# Reading and writing photos.
add_library(haar_images STATIC
  codecs.cpp
  file_bytes.cpp
  formats.cpp
  heif.cpp
  image_file.cpp
  jpeg.cpp
  mark.cpp
  photo.cpp
  png.cpp
  save.cpp)
target_link_libraries(haar_images
  PUBLIC haar_apps_common
  PRIVATE PkgConfig::GLIB PkgConfig::JPEG_READER ZLIB::ZLIB ${CMAKE_DL_LIBS})

# All of that which needs libvips. haar_images loads it on demand.
set(library haardetect-codecs-${PROJECT_VERSION})
add_library(haar_vips SHARED vips/bmp.cpp vips/libvips.cpp vips/operations.cpp vips/reader.cpp vips/samples.cpp vips/tiff.cpp)
target_link_libraries(haar_vips PUBLIC PkgConfig::VIPS PRIVATE haar_images PkgConfig::DECODERS)
target_link_options(haar_vips PRIVATE LINKER:--as-needed)
set_target_properties(haar_vips PROPERTIES OUTPUT_NAME ${library} LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
  CXX_VISIBILITY_PRESET default INSTALL_RPATH $ORIGIN)
install(TARGETS haar_vips)
set_source_files_properties(vips/libvips.cpp PROPERTIES COMPILE_DEFINITIONS HAARDETECT_VIPS_LIBDIR="${vips_libdir}")

file(RELATIVE_PATH to_library ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_source_files_properties(codecs.cpp PROPERTIES COMPILE_DEFINITIONS
  "HAARDETECT_CODECS=\"lib${library}.so\";HAARDETECT_TO_LIBRARY=\"${to_library}\"")
