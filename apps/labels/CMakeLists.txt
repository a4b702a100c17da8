add_subdirectory(formats)

# What writing labels needs too. It stays free of libvips.
add_library(haar_label_files STATIC files.cpp yolo_classes.cpp yolo_layout.cpp)
target_link_libraries(haar_label_files PUBLIC haar_label_formats haar_apps_common PRIVATE haar_images)

# Finding and opening labelled photos.
add_library(haar_labels STATIC collection.cpp data.cpp entry.cpp folder.cpp label_files.cpp pixels.cpp rivals.cpp yolo_folder.cpp)
target_link_libraries(haar_labels PUBLIC haar_label_files haar_images haar_vips PRIVATE TBB::tbb)
