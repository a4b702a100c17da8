haar_add_test(trainer_test CUDA SOURCES badges.cpp parts_test.cpp train_test.cpp
  LIBRARIES haar_trainer haar_test_backends GTest::gmock hwy::hwy)
