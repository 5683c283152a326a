add_executable(lds-benchmark edited_copy.cpp main.cpp race.cpp source_list.cpp sources.cpp table.cpp)
target_link_libraries(lds-benchmark PRIVATE lds_support fmt::fmt-header-only nlohmann_json::nlohmann_json)
target_compile_definitions(lds-benchmark PRIVATE LDS_SOURCE_DIR="${PROJECT_SOURCE_DIR}" LDS_LINT="$<TARGET_FILE:lds-lint>")
target_compile_options(lds-benchmark PRIVATE -O0)  # It only waits.
set_target_properties(lds-benchmark PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_dependencies(lds-benchmark lds-lint)
