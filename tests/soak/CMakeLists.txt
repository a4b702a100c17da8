add_executable(soak soak.cpp)
target_link_libraries(soak PRIVATE haar_test_backends)
