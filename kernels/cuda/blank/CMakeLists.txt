# PTX is made for one architecture, and is no use with debugging code, whatever flags the user has.
foreach(suffix "" _DEBUG _RELEASE _RELWITHDEBINFO _MINSIZEREL)
  string(REGEX REPLACE " (-gencode|--generate-code|-arch|--gpu-architecture|-code|--gpu-code)[ =][^ ]+" ""
    flags " ${CMAKE_CUDA_FLAGS${suffix}} ")
  string(REGEX REPLACE " (-G|--device-debug) " " " CMAKE_CUDA_FLAGS${suffix} "${flags}")
endforeach()

# Turing lacks the warp-wide sums of later chips.
foreach(capability 75 80)
  add_library(haar_blank_${capability} OBJECT kernel.cu)
  target_link_libraries(haar_blank_${capability} PRIVATE haar_settings)
  set_target_properties(haar_blank_${capability} PROPERTIES
    CUDA_PTX_COMPILATION ON CUDA_ARCHITECTURES ${capability}-virtual UNITY_BUILD OFF)
endforeach()
