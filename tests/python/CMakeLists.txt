# add_pytest(NAME MARKERS) runs the tests that an expression of pytest markers selects.
function(add_pytest name markers)
  add_test(NAME ${name} COMMAND ${HAARDETECT_TEST_PYTHON} -m pytest -q -m ${markers}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/python;HAARDETECT_BUILD=${PROJECT_BINARY_DIR}")
endfunction()

add_pytest(python_test "not cuda and not wheel")
add_pytest(python_test_cuda "cuda")
add_pytest(python_wheel_test "wheel")
set_tests_properties(python_test_cuda python_wheel_test PROPERTIES SKIP_REGULAR_EXPRESSION "\n[0-9]+ skipped, ")
