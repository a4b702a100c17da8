find_package(TBB REQUIRED)

add_subdirectory(formats)

# Finding and opening labelled photos.
add_library(haar_labels STATIC data.cpp entry.cpp files.cpp folder.cpp label_files.cpp pixels.cpp yolo_folder.cpp)
target_link_libraries(haar_labels PUBLIC haar_label_formats haar_images PRIVATE TBB::tbb)
