# Tests of the build itself.
add_executable(verdicts verdicts.cpp)
target_link_libraries(verdicts PRIVATE haar_test_main haar_settings)
add_test(NAME exit_code_test COMMAND sh -c [["$0" --gtest_filter=*Skips; [ $? = 77 ] || exit 1; "$0"; [ $? = 1 ] ]]
  $<TARGET_FILE:verdicts>)

add_test(NAME subproject_test COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/as_subproject.sh)

if(HAARDETECT_HAS_CUDA)
  add_test(NAME nvcc_test COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/finds_nvcc.sh ${CMAKE_CUDA_COMPILER_VERSION})
endif()
