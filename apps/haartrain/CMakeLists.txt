haar_add_program(haartrain
  cascade_file.cpp
  closing.cpp
  command.cpp
  cutouts.cpp
  main.cpp
  old_flags.cpp
  training_photos.cpp)
target_link_libraries(haartrain_cli PRIVATE haar_scoring pugixml::pugixml)
