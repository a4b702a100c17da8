if(TARGET haarcam_cli)
  add_program_test(haarcam_test ../apps/test_video.py ../apps/test_window.py)
endif()
