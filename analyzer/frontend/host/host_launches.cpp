// The part of HostInterpreter that reads a launch.

#include "analyzer/frontend/clang/source_locations.h"
#include "analyzer/frontend/host/host_interpreter.h"
#include "analyzer/frontend/host/kernel_description.h"
#include "analyzer/frontend/host/record_layout.h"

namespace lds {
namespace {

constexpr std::int64_t kMostAttributes = 16;
constexpr std::int64_t kMostThreads = 1024;
constexpr std::int64_t kAxisBytes = 4;

/// Whether no GPU would run it.
bool is_absurd(const HostLaunch& launch, const clang::FunctionDecl& kernel) {
  std::int64_t threads = 1;
  for (const auto& [offset, size] : launch.block) threads *= std::min(size, kMostThreads + 1);
  return threads <= 0 || threads > max_threads_of(kernel).value_or(kMostThreads) ||
         llvm::is_contained(llvm::make_second_range(launch.grid), 0);
}

ExternalCall external_call(const clang::FunctionDecl& callee, const clang::Expr& call, const HostLaunch& values,
                           bool is_launch) {
  ExternalCall outside{display_name(callee),
                       location_of(callee.getASTContext().getSourceManager(), call.getBeginLoc()),
                       is_launch,
                       values.grid,
                       values.block,
                       {},
                       values.cluster};
  for (const HostArgument& argument : values.arguments) outside.arguments.push_back(argument.integers);
  return outside;
}

/// The name of the enumerator that has a value. Empty if there is none.
llvm::StringRef enumerator_of(clang::QualType type, HostTerm value) {
  const clang::EnumDecl* names = type.isNull() ? nullptr : type->getAsEnumDecl();
  if (names == nullptr || term_as<std::int64_t>(value) == nullptr) return "";
  const auto found = llvm::find_if(names->enumerators(), [&](const clang::EnumConstantDecl* name) {
    return name->getInitVal() == *term_as<std::int64_t>(value);
  });
  return found != names->enumerator_end() ? found->getName() : "";
}

}  // namespace

/// Returns whether the call is a launch.
bool HostInterpreter::evaluate_launch(const clang::CallExpr& call) {
  if (const LaunchApi* api = launch_api_of(call)) {
    launch_by_api(call, *api);
    return true;
  }
  const auto* brackets = llvm::dyn_cast<clang::CUDAKernelCallExpr>(&call);
  if (brackets == nullptr) return false;
  LaunchTerms terms{.cluster = single_block()};
  // After an error, what stands for the shape may be no call, whatever its type says.
  const auto* shape = llvm::dyn_cast<clang::CallExpr>(static_cast<const clang::Stmt*>(brackets->getConfig()));
  if (shape != nullptr && shape->getNumArgs() >= 2 && !shape->isTypeDependent()) {
    terms.grid = value_of(shape->getArg(0));
    terms.block = value_of(shape->getArg(1));
    if (shape->getNumArgs() > 2) terms.shared_bytes = value_of(shape->getArg(2));
    for (unsigned rest = 3; rest < shape->getNumArgs(); ++rest) evaluate(shape->getArg(rest));
  }
  std::vector<HostValue> arguments;
  for (const clang::Expr* argument : call.arguments()) arguments.push_back(value_of(argument));
  record_launches(call, evaluate_operand(*call.getCallee()), terms,
                  [&](const clang::FunctionDecl&) { return arguments; });
  for (const HostValue& argument : arguments) state_.escape(argument);
  return true;
}

void HostInterpreter::launch_by_api(const clang::CallExpr& call, const LaunchApi& api) {
  std::vector<Operand> operands;
  for (const clang::Expr* argument : call.arguments()) operands.push_back(evaluate_operand(*argument));
  const Operand& shape = operands[api.shape_at];
  const bool has_fields = api.shape == LaunchApi::Shape::fields;
  const std::size_t bytes_at = api.bytes_at.value_or(operands.size());
  const LaunchTerms terms{
      .grid = value_of(has_fields ? field_of(shape, "gridDim") : shape),
      .block = value_of(has_fields ? field_of(shape, "blockDim") : operands[api.shape_at + 1]),
      .cluster = has_fields ? cluster_in(shape) : single_block(),
      .shared_bytes = value_of(bytes_at < operands.size() ? operands[bytes_at] : field_of(shape, "dynamicSmemBytes"))};
  const auto given = llvm::ArrayRef(operands).drop_front(std::min(api.arguments_at.value_or(0), call.getNumArgs()));
  const auto arguments_for = [&](const clang::FunctionDecl& kernel) {
    std::vector<HostValue> arguments;
    if (given.empty()) return arguments;
    if (api.arguments == LaunchApi::Arguments::packed)
      return unpack_arguments(value_of(api.arguments_at ? given.front() : field_of(shape, "kernelParams")).scalar(),
                              kernel);
    // The runtime converts each to the type of the kernel's parameter.
    for (const auto& [argument, parameter] : llvm::zip(given, kernel.parameters())) {
      const clang::QualType type = parameter->getType();
      const HostValue value = value_of(argument);
      const bool is_same =
          clang::ASTContext::hasSameUnqualifiedType(argument.type, type) ||
          (type->isPointerType() && (argument.type->isPointerType() || argument.type->isNullPtrType()));
      const bool are_numbers = argument.type->isScalarType() && type->isScalarType();
      arguments.push_back(
          is_same ? value : HostValue(are_numbers ? math_.convert(value.scalar(), argument.type, type) : nullptr));
    }
    return arguments;
  };
  record_launches(call, api.kernel_at ? operands[*api.kernel_at] : field_of(shape, "func"), terms, arguments_for);
  if (api.arguments == LaunchApi::Arguments::listed) {
    for (const Operand& argument : given) state_.escape(value_of(argument));
  }
  // The runtime writes a graph's new node through the first argument.
  if (!api.kernel_at) hand_over(operands.front());
}

/// A field of a struct, or of the one that a pointer points at. It has no value if there is no such field.
HostInterpreter::Operand HostInterpreter::field_of(const Operand& object, llvm::StringRef name) {
  const bool is_pointer = object.type->isPointerType();
  const clang::RecordDecl* record = (is_pointer ? object.type->getPointeeType() : object.type)->getAsRecordDecl();
  if (record != nullptr && !record->isInvalidDecl() && (is_pointer || object.is_glvalue)) {
    for (const clang::FieldDecl* field : record->fields()) {
      if (field->getName() == name)
        return {locate_field((is_pointer ? value_of(object) : object.value).scalar(), *field), field->getType(), true};
    }
  }
  return {.type = context_.VoidPtrTy};
}

HostValue HostInterpreter::single_block() {
  HostValue shape;
  for (std::int64_t axis = 0; axis < 3; ++axis)
    shape.assign({axis * kAxisBytes, (axis + 1) * kAxisBytes}, pool_.integer(1));
  return shape;
}

/// The shape of the cluster, as the attributes of a cudaLaunchConfig_t give it.
HostValue HostInterpreter::cluster_in(const Operand& config) {
  const HostTerm count = value_of(field_of(config, "numAttrs")).scalar();
  const Operand attributes = field_of(config, "attrs");
  const clang::QualType type = attributes.type->getPointeeType();
  const auto is_few = [](HostTerm leaf) {
    return term_as<std::int64_t>(leaf) != nullptr && *term_as<std::int64_t>(leaf) <= kMostAttributes;
  };
  if (type.isNull() || !llvm::all_of(leaves_of(count), is_few)) return {};
  HostValue cluster = single_block();
  for (std::int64_t i = 0; i < kMostAttributes; ++i) {
    const HostTerm is_given = math_.apply(clang::BO_LT, pool_.integer(i), count, context_.UnsignedIntTy);
    if (is_given == pool_.never()) break;
    const Operand attribute{math_.displace(value_of(attributes).scalar(), pool_.integer(i), size_of(context_, type)),
                            type, true};
    const Operand id = field_of(attribute, "id");
    const HostTerm kind = value_of(id).scalar();
    const auto where_kind = [&](auto is_wanted) {
      return pool_.both(is_given,
                        pool_.where(kind, [&](HostTerm leaf) { return is_wanted(enumerator_of(id.type, leaf)); }));
    };
    cluster =
        state_.choose(where_kind([](llvm::StringRef name) { return name.ends_with("AttributeClusterDimension"); }),
                      value_of(field_of(field_of(attribute, "val"), "clusterDim")), cluster);
    const HostTerm is_obscure =
        where_kind([](llvm::StringRef name) { return name.empty() || name.ends_with("PreferredClusterDimension"); });
    if (tests_.is_feasible(pool_.both(state_.path(), is_obscure))) return {};
  }
  return cluster;
}

/// The values behind `{&a, &b}`.
std::vector<HostValue> HostInterpreter::unpack_arguments(HostTerm array, const clang::FunctionDecl& kernel) {
  std::vector<HostValue> values;
  for (const auto& [index, parameter] : llvm::enumerate(kernel.parameters())) {
    const HostTerm element = math_.displace(array, pool_.integer(index), size_of(context_, context_.VoidPtrTy));
    values.push_back(load(load(element, context_.VoidPtrTy).scalar(), parameter->getType()));
  }
  return values;
}

void HostInterpreter::record_launches(const clang::CallExpr& call, const Operand& kernel, LaunchTerms terms,
                                      ArgumentReader arguments_for) {
  const HostTerm pointer = value_of(kernel).scalar();
  const clang::QualType type = kernel.type->isFunctionType() ? kernel.type : kernel.type->getPointeeType();
  for (const HostTerm leaf : leaves_of(pointer)) {
    const HostTerm path = path_where(pool_.where(pointer, [&](HostTerm other) { return other == leaf; }));
    if (path == pool_.never() || leaf == pool_.integer(0)) continue;
    const auto record = [&](const clang::FunctionDecl& launched) {
      terms.arguments = arguments_for(launched);
      record_launch(call, launched, terms, path);
    };
    if (const auto* known = term_as<const clang::FunctionDecl*>(leaf)) {
      record(**known);
      continue;
    }
    if (kernel.type->isDependentType()) continue;
    // A pointer that is not known may hold any kernel of its type whose address is taken.
    for (const clang::FunctionDecl* candidate : program_.address_taken) {
      if (program_.kernels.contains(candidate) &&
          (type.isNull() || !type->isFunctionType() || clang::ASTContext::hasSameType(type, candidate->getType())))
        record(*candidate);
    }
  }
}

void HostInterpreter::record_launch(const clang::CallExpr& call, const clang::FunctionDecl& kernel,
                                    const LaunchTerms& terms, HostTerm path) {
  std::vector<HostLaunch> launches = LaunchAlternatives(pool_, tests_, math_).list(terms, path);
  // In `int threads = 0; if (a) threads = 32; else if (b) threads = 64;` the 0 is not meant to get here.
  const auto cannot_run = [&](const HostLaunch& launch) { return is_absurd(launch, kernel); };
  const bool varies = launches.size() > 1;
  if (!llvm::all_of(launches, cannot_run)) std::erase_if(launches, cannot_run);
  for (HostLaunch& launch : launches) {
    const bool is_plain = llvm::all_of(launch.block, [&](const auto& axis) {
      return terms.block.at({axis.first, axis.first + kAxisBytes}) == pool_.integer(axis.second);
    });
    if (has_used_path_ || varies || !is_plain) note_narrowed(call);
    if (kernel.getDefinition() == nullptr && !kernel.isInvalidDecl())
      result_.external_calls.push_back(external_call(kernel, call, launch, /*is_launch=*/true));
    launch.kernel = kernel.getDefinition();
    launch.location = call.getBeginLoc();
    result_.launches.push_back(std::move(launch));
  }
}

void HostInterpreter::record_external_call(const clang::FunctionDecl& callee, const Call& call) {
  if (!state_.is_reachable()) return;
  LaunchTerms terms;
  for (const Operand& argument : call.arguments) terms.arguments.push_back(value_of(argument));
  for (const HostLaunch& values : LaunchAlternatives(pool_, tests_, math_).list(terms, state_.path()))
    result_.external_calls.push_back(external_call(callee, *call.expression, values, /*is_launch=*/false));
}

/// The conditions on the way to a launch may have ruled out some of its blocks.
void HostInterpreter::note_narrowed(const clang::Expr& call) {
  narrowed_.insert(&call);
  for (const Frame& frame : frames_) narrowed_.insert(frame.call.expression);
}

}  // namespace lds
