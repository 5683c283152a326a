find_package(yaml-cpp REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)

add_library(lds_model STATIC
  architecture.cpp
  architecture_file.cpp
  bank_cost.cpp
  catalog.cpp
  instruction.cpp
  lane_mask.cpp
  launch_shape.cpp
  prediction.cpp
  prediction_json.cpp
  sectors.cpp)
lds_embed(lds_model architecture_files architectures)
target_include_directories(lds_model PUBLIC ${PROJECT_SOURCE_DIR})
# yaml-cpp's target gained its namespace in 0.8.
target_link_libraries(lds_model
  PUBLIC fmt::fmt
  PRIVATE nlohmann_json::nlohmann_json $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp>)
