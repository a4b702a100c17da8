# haardetect needs none of these, so a machine without them still gets that.
find_package(OpenCV QUIET COMPONENTS core highgui imgproc)
pkg_check_modules(XCB QUIET IMPORTED_TARGET xcb)
pkg_check_modules(FFMPEG QUIET IMPORTED_TARGET libavcodec>=59 libavdevice libavformat libavutil libswscale)
if(NOT OpenCV_FOUND OR NOT XCB_FOUND OR NOT FFMPEG_FOUND)
  message(NOTICE "haarcam is left out: it needs FFmpeg 5 or later, OpenCV and xcb "
    "(libavdevice-dev, libopencv-dev, libxcb1-dev)")
  return()
endif()

haar_add_program(haarcam
  camera.cpp
  capture.cpp
  command.cpp
  decoder.cpp
  encoder.cpp
  feed.cpp
  follower.cpp
  input.cpp
  main.cpp
  overlay.cpp
  pixels.cpp
  recorder.cpp
  reports.cpp
  scaler.cpp
  source.cpp
  stills.cpp
  timeline.cpp
  viewer.cpp
  window.cpp)
target_link_libraries(haarcam_cli PRIVATE
  haar_images nlohmann_json::nlohmann_json ${OpenCV_LIBS} PkgConfig::FFMPEG PkgConfig::GLIB PkgConfig::XCB)

if(HAARDETECT_HAS_CUDA)
  target_sources(haarcam_cli PRIVATE nvdec.cpp)
  target_link_libraries(haarcam_cli PRIVATE CUDA::cudart_static)
else()
  target_sources(haarcam_cli PRIVATE no_nvdec.cpp)
endif()
