cmake_minimum_required(VERSION 3.25)
project(lds-lint VERSION 0.1.0 DESCRIPTION "Predicts the shared-memory bank conflicts of HIP and CUDA kernels"
  LANGUAGES C CXX)

option(LDS_BUILD_ANALYZER "Build lds-lint, which needs LLVM and Clang 22" ON)
option(LDS_BUILD_TESTS "Build the tests" ON)
option(LDS_WARNINGS_AS_ERRORS "Treat compiler warnings as errors" OFF)
option(LDS_SANITIZE "Build with AddressSanitizer and UBSan, and build the fuzzer" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${LDS_WARNINGS_AS_ERRORS})
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)
if(LDS_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -gline-tables-only -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
endif()
include(cmake/Embed.cmake)

# An installation finds its parts from where its programs are, so the layout below the prefix is fixed.
set(LDS_PRIVATE_DIR lib/lds-lint)

find_package(fmt REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)

add_subdirectory(support)
add_subdirectory(model)
add_subdirectory(validate)
if(LDS_BUILD_ANALYZER)
  add_subdirectory(analyzer)
endif()
add_subdirectory(packaging)
if(LDS_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
