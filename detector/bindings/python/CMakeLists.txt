# Assembles the package in python/haardetect of the build folder, where tests import it. A wheel is a copy.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

set(HAARDETECT_TEST_PYTHON ${Python_EXECUTABLE} PARENT_SCOPE)
set(package ${PROJECT_BINARY_DIR}/python/haardetect)

nanobind_add_module(haar_python STABLE_ABI NB_SUPPRESS_WARNINGS arrays.cpp module.cpp tracker.cpp
  ${PROJECT_SOURCE_DIR}/trainer/python/training.cpp)
target_link_libraries(haar_python PRIVATE haar_core haar_trainer)
# Another extension may hold another CUDA runtime or pugixml: neither may bind to the other's.
target_link_options(haar_python PRIVATE "$<$<PLATFORM_ID:Linux>:LINKER:--exclude-libs,ALL>")
# Python does not search the PATH for MinGW's runtime.
target_link_options(haar_python PRIVATE $<$<BOOL:${MINGW}>:-static>)
# The expression keeps Visual Studio from adding a folder for the configuration.
set_target_properties(haar_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY $<1:${package}>)
nanobind_add_stub(haar_python_stub MODULE _core OUTPUT ${package}/_core.pyi PYTHON_PATH ${package} DEPENDS haar_python)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/haardetect
  haardetect/*.py haardetect/py.typed)
foreach(source IN LISTS sources)
  configure_file(haardetect/${source} ${package}/${source} COPYONLY)
endforeach()

file(GLOB stock_files ${HAARDETECT_STOCK_CASCADES}/haarcascades/*.xml
                      ${HAARDETECT_STOCK_CASCADES}/lbpcascades/*.xml)
foreach(file IN LISTS stock_files)
  cmake_path(GET file FILENAME name)
  # OpenCV respelled one file's name, and programs use either.
  foreach(spelling licence license)
    string(REGEX REPLACE "licen[cs]e" ${spelling} name ${name})
    configure_file(${file} ${package}/data/${name} COPYONLY)
  endforeach()
endforeach()

if(SKBUILD)
  install(DIRECTORY ${package} DESTINATION . COMPONENT python PATTERN __pycache__ EXCLUDE)
endif()
