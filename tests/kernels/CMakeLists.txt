# Without OpenCV, so that they cross-compile.
haar_add_test(kernels_test SOURCES grey_test.cpp losses_test.cpp scan_test.cpp skip_rule_test.cpp draw_view_test.cpp forks_test.cpp LIBRARIES haar_test_backends haar_scalar haar_simd hwy::hwy)
