haar_add_test(c_api_test SOURCES api_test.cpp LIBRARIES haardetect)
