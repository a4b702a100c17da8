if(NOT TARGET haarcam_cli)
  return()
endif()

foreach(fake IN ITEMS fake_camera fake_gtk)
  add_library(${fake} MODULE ${fake}.cpp)
  target_link_libraries(${fake} PRIVATE haar_settings ${CMAKE_DL_LIBS})
endforeach()

add_program_test(haarcam_test test_results.py test_files.py test_recording.py)
add_program_test(haarcam_live_test test_camera.py test_streams.py)
add_program_test(haarcam_window_test test_window.py)
add_program_test(haarcam_test_cuda test_nvdec.py)
set_tests_properties(haarcam_test_cuda PROPERTIES SKIP_REGULAR_EXPRESSION "\n[0-9]+ skipped in ")
