# haardetect needs no OpenCV, so a machine without it still gets that.
find_package(OpenCV QUIET COMPONENTS core highgui imgcodecs imgproc videoio)
pkg_check_modules(XCB QUIET IMPORTED_TARGET xcb)
if(NOT OpenCV_FOUND OR NOT XCB_FOUND)
  message(STATUS "haarcam is left out: it needs OpenCV and xcb (libopencv-dev, libxcb1-dev)")
  return()
endif()

haar_add_program(haarcam
  capture.cpp
  command.cpp
  feed.cpp
  main.cpp
  overlay.cpp
  recorder.cpp
  tracker.cpp
  window.cpp)
target_link_libraries(haarcam_cli PRIVATE ${OpenCV_LIBS} PkgConfig::XCB)
