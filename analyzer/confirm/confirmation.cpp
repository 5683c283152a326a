#include "analyzer/confirm/confirmation.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/Support/Regex.h>

#include <llvm/ADT/SmallVectorExtras.h>
#include "analyzer/compiled/cubin_file.h"
#include "analyzer/compiled/ir_file.h"

namespace lds {
namespace {

std::string with_plain_vectors(std::string name) {
  static const llvm::Regex kVector("HIP_vector_type<([a-z]+), ([1-4])u>");
  while (kVector.match(name)) name = kVector.sub("\\1\\2", name);
  return name;
}

/// The spellings by which a kernel of Clang's is looked for among the compiler's, from the strictest on. The compilers
/// differ in how they mangle an unnamed namespace, and the vendors' headers give their types other names than ours do.
constexpr std::array<std::string (*)(const std::string&), 3> kSpellings = {
    [](const std::string& symbol) { return symbol; },
    [](const std::string& symbol) { return with_plain_vectors(llvm::demangle(symbol)); },
    [](const std::string& symbol) { return with_plain_vectors(kernel_name_in(symbol)); },
};

/// Each of Clang's kernels that can be told to be one of the compiler's `symbols`, with that.
std::vector<std::pair<const Kernel*, std::string>> find_twins(std::span<const Kernel> kernels,
                                                              std::vector<std::string> symbols) {
  auto unmatched = llvm::map_to_vector(kernels, [](const Kernel& kernel) { return &kernel; });
  std::vector<std::pair<const Kernel*, std::string>> twins;
  for (const auto spell : kSpellings) {
    if (unmatched.empty()) break;
    std::multimap<std::string, const Kernel*> ours;
    std::multimap<std::string, std::string> theirs;
    for (const Kernel* kernel : unmatched) ours.emplace(spell(kernel->symbol), kernel);
    for (const std::string& symbol : symbols) theirs.emplace(spell(symbol), symbol);
    for (const auto& [spelling, kernel] : ours) {
      if (ours.count(spelling) != 1 || theirs.count(spelling) != 1) continue;
      twins.emplace_back(kernel, theirs.find(spelling)->second);
      llvm::erase(unmatched, kernel);
      std::erase(symbols, twins.back().second);
    }
  }
  return twins;
}

}  // namespace

Confirmation::Confirmation(std::string compiler, CompilerInput input, Architecture target, Deadline deadline)
    : compiler_(std::move(compiler)),
      input_(std::move(input)),
      target_(std::move(target)),
      deadline_(deadline),
      running_(std::async(std::launch::async, [this] { return run(input_); })) {}

std::unique_ptr<CompilerRun> Confirmation::run(const CompilerInput& input) const {
  return std::make_unique<CompilerRun>(compiler_, input, target_, deadline_);
}

void Confirmation::finish(const CompilerInput& input, std::span<const Kernel> only, FileDependencies& dependencies) {
  const std::unique_ptr<CompilerRun> started = input == input_ ? running_.get() : run(input);
  std::vector<std::string> wanted;
  if (!only.empty()) {
    for (const auto& [kernel, symbol] : find_twins(only, started->entries())) wanted.push_back(symbol);
    if (wanted.size() != only.size()) wanted.clear();
  }
  CompilerOutput output = started->finish(wanted);
  for (const std::string& file : output.files_read) dependencies.add_file(file);
  const SourceFinder sources{input.path, &dependencies,
                             [paths = output.paths](const std::string& name) { return paths.original_of(name); }};
  if (target_.vendor == Vendor::nvidia) {
    code_ = std::make_unique<CubinFile>(read_cubin(output.code), std::move(output.listing), sources);
  } else {
    code_ = std::make_unique<IrFile>(
        output.code, sources, Optimisation{.level = input.flags.optimisation_level.value_or(3), .is_done = true});
    assembly_ = read_amd_assembly(output.listing);
    register_uses_ = read_amd_register_uses(output.listing);
  }
}

std::string Confirmation::name() const { return Path(compiler_name(compiler_, target_.vendor)).filename(); }

void Confirmation::lower(std::span<const Kernel> kernels, bool verifies_ir) {
  others_ = code_->kernels();
  std::vector<std::string> symbols;
  llvm::transform(others_, std::back_inserter(symbols), std::mem_fn(&Kernel::symbol));
  std::vector<std::string> own_symbols;
  std::vector<Kernel> twins;
  for (const auto& [kernel, symbol] : find_twins(kernels, symbols)) {
    own_symbols.push_back(kernel->symbol);
    twins.emplace_back(*kernel).symbol = symbol;
    std::erase_if(others_, [&](const Kernel& other) { return other.symbol == symbol; });
  }
  if (twins.empty()) return;
  for (auto&& [symbol, twin, compiled] :
       llvm::zip_equal(own_symbols, twins, code_->lower(twins, target_, verifies_ir))) {
    if (register_uses_.contains(twin.symbol)) compiled.code.register_use = register_uses_.at(twin.symbol);
    lowered_[symbol] = {twin.symbol, std::move(compiled)};
  }
}

const ConfirmedKernel* Confirmation::confirm(const KernelView& model, const EvaluationRequest& sample) {
  const auto found = lowered_.find(model.kernel().symbol);
  if (found == lowered_.end()) return nullptr;
  const auto& [symbol, compiled] = found->second;
  const auto* assembly = target_.vendor == Vendor::amd ? &assembly_[symbol] : nullptr;
  return &confirmed_.try_emplace(found->first, model, compiled, code_->first_shared_address(), assembly, name(), sample)
              .first->second;
}

}  // namespace lds
