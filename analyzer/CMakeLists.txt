find_package(LLVM 22.1 REQUIRED CONFIG)
find_package(Clang REQUIRED CONFIG HINTS ${LLVM_DIR}/../clang)

# Linked statically, the program starts in a quarter of the time. Clang's imported targets would pull in the shared
# LLVM, so its archives are named as files.
set(clang_archives CodeGen Frontend Driver Options Parse Serialization Sema APINotes Edit AnalysisLifetimeSafety
  Analysis ASTMatchers AST Support Lex Basic)
list(TRANSFORM clang_archives REPLACE ".+" "${LLVM_LIBRARY_DIR}/libclang\\0.a")
llvm_map_components_to_libnames(llvm_archives AMDGPUCodeGen AMDGPUDesc AMDGPUInfo NVPTXCodeGen NVPTXDesc NVPTXInfo
  Coverage FrontendDriver FrontendHLSL FrontendOpenMP IRReader Linker Object Option Passes WindowsDriver)

set(LDS_CLANG ${LLVM_TOOLS_BINARY_DIR}/clang++ PARENT_SCOPE)
set(clang_resources ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR})
set(LDS_CLANG_RESOURCES ${clang_resources} PARENT_SCOPE)

add_library(lds_llvm INTERFACE)
target_include_directories(lds_llvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS} ${CLANG_INCLUDE_DIRS})
target_link_libraries(lds_llvm INTERFACE ${clang_archives} ${llvm_archives})
target_link_options(lds_llvm INTERFACE LINKER:--gc-sections LINKER:--as-needed)

# lds_add_stage(<folder> <libraries>...): a stage may use only what it is linked to.
function(lds_add_stage folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_library(lds_${folder} STATIC ${sources})
  target_link_libraries(lds_${folder} PUBLIC lds_model ${ARGN})
endfunction()

find_package(yaml-cpp REQUIRED)
lds_add_stage(project lds_llvm $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp>)
lds_add_stage(cache lds_project)
# An entry serves only the build that made it.
target_link_options(lds_cache INTERFACE LINKER:--build-id=sha1)
lds_add_stage(frontend lds_cache)
# See frontend/shared_initialisers.cpp.
set(shared_check _ZN5clang8SemaCUDA23checkAllowedInitializerEPNS_7VarDeclE)
target_link_options(lds_frontend INTERFACE LINKER:--wrap=${shared_check} LINKER:--undefined=__wrap_${shared_check})
lds_embed(lds_frontend stand_in_files frontend/stand_ins)
set_property(SOURCE frontend/clang_command.cpp PROPERTY COMPILE_DEFINITIONS
  LDS_CLANG_RESOURCE_DIR="${clang_resources}" LDS_INSTALLED_RESOURCE_DIR="../${LDS_PRIVATE_DIR}/clang")
lds_add_stage(lowering lds_llvm)
lds_add_stage(evaluate lds_lowering)
lds_add_stage(advise lds_frontend lds_evaluate)
lds_add_stage(confirm lds_advise lds_validate_support)
lds_add_stage(fix lds_project)
lds_add_stage(policy lds_project nlohmann_json::nlohmann_json)
lds_add_stage(report nlohmann_json::nlohmann_json)
lds_embed(lds_report page_files report/page)
lds_embed(lds_report finding_pages ../docs/findings)
lds_add_stage(tool lds_confirm lds_fix lds_policy lds_report)
set_source_files_properties(tool/run.cpp PROPERTIES COMPILE_DEFINITIONS LDS_VERSION="${PROJECT_VERSION}")

add_executable(lds-lint main.cpp)
target_link_libraries(lds-lint PRIVATE lds_tool)
# At a fixed address, it starts without relocating LLVM's tables, which takes a twentieth of a small file's time.
target_link_options(lds-lint PRIVATE -no-pie)
