# haartrain scores its held-out photos with this too.
add_library(haar_scoring STATIC curve.cpp matching.cpp score.cpp sheet.cpp)
target_link_libraries(haar_scoring PUBLIC haar_labels)

haar_add_program(haarscore command.cpp main.cpp plot.cpp report.cpp)
target_link_libraries(haarscore_cli PRIVATE haar_scoring nlohmann_json::nlohmann_json)
