file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
add_library(lds_validate STATIC ${sources})
lds_embed(lds_validate kernel_sources ../kernels)
target_link_libraries(lds_validate PUBLIC lds_portable_model)
target_compile_options(lds_validate PRIVATE $<$<CONFIG:Release>:-O1>)  # It waits for the profiler, and builds faster so.
set_source_files_properties(drive/run_folder.cpp tool/commands.cpp PROPERTIES
  COMPILE_DEFINITIONS LDS_VERSION="${PROJECT_VERSION}")

add_executable(lds-validate main.cpp)
target_link_libraries(lds-validate PRIVATE lds_validate)
if(LDS_PORTABLE_VALIDATE)
  target_link_options(lds-validate PRIVATE -static)
endif()
