# lds_embed(<target> <function> <folder>) builds every file under <folder> into <target>,
# as `std::span<const lds::EmbeddedFile> lds::<function>()`.
function(lds_embed target function folder)
  cmake_path(SET root NORMALIZE ${CMAKE_CURRENT_SOURCE_DIR}/${folder})
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${target}_${function}.cpp)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${root}/*)
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DROOT=${root} -DFUNCTION=${function} -DOUTPUT=${output} -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    DEPENDS ${files} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    VERBATIM)
  target_sources(${target} PRIVATE ${output})
  set_source_files_properties(${output} PROPERTIES COMPILE_OPTIONS -Wno-overlength-strings SKIP_PRECOMPILE_HEADERS ON)
endfunction()

if(CMAKE_SCRIPT_MODE_FILE)
  file(GLOB_RECURSE names RELATIVE ${ROOT} ${ROOT}/*)
  set(entries "")
  foreach(name IN LISTS names)
    file(READ ${ROOT}/${name} text)
    string(APPEND entries "{\"${name}\", R\"embedded(${text})embedded\"},\n")
  endforeach()
  file(WRITE ${OUTPUT} "#include \"support/embedded_file.h\"
namespace lds {
std::span<const EmbeddedFile> ${FUNCTION}() {
static const EmbeddedFile files[] = {\n${entries}};
return files;
}
}\n")
endif()
