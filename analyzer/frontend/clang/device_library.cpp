#include "analyzer/frontend/clang/device_library.h"

#include <llvm/IRReader/IRReader.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/SourceMgr.h>

namespace lds {

void link_device_library(llvm::Module& module, const std::string& toolkit, llvm::vfs::FileSystem& files) {
  // Without the library, the calls stay operations that cannot be followed, and are reported as such.
  auto bitcode = files.getBufferForFile(toolkit + "/nvvm/libdevice/libdevice.10.bc");
  llvm::SMDiagnostic ignored;
  auto library = bitcode ? llvm::getLazyIRModule(std::move(*bitcode), ignored, module.getContext()) : nullptr;
  if (!library) return;
  library->setTargetTriple(module.getTargetTriple());
  library->setDataLayout(module.getDataLayout());
  llvm::Linker::linkModules(module, std::move(library), llvm::Linker::LinkOnlyNeeded);
}

}  // namespace lds
