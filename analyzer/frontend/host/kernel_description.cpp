#include "analyzer/frontend/host/kernel_description.h"

#include <clang/AST/Attr.h>
#include <clang/AST/RecordLayout.h>
#include <fmt/format.h>

#include <bit>

#include "analyzer/frontend/clang/source_locations.h"

namespace lds {
namespace {

constexpr std::uint64_t kLongestParameterArray = 16;

void flatten(const clang::ASTContext& context, clang::QualType type, Parameter parameter, std::vector<Parameter>& out) {
  const auto descend = [&](clang::QualType part, const std::string& suffix, std::uint64_t offset) {
    flatten(context, part,
            {parameter.name + suffix, parameter.argument, parameter.offset + static_cast<unsigned>(offset)}, out);
  };
  if (const clang::CXXRecordDecl* record = type->getAsCXXRecordDecl()) {
    if (record->isUnion()) return;
    for (const clang::FieldDecl* field : record->fields()) {
      if (!field->isBitField())
        descend(field->getType(), "." + field->getNameAsString(), context.getFieldOffset(field) / 8);
    }
  } else if (const clang::ConstantArrayType* array = context.getAsConstantArrayType(type)) {
    const std::uint64_t stride = context.getTypeSize(array->getElementType()) / 8;
    for (std::uint64_t i = 0; i < std::min(array->getZExtSize(), kLongestParameterArray); ++i) {
      descend(array->getElementType(), fmt::format("[{}]", i), i * stride);
    }
  } else if (type->isScalarType() && context.getTypeSize(type) <= 64) {
    parameter.bytes = context.getTypeSize(type) / 8;
    if (type->isPointerType()) parameter.type = Parameter::Type::pointer;
    if (type->isFloatingType()) parameter.type = Parameter::Type::floating;
    if (type->isUnsignedIntegerOrEnumerationType()) parameter.type = Parameter::Type::unsigned_integer;
    out.push_back(std::move(parameter));
  }
}

std::optional<std::int64_t> max_threads_of(const clang::FunctionDecl& function) {
  const clang::Expr* bound = nullptr;
  if (const auto* cuda = function.getAttr<clang::CUDALaunchBoundsAttr>()) bound = cuda->getMaxThreads();
  if (const auto* amd = function.getAttr<clang::AMDGPUFlatWorkGroupSizeAttr>()) bound = amd->getMax();
  if (bound == nullptr) return std::nullopt;
  const std::int64_t threads = bound->EvaluateKnownConstInt(function.getASTContext()).getExtValue();
  return threads > 0 ? std::optional(threads) : std::nullopt;
}

PartialDim3 axes_of(const HostValue& dim3) {
  return {dim3.get<std::int64_t>(0), dim3.get<std::int64_t>(4), dim3.get<std::int64_t>(8)};
}

Launch describe_launch(const Location& place, const HostLaunch& host, const std::vector<Parameter>& parameters) {
  Launch launch{.location = place, .grid = axes_of(host.grid), .block = axes_of(host.block)};
  for (const auto& [index, parameter] : llvm::enumerate(parameters)) {
    if (parameter.argument >= host.arguments.size()) break;
    const HostValue& argument = host.arguments[parameter.argument];
    if (const auto whole = argument.get<std::int64_t>(parameter.offset)) launch.values[index] = *whole;
    if (const auto moved = argument.get<Displaced>(parameter.offset)) launch.displacements[index] = moved->bytes;
    if (const auto real = argument.get<double>(parameter.offset); real && parameter.bytes >= 4) {
      launch.values[index] = parameter.bytes == 8 ? std::bit_cast<std::int64_t>(*real)
                                                  : std::bit_cast<std::int32_t>(static_cast<float>(*real));
    }
  }
  return launch;
}

}  // namespace

Kernel describe_kernel(const clang::FunctionDecl& function, const std::vector<HostLaunch>& launches,
                       std::span<const ExternalCall> incoming) {
  const clang::ASTContext& context = function.getASTContext();
  Kernel kernel{.name = display_name(function),
                .location = location_of(context.getSourceManager(), function.getLocation()),
                .max_threads = max_threads_of(function)};
  for (const clang::ParmVarDecl* argument : function.parameters()) {
    flatten(context, argument->getType(), {argument->getNameAsString(), argument->getFunctionScopeIndex()},
            kernel.parameters);
  }
  for (const HostLaunch& launch : launches) {
    if (launch.kernel == &function) {
      kernel.launches.push_back(
          describe_launch(location_of(context.getSourceManager(), launch.location), launch, kernel.parameters));
    }
  }
  for (const ExternalCall& call : incoming) {
    if (!call.is_launch || call.callee != kernel.name || !function.isExternallyVisible()) continue;
    HostLaunch launch{.grid = HostValue::from_integers(call.grid), .block = HostValue::from_integers(call.block)};
    llvm::transform(call.arguments, std::back_inserter(launch.arguments), HostValue::from_integers);
    kernel.launches.push_back(describe_launch(call.location, launch, kernel.parameters));
  }
  return kernel;
}

}  // namespace lds
