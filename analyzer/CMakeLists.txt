find_package(LLVM 22.1 REQUIRED CONFIG)
find_package(Clang REQUIRED CONFIG HINTS ${LLVM_DIR}/../clang)

# Linked statically, the program starts in a quarter of the time. Clang's imported targets would pull in the shared
# LLVM, so its archives are named as files.
set(clang_archives CodeGen Frontend Driver Options Parse Serialization Sema APINotes Edit AnalysisLifetimeSafety
  Analysis ASTMatchers AST Support Lex Basic)
list(TRANSFORM clang_archives REPLACE ".+" "${LLVM_LIBRARY_DIR}/libclang\\0.a")
llvm_map_components_to_libnames(llvm_archives AMDGPUCodeGen AMDGPUDesc AMDGPUInfo NVPTXCodeGen NVPTXDesc NVPTXInfo
  Coverage FrontendDriver FrontendHLSL FrontendOpenMP IRReader Linker Object Option Passes SupportLSP WindowsDriver)

set(LDS_CLANG ${LLVM_TOOLS_BINARY_DIR}/clang++ PARENT_SCOPE)
set(clang_resources ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR})
set(LDS_CLANG_RESOURCES ${clang_resources} PARENT_SCOPE)

add_library(lds_llvm INTERFACE)
target_include_directories(lds_llvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS} ${CLANG_INCLUDE_DIRS})
target_link_libraries(lds_llvm INTERFACE ${clang_archives} ${llvm_archives})
target_link_options(lds_llvm INTERFACE LINKER:--gc-sections LINKER:--as-needed)

# tests/layers_test.cpp keeps the order of the folders, which linking could not.
find_package(yaml-cpp REQUIRED)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_library(lds_analyzer STATIC ${sources})
target_link_libraries(lds_analyzer PUBLIC lds_model lds_llvm
  PRIVATE $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp>)
lds_embed(lds_analyzer stand_in_files frontend/clang/stand_ins)
lds_embed(lds_analyzer page_files report/page)
lds_embed(lds_analyzer finding_pages ../docs/findings)
set_property(SOURCE frontend/clang/clang_command.cpp PROPERTY COMPILE_DEFINITIONS
  LDS_CLANG_RESOURCE_DIR="${clang_resources}" LDS_INSTALLED_RESOURCE_DIR="../${LDS_PRIVATE_DIR}/clang")
set_property(SOURCE cli/run.cpp PROPERTY COMPILE_DEFINITIONS LDS_VERSION="${PROJECT_VERSION}")

# An entry of the cache serves only the build that made it.
target_link_options(lds_analyzer INTERFACE LINKER:--build-id=sha1)

# These functions of Clang and LLVM are replaced at link time. The files that are named say why.
foreach(symbol
    _ZN5clang8SemaCUDA23checkAllowedInitializerEPNS_7VarDeclE  # frontend/clang/shared_initialisers.cpp
    _ZN5clang6Parser17ParseAsmStatementERb  # frontend/clang/asm_tokens.cpp
    # frontend/clang/asm_statements.cpp
    _ZN5clang4Sema15ActOnGCCAsmStmtENS_14SourceLocationEbbjjPPNS_14IdentifierInfoEN4llvm15MutableArrayRefIPNS_4ExprEEES9_S8_S9_jS1_
    # frontend/clang/dependent_templates.cpp
    _ZN5clang4Sema14isTemplateNameEPNS_5ScopeERNS_12CXXScopeSpecEbRKNS_13UnqualifiedIdENS_9OpaquePtrINS_8QualTypeEEEbRNS8_INS_12TemplateNameEEERbb
    _ZN4llvm10DILocation17getMergedLocationEPS0_S1_)  # lowering/optimise/merge_hook.cpp
  target_link_options(lds_analyzer INTERFACE LINKER:--wrap=${symbol} LINKER:--undefined=__wrap_${symbol})
endforeach()

add_executable(lds-lint cli/main.cpp)
target_link_libraries(lds-lint PRIVATE lds_analyzer)
# At a fixed address, it starts without relocating LLVM's tables, which takes a twentieth of a small file's time.
target_link_options(lds-lint PRIVATE -no-pie)
