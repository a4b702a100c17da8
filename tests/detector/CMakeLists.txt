find_package(OpenCV REQUIRED COMPONENTS core imgcodecs imgproc objdetect)
find_package(pugixml REQUIRED)

haar_add_test(detector_test CUDA
  SOURCES oracle.cpp parity_test.cpp trials.cpp
  LIBRARIES haar_test_backends ${OpenCV_LIBS} pugixml::pugixml)
