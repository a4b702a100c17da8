# Installs the terms of haardetect and of all that is compiled into it.

# Each stock file opens with its authors and licence, which must travel with the built-in tables.
file(READ cascade/face.notice.txt notices)
string(APPEND notices "\nThe other built-in cascades come from OpenCV (https://opencv.org). Their notices follow.\n")
foreach(name file IN ZIP_LISTS stock_names stock_files)
  file(READ ${file} start LIMIT 16384)
  string(FIND "${start}" "<opencv_storage>" notice_length)
  string(SUBSTRING "${start}" 0 ${notice_length} notice)
  string(REGEX REPLACE "<\\?xml[^>]*>|<!--|-->" "" notice "${notice}")
  string(STRIP "${notice}" notice)
  if(notice STREQUAL "")
    set(notice "The file has no notice of its own; OpenCV's licence applies.")
  endif()
  string(APPEND notices "\n======== ${name} ========\n\n${notice}\n")
endforeach()
file(WRITE ${PROJECT_BINARY_DIR}/CASCADE-NOTICES.txt "${notices}")

if(NOT SKBUILD)
  install(FILES LICENSE NOTICE ${PROJECT_BINARY_DIR}/CASCADE-NOTICES.txt ${fetched_licenses}
    DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/haardetect)
  return()
endif()

# A wheel has LICENSE and NOTICE from pyproject.toml.
set(in_wheel DESTINATION ${SKBUILD_METADATA_DIR}/licenses COMPONENT python)
install(FILES ${PROJECT_BINARY_DIR}/CASCADE-NOTICES.txt ${fetched_licenses} ${in_wheel})

cmake_path(GET nanobind_DIR PARENT_PATH nanobind)
file(GLOB license ${nanobind}-*.dist-info/licenses/LICENSE)
install(FILES ${license} RENAME nanobind.txt ${in_wheel})
file(READ ${nanobind}/ext/robin_map/include/tsl/robin_map.h header)
string(FIND "${header}" "#ifndef" notice_length)
string(SUBSTRING "${header}" 0 ${notice_length} notice)
file(WRITE ${PROJECT_BINARY_DIR}/licenses/robin-map.txt "${notice}")
install(FILES ${PROJECT_BINARY_DIR}/licenses/robin-map.txt ${in_wheel})

if(HAARDETECT_HAS_CUDA)
  # NVIDIA's installer and its Python packages keep the terms in different places.
  file(REAL_PATH ${CMAKE_CUDA_COMPILER} nvcc)
  cmake_path(SET toolkit NORMALIZE ${nvcc}/../..)
  file(GLOB licenses ${toolkit}/EULA.txt ${toolkit}/dist-info/*cuda_runtime*/licenses/*
    ${toolkit}/dist-info/*cuda_cccl*/licenses/*)
  if(NOT licenses)
    message(WARNING "The wheel holds the CUDA runtime without NVIDIA's terms, which are not in ${toolkit}")
  endif()
  foreach(license IN LISTS licenses)
    string(REGEX MATCH "cuda_runtime|cuda_cccl|EULA" part ${license})
    install(FILES ${license} RENAME nvidia-${part}.txt ${in_wheel})
  endforeach()
endif()
