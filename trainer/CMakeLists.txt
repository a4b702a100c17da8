# Training cascades.
target_include_directories(haardetect PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
install(DIRECTORY include/haardetect TYPE INCLUDE)
