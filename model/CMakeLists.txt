find_package(yaml-cpp REQUIRED)

function(lds_add_model target fmt yaml)
  file(GLOB sources CONFIGURE_DEPENDS hardware/*.cpp prediction/*.cpp layout/*.cpp ../support/yaml_fields.cpp)
  add_library(${target} STATIC ${sources})
  lds_embed(${target} architecture_files hardware/architectures)
  target_link_libraries(${target} PUBLIC lds_support ${fmt} nlohmann_json::nlohmann_json PRIVATE ${yaml})
endfunction()

# yaml-cpp's target gained its namespace in 0.8.
lds_add_model(lds_model fmt::fmt $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp>)
set_target_properties(lds_model PROPERTIES POSITION_INDEPENDENT_CODE ON)

# A copy that needs no shared library, so that lds-validate can be carried to a GPU host as one file.
find_library(LDS_STATIC_YAML_CPP libyaml-cpp.a HINTS ${yaml-cpp_DIR}/../.. NO_DEFAULT_PATH)
set(CMAKE_REQUIRED_LINK_OPTIONS -static)
include(CheckCXXSourceCompiles)
check_cxx_source_compiles("#include <iostream>\nint main() { std::cout << 1; }" LDS_LINKS_STATICALLY)
include(CMakeDependentOption)
cmake_dependent_option(LDS_PORTABLE_VALIDATE "Link lds-validate statically" ON
  "LDS_STATIC_YAML_CPP;LDS_LINKS_STATICALLY;NOT LDS_SANITIZE" OFF)
if(LDS_PORTABLE_VALIDATE)
  lds_add_model(lds_portable_model fmt::fmt-header-only ${LDS_STATIC_YAML_CPP})
  set_target_properties(lds_portable_model PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
else()
  add_library(lds_portable_model ALIAS lds_model)
endif()

add_subdirectory(library)
