haar_add_program(haardetect
  classes.cpp
  coco_labels.cpp
  command.cpp
  in_order.cpp
  inputs.cpp
  journal.cpp
  label_ledger.cpp
  main.cpp
  output_folder.cpp
  picture_writer.cpp
  progress.cpp
  reserved_files.cpp
  resume.cpp
  yolo_labels.cpp)
target_link_libraries(haardetect_cli PRIVATE
  haar_images haar_label_files nlohmann_json::nlohmann_json PkgConfig::GLIB TBB::tbb)
