find_package(GTest REQUIRED)

# haar_add_test(NAME [CUDA] SOURCES file... [LIBRARIES target...]) builds a GoogleTest program for CTest.
# With CUDA, its tests with `Cuda` in their name form the test NAME_cuda, which is skipped without a GPU.
function(haar_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "CUDA" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE haar_test_support GTest::gtest_main ${arg_LIBRARIES})
  if(arg_CUDA)
    add_test(NAME ${name} COMMAND ${name} --gtest_brief=1 --gtest_filter=-*Cuda*)
    add_test(NAME ${name}_cuda COMMAND ${name} --gtest_brief=1 --gtest_filter=*Cuda*)
    set_tests_properties(${name}_cuda PROPERTIES SKIP_REGULAR_EXPRESSION "PASSED  . 0 tests")
  else()
    add_test(NAME ${name} COMMAND ${name} --gtest_brief=1)
  endif()
endfunction()

add_subdirectory(support)
add_subdirectory(cascade)
add_subdirectory(detector)
add_subdirectory(c)
if(HAARDETECT_PYTHON)
  add_subdirectory(python)
endif()
