find_package(TBB REQUIRED)
find_path(STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)
pkg_check_modules(VIPS REQUIRED IMPORTED_TARGET vips-cpp>=8.13 gmodule-no-export-2.0)
pkg_get_variable(vips_libdir vips libdir)

haar_add_program(haardetect
  bmp.cpp
  image_file.cpp
  in_order.cpp
  inputs.cpp
  libvips.cpp
  main.cpp
  photo.cpp
  picture_writer.cpp
  progress.cpp
  save.cpp)
target_include_directories(haardetect_cli SYSTEM PRIVATE ${STB_INCLUDE_DIR})
target_link_libraries(haardetect_cli PRIVATE PkgConfig::VIPS TBB::tbb)
set_source_files_properties(libvips.cpp PROPERTIES COMPILE_DEFINITIONS HAARDETECT_VIPS_LIBDIR="${vips_libdir}")
