#include "tests/support/ir_kernel.h"

#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/SourceMgr.h>

#include "model/hardware/catalog.h"
#include "tests/support/files.h"

namespace lds::test {

IrKernel::IrKernel(const std::string& name, const std::string& architecture, unsigned level)
    : target_(find_architecture(architecture)), kernel_{.name = "k", .symbol = "k"} {
  llvm::SMDiagnostic error;
  module_ = llvm::parseIRFile(project_path("tests/data/ir/" + name).string(), error, context_);
  if (!module_)
    throw std::runtime_error(name + ":" + std::to_string(error.getLineNo()) + ": " + error.getMessage().str());
  for (const llvm::Argument& argument : module_->getFunction("k")->args()) {
    kernel_.parameters.push_back(
        {.name = argument.getName().str(),
         .argument = argument.getArgNo(),
         .bytes = static_cast<unsigned>(module_->getDataLayout().getTypeStoreSize(argument.getType())),
         .type = argument.getType()->isPointerTy() ? Parameter::Type::pointer : Parameter::Type::signed_integer});
  }
  lowered_.emplace(*module_, std::span(&kernel_.symbol, 1), target_, Optimisation{level});
  lowered_->verify();
}

EvaluationRequest IrKernel::request(std::int64_t threads, std::optional<std::int64_t> blocks) const {
  return {.parameters = kernel_.parameters,
          .launch = {.grid = {blocks, 1, 1}},
          .block = {threads, 1, 1},
          .wave_size = target_.wave_size};
}

SourceAccess IrKernel::access_at(const Kernel& /*kernel*/, const AccessSite& site) const {
  return {.location = site.frames.empty() ? Location() : site.frames.front().location,
          .array = site.array_name,
          .array_id = site.array};
}

}  // namespace lds::test
