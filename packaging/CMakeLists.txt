include(CMakePackageConfigHelpers)

set(programs lds-validate)
if(LDS_BUILD_ANALYZER)
  list(APPEND programs lds-lint)
  file(REAL_PATH ${LDS_CLANG_RESOURCES}/include clang_headers)
  install(DIRECTORY ${clang_headers}/ DESTINATION ${LDS_PRIVATE_DIR}/clang/include)
endif()

add_custom_target(lds-installables)
add_dependencies(lds-installables ${programs} lds-bank-model)

# The shared libraries that not every system has go with the programs.
foreach(target IN LISTS programs ITEMS lds-bank-model)
  if(target STREQUAL lds-validate AND LDS_PORTABLE_VALIDATE)
    install(TARGETS ${target} EXPORT lds-lint DESTINATION bin)
    continue()
  endif()
  set_target_properties(${target} PROPERTIES INSTALL_RPATH $ORIGIN/../${LDS_PRIVATE_DIR})
  install(TARGETS ${target} EXPORT lds-lint RUNTIME_DEPENDENCY_SET needed
    RUNTIME DESTINATION bin LIBRARY DESTINATION lib INCLUDES DESTINATION include)
endforeach()
install(RUNTIME_DEPENDENCY_SET needed DESTINATION ${LDS_PRIVATE_DIR}
  PRE_EXCLUDE_REGEXES ^ld-linux "^lib(c|m|dl|rt|pthread)\\.so"
  POST_EXCLUDE_REGEXES "^(/usr)?/lib[^ ]*/lib(stdc\\+\\+|gcc_s|z|zstd)\\.so")

install(DIRECTORY ../model/library/include/ DESTINATION include)
write_basic_package_version_file(lds-lint-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT lds-lint NAMESPACE lds-lint:: FILE lds-lint-targets.cmake DESTINATION lib/cmake/lds-lint)
install(FILES lds-lint-config.cmake ${CMAKE_CURRENT_BINARY_DIR}/lds-lint-config-version.cmake
  DESTINATION lib/cmake/lds-lint)

install(FILES ../README.md ../LICENSE DESTINATION share/doc/lds-lint)
install(DIRECTORY ../docs ../examples DESTINATION share/doc/lds-lint)
foreach(package libclang-22-dev libfmt-dev libyaml-cpp-dev nlohmann-json3-dev)
  if(EXISTS /usr/share/doc/${package}/copyright)
    file(REAL_PATH /usr/share/doc/${package}/copyright terms)
    install(FILES ${terms} DESTINATION share/doc/lds-lint/licences RENAME ${package})
  endif()
endforeach()

install(FILES completion.zsh DESTINATION share/zsh/site-functions RENAME _lds-lint)
find_program(LDS_HELP2MAN help2man)
foreach(program IN LISTS programs)
  install(FILES completion.bash DESTINATION share/bash-completion/completions RENAME ${program})
  if(NOT LDS_HELP2MAN)
    message(WARNING "${program} gets no man page, for want of help2man")
    continue()
  endif()
  set(additions ${CMAKE_CURRENT_SOURCE_DIR}/${program}.h2m)
  add_custom_command(OUTPUT ${program}.1 DEPENDS ${program} ${additions} VERBATIM
    COMMAND ${LDS_HELP2MAN} --no-info --include ${additions} --output ${program}.1 $<TARGET_FILE:${program}>)
  add_custom_target(${program}-man ALL DEPENDS ${program}.1)
  add_dependencies(lds-installables ${program}-man)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${program}.1 DESTINATION share/man/man1)
endforeach()

set(CPACK_GENERATOR TGZ)
find_program(LDS_SHLIBDEPS dpkg-shlibdeps)
if(LDS_SHLIBDEPS)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_PACKAGE_FILE_NAME lds-lint-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_PACKAGE_CONTACT "The lds-lint authors" CACHE STRING "Who maintains the .deb")
set(CPACK_PACKAGE_DESCRIPTION "It gives the cycles that a profiler would count, the line, the reason and the edit.")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS g++)  # For the standard headers that users' files include.
include(CPack)
