find_package(OpenCV REQUIRED COMPONENTS core)
haar_add_test(cuda_test CUDA
  SOURCES device_frames_test.cpp faults_test.cpp planning_test.cpp
  LIBRARIES haar_core haar_cuda GTest::gmock ${OpenCV_LIBS})
target_compile_definitions(cuda_test PRIVATE HAARDETECT_PTXAS="${CUDAToolkit_BIN_DIR}/ptxas")
# faults_test.cpp stands between the library and these runtime calls.
foreach(call cudaDriverGetVersion cudaGetDevice cudaGetDeviceCount cudaHostAlloc cudaLaunchKernelExC cudaMalloc
             cudaPointerGetAttributes)
  target_link_options(cuda_test PRIVATE LINKER:--wrap=${call})
endforeach()
