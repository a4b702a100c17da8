# The system's Python, as that has the distribution's OpenCV to compare with.
set(HAARDETECT_SYSTEM_PYTHON /usr/bin/python3 CACHE FILEPATH "A Python with pytest, OpenCV 4 and Xlib")

if(HAARDETECT_SANITIZE)
  # A sanitizer cannot start under a memory limit.
  set(selection -k "not out_of_memory")
endif()

# add_program_test(NAME file...) runs the real programs from pytest.
function(add_program_test name)
  add_test(NAME ${name} COMMAND ${HAARDETECT_SYSTEM_PYTHON} -m pytest -q -p no:cacheprovider ${selection} ${ARGN}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT
    "HAARDETECT_BUILD=${PROJECT_BINARY_DIR};HAARDETECT_STOCK_CASCADES=${HAARDETECT_STOCK_CASCADES}")
endfunction()

add_program_test(haardetect_test test_search.py test_formats.py test_inputs.py test_pictures.py test_faults.py
  test_refusals.py test_replacing.py test_views.py test_default.py test_resume.py test_writing_labels.py test_recipes.py)
add_program_test(programs_test_cuda test_backends.py)
set_tests_properties(programs_test_cuda PROPERTIES SKIP_REGULAR_EXPRESSION "\n[0-9]+ skipped in ")
if(TARGET haarcam_cli)
  add_program_test(manuals_test test_manuals.py)
endif()
