add_library(haar_scalar STATIC scalar/reference.cpp)
target_link_libraries(haar_scalar PUBLIC haar_cascade)
