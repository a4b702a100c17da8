find_package(pugixml REQUIRED)
find_package(ZLIB REQUIRED)
find_path(HAARDETECT_STOCK_CASCADES haarcascades/haarcascade_eye.xml
  PATHS /usr/share/opencv4 /usr/local/share/opencv4 NO_CMAKE_FIND_ROOT_PATH REQUIRED
  DOC "The folder that holds OpenCV's haarcascades/ and lbpcascades/ (Debian: opencv-data)")

add_library(haar_loader STATIC flatten.cpp load.cpp xml.cpp xml_writer.cpp)
target_link_libraries(haar_loader PUBLIC haar_settings PRIVATE pugixml::pugixml ZLIB::ZLIB)

add_executable(embed_cascades embed_cascades.cpp)
target_link_libraries(embed_cascades PRIVATE haar_loader)

# haarcascade_eye.xml becomes `eye`, and lbpcascade_frontalface.xml `lbp_frontalface`.
file(GLOB stock_files "${HAARDETECT_STOCK_CASCADES}/haarcascades/*.xml"
                      "${HAARDETECT_STOCK_CASCADES}/lbpcascades/*.xml")
foreach(file IN LISTS stock_files)
  cmake_path(GET file STEM name)
  string(REGEX REPLACE "^haarcascade_" "" name ${name})
  string(REGEX REPLACE "^lbpcascade_" "lbp_" name ${name})
  list(APPEND names ${name})
  set(file_of_${name} ${file})
endforeach()
set(stock_names ${names})
list(APPEND names face)
set(file_of_face ${CMAKE_CURRENT_SOURCE_DIR}/face.xml.gz)
list(SORT names)
foreach(name IN LISTS names)
  list(APPEND names_and_files ${name} ${file_of_${name}})
endforeach()

add_custom_command(OUTPUT builtin_tables.cpp
  COMMAND embed_cascades builtin_tables.cpp ${names_and_files}
  DEPENDS embed_cascades ${stock_files} ${file_of_face} VERBATIM)

add_library(haar_cascade STATIC builtin.cpp builtin_tables.cpp)
target_link_libraries(haar_cascade PUBLIC haar_loader)

# For OpenCV's users.
add_custom_command(OUTPUT ${PROJECT_BINARY_DIR}/face.xml
  COMMAND gzip -dc ${file_of_face} > ${PROJECT_BINARY_DIR}/face.xml DEPENDS ${file_of_face} VERBATIM)
add_custom_target(face_xml ALL DEPENDS ${PROJECT_BINARY_DIR}/face.xml)
install(FILES ${PROJECT_BINARY_DIR}/face.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/haardetect)

# Each stock file opens with its authors and licence, which must travel with the built-in tables.
file(READ face.notice.txt notices)
string(APPEND notices "\nThe other built-in cascades come from OpenCV (https://opencv.org). Their notices follow.\n")
list(SORT stock_names)
foreach(name IN LISTS stock_names)
  file(READ ${file_of_${name}} start LIMIT 16384)
  string(FIND "${start}" "<opencv_storage>" notice_length)
  string(SUBSTRING "${start}" 0 ${notice_length} notice)
  string(REGEX REPLACE "<\\?xml[^>]*>|<!--|-->" "" notice "${notice}")
  string(STRIP "${notice}" notice)
  if(notice STREQUAL "")
    set(notice "The file has no notice of its own; OpenCV's licence applies.")
  endif()
  string(APPEND notices "\n======== ${name} ========\n\n${notice}\n")
endforeach()
file(WRITE ${PROJECT_BINARY_DIR}/CASCADE-NOTICES.txt "${notices}")
install(FILES ${PROJECT_BINARY_DIR}/CASCADE-NOTICES.txt TYPE DOC)
