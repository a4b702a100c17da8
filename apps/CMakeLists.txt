find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(GLIB REQUIRED IMPORTED_TARGET glib-2.0)

add_library(haar_apps_common STATIC
  common/command_line.cpp
  common/console.cpp
  common/drawing.cpp
  common/equalize.cpp
  common/finder.cpp
  common/interrupt.cpp
  common/records.cpp
  common/text.cpp
  common/whole_file.cpp)
target_link_libraries(haar_apps_common
  PUBLIC haardetect::haardetect haar_settings fmt::fmt CLI11::CLI11
  PRIVATE nlohmann_json::nlohmann_json PkgConfig::GLIB)
# It runs once, and optimising CLI11 would double the time that the programs take to build.
set_source_files_properties(common/command_line.cpp PROPERTIES COMPILE_OPTIONS -O0)

# Both man pages include this.
file(READ common/options.roff SHARED_OPTIONS)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS common/options.roff)

# haar_add_program(NAME file...) builds the program NAME as the target NAME_cli, and installs it with its man page.
function(haar_add_program name)
  add_executable(${name}_cli ${ARGN})
  target_link_libraries(${name}_cli PRIVATE haar_apps_common)
  set_source_files_properties(command.cpp PROPERTIES COMPILE_OPTIONS -O0)
  file(RELATIVE_PATH to_library ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
  set_target_properties(${name}_cli PROPERTIES OUTPUT_NAME ${name} INSTALL_RPATH $ORIGIN/${to_library})
  install(TARGETS ${name}_cli)

  configure_file(${name}.1.in ${name}.1 @ONLY)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${name}.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endfunction()

add_subdirectory(images)
add_subdirectory(labels)
add_subdirectory(haardetect)
add_subdirectory(haarcam)
add_subdirectory(haartrain)
add_subdirectory(haarscore)
