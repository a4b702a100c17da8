add_library(haar_cuda STATIC bank_order.cpp packed_cascade.cpp tile_layout.cpp draw_view.cu grey.cu publish.cu scan.cu)
target_link_libraries(haar_cuda PUBLIC haar_cascade CUDA::cudart_static)
