haar_add_test(tracker_test SOURCES tracker_test.cpp LIBRARIES haardetect GTest::gmock)
