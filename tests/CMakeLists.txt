find_package(Catch2 2.13 REQUIRED)

set(test_cache ${CMAKE_CURRENT_BINARY_DIR}/cache)

add_library(lds_test_support STATIC support/main.cpp support/files.cpp support/browser.cpp)
target_link_libraries(lds_test_support PUBLIC Catch2::Catch2 lds_support)
target_include_directories(lds_test_support PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(lds_test_support PRIVATE LDS_SOURCE_DIR="${PROJECT_SOURCE_DIR}" LDS_TEST_CACHE="${test_cache}")
target_compile_definitions(lds_test_support PUBLIC CATCH_CONFIG_NO_COUNTER)
target_compile_options(lds_test_support PUBLIC -O1)  # Tests spend their time in the libraries.

function(lds_add_tests name)
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  add_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE lds_test_support)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  set(properties SKIP_REGULAR_EXPRESSION SKIPPED: ENVIRONMENT LDS_CACHE_DIR=${test_cache})
  catch_discover_tests(${name} TEST_SPEC "~[slow]~[.]" PROPERTIES ${properties})
  catch_discover_tests(${name} TEST_SPEC "[slow]" PROPERTIES ${properties} LABELS slow)
endfunction()

include(Catch)
lds_add_tests(model_tests model/*.cpp layers_test.cpp)
target_link_libraries(model_tests PRIVATE lds_model lds-bank-model)
lds_add_tests(validate_tests validate/*.cpp)
target_link_libraries(validate_tests PRIVATE lds_validate)
set_source_files_properties(validate/try_test.cpp validate/with_linter_test.cpp PROPERTIES
  COMPILE_DEFINITIONS LDS_LINT="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/lds-lint")

if(LDS_BUILD_ANALYZER)
  add_subdirectory(benchmark)
  add_subdirectory(oracle)
  add_dependencies(validate_tests lds-lint)
  add_library(lds_fuzz_targets STATIC fuzz/targets.cpp)
  target_link_libraries(lds_fuzz_targets PUBLIC lds_analyzer lds_validate)
  add_library(lds_fuzzer_entry OBJECT fuzz/fuzzer.cpp)
  target_link_libraries(lds_fuzzer_entry PUBLIC lds_fuzz_targets)
  if(LDS_SANITIZE)
    foreach(parser lds_analyzer lds_validate lds_support)
      target_compile_options(${parser} PRIVATE -fsanitize=fuzzer-no-link)
    endforeach()
    add_executable(lds-fuzzer)
    target_link_libraries(lds-fuzzer PRIVATE lds_fuzzer_entry)
    target_link_options(lds-fuzzer PRIVATE -fsanitize=fuzzer)
  endif()

  lds_add_tests(analyzer_tests support/snippet.cpp support/ir_kernel.cpp support/branch_generator.cpp support/style_generator.cpp support/layout_generator.cpp support/tile_generator.cpp
    project/*.cpp cache/*.cpp frontend/*.cpp lowering/*.cpp evaluate/*.cpp cost/*.cpp checks/*.cpp sass/*.cpp compiled/*.cpp confirm/*.cpp fix/*.cpp policy/*.cpp report/*.cpp
    worker/*.cpp driver/*.cpp cli/*.cpp fuzz/*_test.cpp)
  set_source_files_properties(confirm/compilers_test.cpp confirm/counts_test.cpp confirm/workspace_test.cpp fix/same_results_test.cpp
    PROPERTIES COMPILE_DEFINITIONS LDS_CLANG="${LDS_CLANG}")
  set_source_files_properties(compiled/cubin_file_test.cpp
    PROPERTIES COMPILE_DEFINITIONS LDS_LINT="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/lds-lint")
  add_dependencies(analyzer_tests lds-lint)
  target_link_libraries(analyzer_tests PRIVATE lds_fuzz_targets)

  lds_add_tests(program_tests lsp/*.cpp manual/*.cpp released/*.cpp)
  add_dependencies(program_tests lds-lint lds-validate)
  target_link_libraries(program_tests PRIVATE fmt::fmt-header-only)
  set_source_files_properties(lsp/editor.cpp lsp/server_test.cpp manual/manual_test.cpp released/released_test.cpp report/formats_test.cpp
    PROPERTIES COMPILE_DEFINITIONS LDS_BUILD_DIR="${PROJECT_BINARY_DIR}")

  file(GLOB scripts CONFIGURE_DEPENDS system/*_test.sh)
  foreach(script IN LISTS scripts)
    cmake_path(GET script STEM name)
    add_test(NAME ${name} COMMAND bash ${script} ${PROJECT_BINARY_DIR})
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 2400 LABELS slow
      ENVIRONMENT LDS_CACHE_DIR=${test_cache})
  endforeach()
endif()
