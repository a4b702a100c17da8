haar_add_test(cascade_test SOURCES chain_test.cpp load_test.cpp refusal_test.cpp LIBRARIES haar_core GTest::gmock ZLIB::ZLIB)
