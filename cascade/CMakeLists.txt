add_library(haar_loader STATIC flatten.cpp load.cpp xml.cpp xml_writer.cpp)
target_link_libraries(haar_loader PUBLIC haar_settings PRIVATE FastFloat::fast_float pugixml::pugixml ZLIB::ZLIB)

add_executable(embed_cascades embed_cascades.cpp)
target_link_libraries(embed_cascades PRIVATE haar_loader)

# haarcascade_eye.xml becomes `eye`, and lbpcascade_frontalface.xml `lbp_frontalface`.
file(GLOB stock_files "${HAARDETECT_STOCK_CASCADES}/haarcascades/*.xml"
                      "${HAARDETECT_STOCK_CASCADES}/lbpcascades/*.xml")
list(TRANSFORM stock_files REPLACE ".*/(haarcascade_)?(.*)\\.xml$" "\\2" OUTPUT_VARIABLE stock_names)
list(TRANSFORM stock_names REPLACE "^lbpcascade_" lbp_)
list(TRANSFORM stock_names REPLACE "^license_" licence_)  # OpenCV respelled it; a built-in name never changes.
set(stock_files ${stock_files} PARENT_SCOPE)
set(stock_names ${stock_names} PARENT_SCOPE)

foreach(name file IN ZIP_LISTS stock_names stock_files)
  set(file_of_${name} ${file})
endforeach()
set(file_of_face ${CMAKE_CURRENT_SOURCE_DIR}/face.xml.gz)
set(names face ${stock_names})
list(SORT names)
set(names_and_files "")
foreach(name IN LISTS names)
  list(APPEND names_and_files ${name} ${file_of_${name}})
endforeach()

add_custom_command(OUTPUT builtin_tables.cpp
  COMMAND embed_cascades builtin_tables.cpp ${names_and_files}
  DEPENDS embed_cascades ${stock_files} ${file_of_face} VERBATIM)

add_library(haar_cascade STATIC builtin.cpp builtin_tables.cpp)
target_link_libraries(haar_cascade PUBLIC haar_loader)
set_target_properties(haar_cascade PROPERTIES UNITY_BUILD OFF)  # Or lint would read the generated tables.

# For OpenCV's users.
add_executable(unpack_cascade unpack_cascade.cpp)
target_link_libraries(unpack_cascade PRIVATE haar_loader)
add_custom_command(OUTPUT ${PROJECT_BINARY_DIR}/face.xml
  COMMAND unpack_cascade ${file_of_face} ${PROJECT_BINARY_DIR}/face.xml DEPENDS ${file_of_face} VERBATIM)
add_custom_target(face_xml ALL DEPENDS ${PROJECT_BINARY_DIR}/face.xml)
install(FILES ${PROJECT_BINARY_DIR}/face.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/haardetect)
