if(CMAKE_CROSSCOMPILING OR HAARDETECT_SANITIZE)
  return()
endif()

set(CMAKE_UNITY_BUILD OFF)  # Each is one file, and lint has its own settings here.
find_package(benchmark REQUIRED)
find_package(OpenCV REQUIRED COMPONENTS core imgcodecs imgproc objdetect)

add_library(haar_workload STATIC workload.cpp)
target_link_libraries(haar_workload PUBLIC haar_settings haardetect ${OpenCV_LIBS})
target_compile_definitions(haar_workload INTERFACE HAARDETECT_STOCK_CASCADES="${HAARDETECT_STOCK_CASCADES}")

add_executable(versus_opencv versus_opencv.cpp)
target_link_libraries(versus_opencv PRIVATE haar_workload benchmark::benchmark hwy::hwy)

add_executable(grouping grouping.cpp)
target_link_libraries(grouping PRIVATE haar_core haar_test_support benchmark::benchmark)

if(HAARDETECT_HAS_CUDA)
  add_executable(gpu_interfaces gpu_interfaces.cpp)
  target_link_libraries(gpu_interfaces PRIVATE haar_workload benchmark::benchmark CUDA::cudart_static)
endif()
