# yaml_fields.cpp is built with the model, which decides how yaml-cpp is linked.
add_library(lds_support STATIC cuda_toolkit.cpp files.cpp process.cpp table.cpp text.cpp)
target_include_directories(lds_support PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(lds_support PRIVATE fmt::fmt-header-only)
set_target_properties(lds_support PROPERTIES POSITION_INDEPENDENT_CODE ON)
