add_library(haar_scalar STATIC scalar/reference.cpp)
target_link_libraries(haar_scalar PUBLIC haar_cascade)

find_package(hwy REQUIRED)

add_library(haar_simd STATIC simd/features.cpp simd/grey.cpp simd/losses.cpp simd/plan.cpp simd/scan.cpp
  simd/warp.cpp)
target_link_libraries(haar_simd PUBLIC haar_cascade PRIVATE hwy::hwy)
target_compile_options(haar_simd PRIVATE -fno-strict-aliasing) # See simd/targets.hpp.
if(HAARDETECT_HAS_CUDA)
  add_subdirectory(cuda)
endif()
