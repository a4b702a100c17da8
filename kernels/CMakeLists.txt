add_library(haar_scalar STATIC scalar/reference.cpp)
target_link_libraries(haar_scalar PUBLIC haar_cascade)

add_library(haar_simd STATIC simd/draw_view.cpp simd/grey.cpp simd/scan.cpp
  simd/plan/edges.cpp simd/plan/features.cpp simd/plan/forks.cpp simd/plan/losses.cpp simd/plan/plan.cpp)
target_link_libraries(haar_simd PUBLIC haar_cascade PRIVATE hwy::hwy)
if(NOT MSVC)  # Which has no strict aliasing.
  target_compile_options(haar_simd PRIVATE -fno-strict-aliasing) # See simd/targets.hpp.
endif()
if(HAARDETECT_SANITIZE AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  # Instrumenting the emulated vectors, or the scope of every inlined one, takes minutes.
  target_compile_options(haar_simd PRIVATE -march=haswell -maes -fno-sanitize-address-use-after-scope)
endif()
if(HAARDETECT_HAS_CUDA)
  add_subdirectory(cuda)
endif()
