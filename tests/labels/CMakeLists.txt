# Tests of the label readers, haartrain and haarscore.

if(HAARDETECT_SANITIZE MATCHES fuzzer)
  if(NOT HAARDETECT_APPS)
    add_subdirectory(${PROJECT_SOURCE_DIR}/apps/labels/formats formats)
  endif()
  add_executable(labels_fuzzer labels_fuzzer.cpp)
  target_link_libraries(labels_fuzzer PRIVATE haar_label_formats)
  target_link_options(labels_fuzzer PRIVATE -fsanitize=fuzzer)
endif()
if(NOT HAARDETECT_APPS)
  return()
endif()

haar_add_test(scoring_test SOURCES scoring_test.cpp LIBRARIES haar_scoring)

set(HAARDETECT_SYSTEM_PYTHON /usr/bin/python3 CACHE FILEPATH "A Python with pytest, OpenCV 4 and Xlib")
foreach(subject IN ITEMS labels haarscore haartrain old_flags)
  add_test(NAME ${subject}_test COMMAND ${HAARDETECT_SYSTEM_PYTHON} -m pytest -q -p no:cacheprovider test_${subject}.py
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${subject}_test PROPERTIES ENVIRONMENT HAARDETECT_BUILD=${PROJECT_BINARY_DIR})
endforeach()
