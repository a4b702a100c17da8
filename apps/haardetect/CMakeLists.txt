find_package(TBB REQUIRED)

haar_add_program(haardetect command.cpp in_order.cpp inputs.cpp main.cpp output_folder.cpp
  picture_writer.cpp progress.cpp reserved_files.cpp)
target_link_libraries(haardetect_cli PRIVATE haar_images TBB::tbb)
