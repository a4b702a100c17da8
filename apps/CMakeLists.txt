find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
find_program(HELP2MAN help2man REQUIRED)
pkg_check_modules(GLIB REQUIRED IMPORTED_TARGET glib-2.0)

if(HAARDETECT_SANITIZE)
  add_compile_options(-O0)  # Libraries do the heavy work, and instrumented code is slow to optimise.
endif()

add_library(haar_apps_common STATIC
  common/class_names.cpp
  common/command_line.cpp
  common/console.cpp
  common/drawing.cpp
  common/finder.cpp
  common/input_files.cpp
  common/interrupt.cpp
  common/records.cpp
  common/text.cpp
  common/whole_file.cpp)
target_link_libraries(haar_apps_common
  PUBLIC haardetect::haardetect haar_settings CLI11::CLI11
  PRIVATE nlohmann_json::nlohmann_json PkgConfig::GLIB)
# It runs once, and optimising CLI11 would double the time that the programs take to build.
set_source_files_properties(common/command_line.cpp PROPERTIES COMPILE_OPTIONS -O0)

# haar_add_program(NAME file...) builds the program NAME as the target NAME_cli, and installs it with its man page:
# its --help, and the sections in NAME.h2m.
function(haar_add_program name)
  add_executable(${name}_cli ${ARGN})
  target_link_libraries(${name}_cli PRIVATE haar_apps_common)
  add_dependencies(${name}_cli haar_vips)
  set_source_files_properties(command.cpp PROPERTIES COMPILE_OPTIONS -O0)
  file(RELATIVE_PATH to_library ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
  set_target_properties(${name}_cli PROPERTIES OUTPUT_NAME ${name} INSTALL_RPATH $ORIGIN/${to_library})
  install(TARGETS ${name}_cli)

  set(page ${PROJECT_BINARY_DIR}/${name}.1)
  add_custom_command(OUTPUT ${page} DEPENDS ${name}_cli ${name}.h2m
    COMMAND ${HELP2MAN} --no-info --version-string=${PROJECT_VERSION} --output=${page}
            --include=${CMAKE_CURRENT_SOURCE_DIR}/${name}.h2m $<TARGET_FILE:${name}_cli>)
  add_custom_target(${name}_manual ALL DEPENDS ${page})
  install(FILES ${page} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endfunction()

add_subdirectory(images)
add_subdirectory(labels)
add_subdirectory(haardetect)
add_subdirectory(haarcam)
add_subdirectory(haartrain)
add_subdirectory(haarscore)
