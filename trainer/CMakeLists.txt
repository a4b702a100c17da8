# The trainer's code, with its private headers in reach: for the library, tests and the Python module.
add_library(haar_trainer STATIC
  booster.cpp
  cpu_workbench.cpp
  examples.cpp
  features.cpp
  mosaic.cpp
  negatives.cpp
  photos.cpp
  recipe.cpp
  samples.cpp
  stage_plan.cpp
  thresholds.cpp
  train.cpp
  training.cpp
  trees.cpp
  workbench.cpp)
target_include_directories(haar_trainer PUBLIC include)
target_link_libraries(haar_trainer PUBLIC haar_core haar_train_kernels)
if(HAARDETECT_HAS_CUDA)
  target_sources(haar_trainer PRIVATE cuda_workbench.cpp)
else()
  target_sources(haar_trainer PRIVATE no_cuda.cpp)
endif()

target_sources(haardetect PRIVATE $<TARGET_OBJECTS:haar_trainer>)
if(BUILD_SHARED_LIBS)
  target_link_libraries(haardetect PRIVATE haar_trainer)
endif()
target_include_directories(haardetect PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
install(DIRECTORY include/haardetect TYPE INCLUDE)
