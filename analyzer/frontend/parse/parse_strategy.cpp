#include "analyzer/frontend/parse/parse_strategy.h"

#include <llvm/Support/Path.h>
#include <llvm/Support/VirtualFileSystem.h>

#include "analyzer/cache/file_dependencies.h"
#include "analyzer/frontend/clang/source_locations.h"
#include "analyzer/frontend/parse/header_choice.h"
#include "analyzer/frontend/parse/launch_comments.h"
#include "analyzer/frontend/parse/launch_repair.h"
#include "analyzer/frontend/parse/launch_text.h"
#include "support/clock.h"

namespace lds {
namespace {

/// An instance of a device function takes one round, and the kernel that calls it another.
constexpr int kMostPatchRounds = 2;

/// Whether some template arguments name what only a function, a class or a template has, and the file's end does not.
bool names_something_local(const std::string& arguments, const NameIndex& names) {
  const auto is_global = [](const clang::NamedDecl* each) {
    return !each->isTemplateParameter() && each->getDeclContext()->getRedeclContext()->isFileContext();
  };
  llvm::StringRef previous;
  return llvm::any_of(tokens_of(arguments), [&](const SourceToken& token) {
    const auto declarations = names.declarations_of(token.text);
    return std::exchange(previous, token.text) != "::" && !declarations.empty() &&
           llvm::none_of(declarations, is_global);
  });
}

std::ptrdiff_t whole_kernels_in(const ParsedFile& parsed) {
  if (parsed.fatal_error() != nullptr) return -1;
  return llvm::count_if(parsed.program().kernels, [&](const clang::FunctionDecl* kernel) {
    return parsed.is_wanted(*kernel) && parsed.taint().tainting_error(*kernel) == nullptr;
  });
}

/// Of two parses, the one for which this is less has more of the file.
auto rank_of(const ParsedFile& parsed) {
  return std::tuple(-whole_kernels_in(parsed), parsed.losses(), parsed.parser().errors().errors().size());
}

/// The mended texts, without what was appended to the main file, since the next parse appends that again.
std::map<std::string, std::string> repairs_of(const ParsedFile& parsed) {
  std::map<std::string, std::string> texts = repair_launches(parsed.ast(), parsed.taint());
  for (auto& [path, text] : texts) text.erase(std::min(text.rfind(kPatchStart), text.size()));
  return texts;
}

CompileFlags with_flags_of(const BuildFile& file, const CompileFlags& given) {
  return combine(read_build_flags(file.flags, llvm::sys::path::parent_path(file.path).str()), given);
}

}  // namespace

SourcePatches first_patches(const ParseInput& input) {
  SourcePatches patches;
  llvm::copy_if(input.only_kernels, std::inserter(patches.instances, patches.instances.end()),
                [](llvm::StringRef name) { return name.ends_with('>'); });
  return patches;
}

std::unique_ptr<ParsedFile> ParseStrategy::parse(const std::optional<ParseRecipe>& recipe) {
  if (recipe && recipe->build_file) input_.flags = with_flags_of(*recipe->build_file, input_.flags);
  if (recipe) return run_clang(*recipe, Reason::by_recipe);
  header_sets_ = header_sets_for(input_, environment_.dependencies);
  search();
  try_as_clang();
  return std::move(best_);
}

/// The cheapest parse comes first, and each step after it is taken only for what the best parse so far still lacks.
///
/// 1. Parse with the stand-in headers, or with the vendor's if the file includes what only those have. If it
///    tests a macro that a missing header of the vendor's may define, stop there and start again with the vendor's.
/// 2. If a kernel does not compile, try the flags of a build file and then the other sets of headers. Keep the best.
/// 3. Patch the text, to mend the launches that do not compile and to add the instances and the device functions that
///    comments, the config or --kernel ask for. What a patch brings to light may need one more.
/// 4. If anything is still lost, try the other sets of headers, unless step 2 has already tried them all on the
///    same instances.
///
/// If anything is still lost and the file asks which compiler it has, `try_as_clang` does all this again.
///
/// For example, a PyTorch extension with no PyTorch installed has whole kernels in step 1, so step 2 is passed over.
/// Its launches take `tensor.data_ptr()` as arguments and do not compile, so step 3 parses it once more with unknown
/// values in their place. Nothing is lost then, and the search ends after two parses.
void ParseStrategy::search() {
  best_ = parse_with_first_of(header_sets_, first_patches(input_), admits_clang_ ? Reason::as_clang : Reason::first);
  try_build_file();

  bool has_tried_all = try_more_headers([](const ParseLosses& losses) { return losses.broken_kernels != 0; });

  for (int round = 0; round < kMostPatchRounds && best_->fatal_error() == nullptr; ++round) {
    SourcePatches more = patches_needed();
    if (more == best_->patches()) break;
    const bool adds_instances = more.instances != best_->patches().instances;
    std::unique_ptr<ParsedFile> patched = parse_with(best_->headers(), std::move(more), Reason::patches);
    // An instance that the user asked for must fail aloud. A repair of ours that makes things worse is dropped.
    if (patched->fatal_error() != nullptr && !adds_instances) break;
    has_tried_all &= !adds_instances;
    best_ = std::move(patched);
  }

  try_lost_instances();
  if (!has_tried_all) try_more_headers([](const ParseLosses& losses) { return losses != ParseLosses(); });
}

/// A file that is linted with no flags, as a hook does it, may need those of its Makefile.
void ParseStrategy::try_build_file() {
  const auto is_macro_or_folder = [](llvm::StringRef flag) { return flag == "-D" || flag == "-I"; };
  if (admits_clang_ || best_->losses() == ParseLosses() || environment_.project == nullptr ||
      llvm::any_of(input_.flags.preprocessor, is_macro_or_folder))
    return;
  const auto files = environment_.dependencies.watch_file_system();
  build_file_ = find_build_file(input_.file.path, environment_.project->root(), [&](const std::string& path) {
    const auto text = files->getBufferForFile(path);
    return text ? (*text)->getBuffer().str() : "";
  });
  if (!build_file_) return;
  const CompileFlags given = std::exchange(input_.flags, with_flags_of(*build_file_, input_.flags));
  std::vector<HeaderSet> header_sets = header_sets_for(input_, environment_.dependencies);
  std::unique_ptr<ParsedFile> next = parse_with_first_of(header_sets, best_->patches(), Reason::build_file);
  // Fewer errors are no reason to make an assumption, unless they are on the way to a kernel.
  if (rank_of(*next) < rank_of(*best_) && (best_->losses().broken_kernels != 0 || next->losses() < best_->losses())) {
    best_ = std::move(next);
    header_sets_ = header_sets;
  } else {
    input_.flags = given;
    build_file_.reset();
  }
}

/// Host code that does not compile may be all that names an instance, as the bindings of a Python module are without
/// pybind11. The arguments are taken as they are spelt, so an instance that names something local is not had.
void ParseStrategy::try_lost_instances() {
  if (best_->fatal_error() != nullptr) return;
  SourcePatches patches = best_->patches();
  std::vector<std::string> added;
  for (const UnfollowedUse& use : best_->program().unfollowed) {
    const TextToken* name =
        use.kind == UnfollowedUse::Kind::broken_code ? best_->text().token_at(use.location) : nullptr;
    const std::string arguments = name != nullptr ? template_arguments_after(*name) : "";
    if (names_something_local(arguments, best_->names())) return;
    if (!arguments.empty() && patches.instances.insert(use.name + arguments).second)
      added.push_back(use.name + arguments);
  }
  if (added.empty()) return;
  std::unique_ptr<ParsedFile> next = parse_with(best_->headers(), std::move(patches), Reason::patches);
  const auto is_had = [&](const std::string& name) { return next->instance(name) != nullptr; };
  if (next->fatal_error() == nullptr && llvm::all_of(added, is_had)) keep_if_better(std::move(next));
}

/// A branch that is meant for nvcc may use builtins that Clang lacks, so this tries the branches for Clang.
void ParseStrategy::try_as_clang() {
  if (input_.target.vendor != Vendor::nvidia || admits_clang_ || best_->losses() == ParseLosses() ||
      !best_->parser().record().tests_compiler)
    return;
  std::unique_ptr<ParsedFile> as_nvcc = std::move(best_);
  admits_clang_ = true;
  search();
  if (rank_of(*as_nvcc) <= rank_of(*best_)) best_ = std::move(as_nvcc);
}

/// Returns whether there is nothing more to try.
bool ParseStrategy::try_more_headers(bool (*is_lacking)(const ParseLosses&)) {
  for (const HeaderSet headers : llvm::drop_begin(header_sets_)) {
    if (!is_lacking(best_->losses())) return false;
    if (headers == best_->headers()) continue;
    std::unique_ptr<ParsedFile> next = parse_with(headers, best_->patches(), Reason::more_headers);
    // These headers may bring launches to light that the others did not get as far as.
    if (next->fatal_error() == nullptr && next->losses().lost_launches > best_->losses().lost_launches) {
      SourcePatches mended = next->patches();
      for (auto& [path, text] : repairs_of(*next)) mended.repaired_texts[path] = std::move(text);
      next = parse_with(headers, std::move(mended), Reason::patches);
    }
    keep_if_better(std::move(next));
  }
  return true;
}

void ParseStrategy::keep_if_better(std::unique_ptr<ParsedFile> next) {
  if (rank_of(*next) < rank_of(*best_)) best_ = std::move(next);
}

SourcePatches ParseStrategy::patches_needed() const {
  SourcePatches patches = best_->patches();
  if (patches.repaired_texts.empty()) patches.repaired_texts = repairs_of(*best_);
  const HostProgram& program = best_->program();
  for (const clang::FunctionDecl* pattern : program.kernel_templates) add_instances(*pattern, patches);
  const auto is_named_as_no_kernel = [&](const clang::FunctionDecl& function) {
    return llvm::any_of(input_.only_kernels, [&](const std::string& name) {
      const auto answers = [&](const clang::FunctionDecl* other) { return best_->answers_to(*other, name); };
      return answers(&function) && llvm::none_of(program.kernels, answers);
    });
  };
  for (const clang::FunctionDecl* function : program.device_functions) {
    if (function->isDependentContext()) {
      add_instances(*function, patches);
    } else if (best_->is_wanted(*function) && !function->isInvalidDecl() &&
               (is_named_as_no_kernel(*function) || !hints_for(*function, *best_, input_.configured).hints.empty())) {
      patches.wrappers.emplace(display_name(*function), wrapper_for(*function));
    }
  }
  return patches;
}

void ParseStrategy::add_instances(const clang::FunctionDecl& pattern, SourcePatches& patches) const {
  if (!best_->is_wanted(pattern)) return;
  for (const LaunchHint& hint : written_hints(pattern, *best_, input_.configured).hints) {
    if (!hint.template_arguments.empty()) patches.instances.insert(instance_named_by(hint, pattern));
  }
}

std::unique_ptr<ParsedFile> ParseStrategy::parse_host_side(const ParseRecipe& recipe) const {
  return parse_with(recipe, Reason::host_side);
}

/// The file may test a macro such as CUB_VERSION, although its kernels need nothing of that library. The vendor's
/// headers then come first among the sets.
std::unique_ptr<ParsedFile> ParseStrategy::parse_with_first_of(std::vector<HeaderSet>& header_sets,
                                                               const SourcePatches& patches, Reason reason) const {
  const auto sdk = std::find(header_sets.begin() + 1, header_sets.end(), HeaderSet::installed);
  std::unique_ptr<ParsedFile> parsed = parse_with(header_sets.front(), patches, reason, sdk != header_sets.end());
  if (!parsed->parser().has_stopped()) return parsed;
  std::iter_swap(header_sets.begin(), sdk);
  return parse_with(HeaderSet::installed, patches, Reason::more_headers);
}

std::unique_ptr<ParsedFile> ParseStrategy::parse_with(HeaderSet headers, SourcePatches patches, Reason reason,
                                                      bool stops_for_sdk) const {
  const bool needs_all_bodies = best_ && best_->recipe().needs_all_bodies;
  return parse_with({headers, std::move(patches), needs_all_bodies, admits_clang_, build_file_}, reason, stops_for_sdk);
}

/// The bodies of libraries' host functions are skipped at first. If one of those may have led to a kernel's instance or
/// launch, the file is parsed again with none skipped.
std::unique_ptr<ParsedFile> ParseStrategy::parse_with(ParseRecipe recipe, Reason reason, bool stops_for_sdk) const {
  std::unique_ptr<ParsedFile> parsed = run_clang(recipe, reason, stops_for_sdk);
  if (!parsed->may_have_skipped_too_much()) return parsed;
  parsed.reset();
  recipe.needs_all_bodies = true;
  return run_clang(recipe, Reason::all_bodies);
}

std::unique_ptr<ParsedFile> ParseStrategy::run_clang(const ParseRecipe& recipe, Reason reason,
                                                     bool stops_for_sdk) const {
  const Stopwatch watch;
  auto parsed = std::make_unique<ParsedFile>(input_, recipe, environment_, stops_for_sdk);
  const bool will_be_dropped =
      parsed->parser().has_stopped() || (reason != Reason::by_recipe && parsed->may_have_skipped_too_much());
  if (product_ == Product::code && parsed->fatal_error() == nullptr && !will_be_dropped) parsed->generate_code();
  environment_.log.push_back(
      {reason, input_.target.name, recipe.headers, watch.seconds(), parsed->parser().has_preamble()});
  return parsed;
}

}  // namespace lds
