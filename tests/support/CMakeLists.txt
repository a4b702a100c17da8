# Needs neither OpenCV nor the library, so that the kernels' tests cross-compile.
add_library(haar_test_support STATIC files.cpp images.cpp random_cascade.cpp)
target_link_libraries(haar_test_support PUBLIC haar_settings)
set_source_files_properties(files.cpp PROPERTIES COMPILE_DEFINITIONS
  "HAARDETECT_TEST_DATA=\"${PROJECT_SOURCE_DIR}/tests/data\";HAARDETECT_STOCK_CASCADES=\"${HAARDETECT_STOCK_CASCADES}\"")
set_property(SOURCE files.cpp APPEND PROPERTY COMPILE_DEFINITIONS HAARDETECT_FACE_XML="${PROJECT_BINARY_DIR}/face.xml")
add_dependencies(haar_test_support face_xml)

add_library(haar_test_main STATIC main.cpp)
target_link_libraries(haar_test_main PUBLIC GTest::gtest PRIVATE haar_settings)

# Every backend of the machine behind one interface.
add_library(haar_test_backends STATIC EXCLUDE_FROM_ALL backends.cpp)
target_link_libraries(haar_test_backends PUBLIC haar_test_support haar_core PRIVATE haar_scalar hwy::hwy)
