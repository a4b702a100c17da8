add_library(haar_quick STATIC plan/quick.cpp)
target_link_libraries(haar_quick PUBLIC haar_loader)

add_executable(embed_stages plan/embed_stages.cpp)
target_link_libraries(embed_stages PRIVATE haar_quick)

set(stock ${HAARDETECT_STOCK_CASCADES}/haarcascades/haarcascade)
set(face ${PROJECT_SOURCE_DIR}/cascade/face.xml.gz)
add_custom_command(OUTPUT compiled_cascades.hpp
  COMMAND embed_stages compiled_cascades.hpp
    Face ${face}
    FrontalfaceDefault ${stock}_frontalface_default.xml
    FrontalfaceAlt ${stock}_frontalface_alt.xml
    FrontalfaceAlt2 ${stock}_frontalface_alt2.xml
  DEPENDS embed_stages ${face}
    ${stock}_frontalface_default.xml ${stock}_frontalface_alt.xml ${stock}_frontalface_alt2.xml
  VERBATIM)

add_library(haar_cuda STATIC compiled_cascades.hpp
  plan/bank_order.cpp plan/packed_cascade.cpp plan/tile_layout.cpp draw_view.cu grey.cu publish.cu scan.cu)
target_include_directories(haar_cuda SYSTEM PUBLIC ${PROJECT_BINARY_DIR})
target_link_libraries(haar_cuda PUBLIC haar_cascade haar_quick CUDA::cudart_static)
