add_library(haar_train_kernels STATIC simd.cpp)
target_link_libraries(haar_train_kernels PUBLIC haar_simd PRIVATE hwy::hwy)
# The same settings as the detector's vector kernels.
target_compile_options(haar_train_kernels PRIVATE
  "$<$<COMPILE_LANGUAGE:CXX>:$<TARGET_PROPERTY:haar_simd,COMPILE_OPTIONS>>")
if(HAARDETECT_HAS_CUDA)
  target_sources(haar_train_kernels PRIVATE cuda.cu)
  target_link_libraries(haar_train_kernels PUBLIC haar_cuda)
endif()
