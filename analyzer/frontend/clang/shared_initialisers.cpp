#include <clang/AST/Attr.h>
#include <clang/AST/Decl.h>

// Clang refuses a __shared__ variable whose type has an initialiser, such as cuda::barrier. nvcc only warns, and like
// Clang's code generator it leaves the variable uninitialised. No option turns the check off, so the linker puts this
// function in front of it: see CMakeLists.txt.

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" void __real__ZN5clang8SemaCUDA23checkAllowedInitializerEPNS_7VarDeclE(void* sema, clang::VarDecl* variable);

extern "C" void __wrap__ZN5clang8SemaCUDA23checkAllowedInitializerEPNS_7VarDeclE(void* sema, clang::VarDecl* variable) {
  if (!variable->hasAttr<clang::CUDASharedAttr>())
    __real__ZN5clang8SemaCUDA23checkAllowedInitializerEPNS_7VarDeclE(sema, variable);
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
