find_package(OpenCV REQUIRED COMPONENTS core imgproc)
haar_add_test(search_test CUDA SOURCES search_test.cpp LIBRARIES haar_test_backends GTest::gmock ${OpenCV_LIBS})
