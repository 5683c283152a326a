#include "analyzer/lowering/amd/register_use.h"

#include <llvm/BinaryFormat/MsgPackDocument.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/DiagnosticHandler.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/MC/MCAsmInfo.h>
#include <llvm/Support/TargetSelect.h>

#include "analyzer/lowering/amd/amd_backend.h"

namespace lds {
namespace {

/// Without it, an error in the back end would end the process.
class ErrorFlag : public llvm::DiagnosticHandler {
 public:
  bool handleDiagnostics(const llvm::DiagnosticInfo& /*info*/) override { return true; }
};

}  // namespace

RegisterUses read_amd_register_uses(llvm::StringRef assembly) {
  llvm::msgpack::Document metadata;
  RegisterUses uses;
  const llvm::StringRef yaml = assembly.split(".amdgpu_metadata").second.split("\t.end_amdgpu_metadata").first;
  if (yaml.empty() || !metadata.fromYAML(yaml) || !metadata.getRoot().isMap()) return uses;
  for (llvm::msgpack::DocNode& node : metadata.getRoot().getMap()["amdhsa.kernels"].getArray(/*Convert=*/true)) {
    llvm::msgpack::MapDocNode& kernel = node.getMap(/*Convert=*/true);
    const auto number = [&](llvm::StringRef key) -> unsigned {
      return !kernel[key].isEmpty() && kernel[key].getKind() == llvm::msgpack::Type::UInt ? kernel[key].getUInt() : 0;
    };
    if (!kernel[".name"].isEmpty() && kernel[".name"].isString())
      uses[kernel[".name"].getString().str()] = {number(".vgpr_count"), number(".private_segment_fixed_size")};
  }
  return uses;
}

RegisterUses allocate_amd_registers(llvm::Module& module, llvm::TargetMachine& machine) {
  LLVMInitializeAMDGPUAsmPrinter();
  llvm::StripDebugInfo(module);
  for (llvm::Function& function : module) hide_library_math(function);
  // Inline assembly is then copied to the listing, and not parsed. LLVM has no other way to ask for that.
  auto& syntax = const_cast<llvm::MCAsmInfo&>(*machine.getMCAsmInfo());
  syntax.setUseIntegratedAssembler(false);
  syntax.setParseInlineAsmUsingAsmParser(false);

  llvm::SmallString<0> assembly;
  llvm::raw_svector_ostream stream(assembly);
  llvm::LLVMContext& context = module.getContext();
  std::unique_ptr<llvm::DiagnosticHandler> usual = context.getDiagnosticHandler();
  context.setDiagnosticHandler(std::make_unique<ErrorFlag>());
  {
    llvm::legacy::PassManager passes;
    if (!machine.addPassesToEmitFile(passes, stream, nullptr, llvm::CodeGenFileType::AssemblyFile)) passes.run(module);
  }
  const bool has_failed = context.getDiagHandlerPtr()->HasErrors;
  context.setDiagnosticHandler(std::move(usual));
  return has_failed ? RegisterUses() : read_amd_register_uses(assembly);
}

}  // namespace lds
