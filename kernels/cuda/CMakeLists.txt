add_library(haar_quick STATIC plan/quick.cpp plan/stage_code.cpp)
target_link_libraries(haar_quick PUBLIC haar_loader)

add_executable(embed_kernels plan/embed_kernels.cpp)
target_link_libraries(embed_kernels PRIVATE haar_quick)

set(stock ${HAARDETECT_STOCK_CASCADES}/haarcascades/haarcascade_frontalface)
set(names Face FrontalfaceDefault FrontalfaceAlt FrontalfaceAlt2)
set(files ${PROJECT_SOURCE_DIR}/cascade/face.xml.gz ${stock}_default.xml ${stock}_alt.xml ${stock}_alt2.xml)
set(cascades "")
foreach(name file IN ZIP_LISTS names files)
  list(APPEND cascades ${name} ${file})
endforeach()
foreach(header builtin_code.cuh builtin_nodes.hpp)
  add_custom_command(OUTPUT ${header} COMMAND embed_kernels ${header} ${cascades} DEPENDS embed_kernels ${files} VERBATIM)
endforeach()

add_subdirectory(blank)
set(ptx_75 $<TARGET_OBJECTS:haar_blank_75>)
set(ptx_80 $<TARGET_OBJECTS:haar_blank_80>)
add_custom_command(OUTPUT blank_kernels.hpp
  COMMAND embed_kernels blank_kernels.hpp kBlankKernel75 ${ptx_75} kBlankKernel80 ${ptx_80}
  DEPENDS embed_kernels haar_blank_75 haar_blank_80 ${ptx_75} ${ptx_80}
  VERBATIM)

add_library(haar_cuda STATIC blank_kernels.hpp builtin_code.cuh builtin_nodes.hpp
  plan/bank_order.cpp plan/compiled_kernels.cpp plan/packed_cascade.cpp plan/tile_layout.cpp
  draw_view.cu grey.cu publish.cu scan.cu)
target_include_directories(haar_cuda SYSTEM PUBLIC ${PROJECT_BINARY_DIR})
target_link_libraries(haar_cuda PUBLIC haar_cascade haar_quick CUDA::cudart_static)
