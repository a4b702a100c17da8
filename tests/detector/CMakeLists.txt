if(HAARDETECT_SANITIZE STREQUAL "thread")
  haar_add_test(race_test SOURCES concurrency_test.cpp plain_threads.cpp LIBRARIES haar_core GTest::gmock)
  return()
endif()

find_package(OpenCV REQUIRED COMPONENTS core imgcodecs imgproc objdetect)
haar_add_test(detector_test CUDA
  SOURCES arguments_test.cpp concurrency_test.cpp layout_test.cpp opencv_test.cpp oracle.cpp parity_test.cpp
          trials.cpp
  LIBRARIES haar_test_backends GTest::gmock ${OpenCV_LIBS} pugixml::pugixml)

# install_test builds this program. The target gives the linter its flags.
add_library(drop_in OBJECT EXCLUDE_FROM_ALL ../install/project/drop_in.cpp)
target_link_libraries(drop_in PRIVATE haardetect ${OpenCV_LIBS})

# It replaces the CUDA backend.
haar_add_test(fake_gpu_test SOURCES fallback_test.cpp process_test.cpp LIBRARIES haar_core GTest::gmock TBB::tbb)

# It replaces the allocator, as a sanitizer does.
if(NOT HAARDETECT_SANITIZE)
  haar_add_test(memory_fault_test SOURCES memory_fault_test.cpp LIBRARIES haar_core pugixml::pugixml)
endif()
