#include "analyzer/frontend/parse/inactive_branches.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "analyzer/frontend/clang/source_locations.h"
#include "analyzer/frontend/parse/branch_flags.h"
#include "analyzer/frontend/parse/launch_text.h"
#include "analyzer/frontend/parse/signs.h"

namespace lds {
namespace {

class Lister {
 public:
  explicit Lister(const ParsedFile& parsed)
      : parsed_(parsed), text_(parsed.text()), sources_(parsed.ast().getSourceManager()), signs_(parsed) {}

  void list(FileDiagnostics& diagnostics) {
    for (const Branch& branch : text_.branches()) {
      if (branch.is_taken && !branch.is_fixed) diagnostics.taken.insert(id_of(branch.directive.front()));
      if (!branch.is_alternative() || only_repeats_launches(branch)) continue;
      if (const TextToken* token = first_that_matters(branch.body)) {
        const Failure at = failure_at(parsed_.ast(), token->location, "");
        // A header that another file reads, or that is linted by itself, is not left out of the run.
        const BranchId id =
            is_among(*token, branch.body) ? id_of(branch.directive.front()) : BranchId(id_of(*token).first, 0);
        diagnostics.inactive.push_back({id, at.location, at.excerpt, way_to(*token)});
      }
    }
    if (parsed_.input().only_kernels.empty()) list_idle_launchers(diagnostics);
  }

 private:
  /// A template that nothing instantiates is left out of a build much as a skipped branch is.
  void list_idle_launchers(FileDiagnostics& diagnostics) {
    llvm::DenseSet<clang::SourceLocation> instantiated;
    for (const clang::FunctionDecl* launcher : parsed_.program().launchers)
      instantiated.insert(launcher->getLocation());
    for (const clang::FunctionDecl* pattern : parsed_.program().host_templates) {
      const TextTokens body = text_.tokens_in(pattern->getBody()->getSourceRange());
      const auto* kernel = llvm::find_if(body, [&](const TextToken& token) {
        return token.is_active && signs_.has_shared_memory(token.text) && signs_.of(token, token) == Sign::launch;
      });
      if (kernel == body.end()) continue;
      const BranchId id = id_of(body.front());
      if (instantiated.contains(pattern->getLocation())) {
        diagnostics.taken.insert(id);
      } else {
        const Failure at = failure_at(parsed_.ast(), kernel->location, "");
        diagnostics.inactive.push_back(
            {id, at.location, at.excerpt, fmt::format("only if '{}' is instantiated", pattern->getNameAsString())});
      }
    }
  }

  BranchId id_of(const TextToken& first) {
    const clang::SourceLocation at = first.location;
    const auto [path, is_new] = paths_.try_emplace(sources_.getFileID(at));
    if (is_new) path->second = real_path(sources_.getFilename(at).str());
    return {path->second, sources_.getSpellingLineNumber(at)};
  }

  Sign sign_of(const Macro& macro, const TextToken& use) const {
    Sign strongest = Sign::none;
    for (const TextToken& token : macro.body) {
      if (macro.has_parameter(token.text)) continue;
      strongest = std::max(strongest, signs_.of(token, use));
      for (const Macro& inner : text_.definitions_of(token.text)) {
        for (const TextToken& part : inner.body) strongest = std::max(strongest, signs_.of(part, use));
      }
    }
    return strongest;
  }

  static std::ptrdiff_t count_parameter_uses(const Macro& macro) {
    return llvm::count_if(macro.body, [&](const TextToken& token) { return macro.stands_for_argument(token); });
  }

  /// Another definition of a macro shows what its body does at the macro's uses. It may also do something else with an
  /// array that it is given, or keep a launch that this parse's definition drops. One for another compiler is taken to
  /// do the same as a like one here.
  Sign sign_of_definition(const TextToken& name) const {
    const llvm::ArrayRef<Macro> all = text_.definitions_of(name.text);
    const Macro& own = *llvm::find_if(all, [&](const Macro& macro) { return macro.name == &name; });
    const auto* active = llvm::find_if(all, [](const Macro& macro) { return macro.name->is_active; });
    const bool has_active = active != all.end();
    const bool is_port = llvm::any_of(settings_to_reach(name), is_for_port);
    const bool drops_arguments = has_active && count_parameter_uses(*active) == 0;
    Sign strongest = Sign::none;
    for (const TextToken* use : parsed_.names().active_uses_of(name.text)) {
      const Sign sign = sign_of(own, *use);
      if (!is_port || !has_active || sign > sign_of(*active, *use)) strongest = std::max(strongest, sign);
      const Sign given =
          count_parameter_uses(own) != 0 ? signs_.behind(invocation_at(*use).drop_front(), *use) : Sign::none;
      if (drops_arguments || (given == Sign::other_use && !is_port && !is_in_launch(*use, text_)))
        strongest = std::max(strongest, given);
    }
    return strongest;
  }

  Sign sign_at(const TextToken& token) const {
    if (token.is_dead()) return Sign::none;
    if (!token.in_directive) return signs_.of(token);
    return token.previous().text == "define" && token.previous().previous().text == "#" ? sign_of_definition(token)
                                                                                        : Sign::none;
  }

  /// The host's side is read for its launches by a parse of its own, so only a declaration counts there. In a branch
  /// that no flag can reach, only declarations and launches count.
  Sign least_that_matters(const std::vector<MacroSetting>& settings) const {
    if (is_for_host_side(settings)) return Sign::declaration;
    const auto is_beyond_flags = [&](const MacroSetting& setting) {
      return is_compilers(setting) || is_set_by_source(setting);
    };
    return llvm::any_of(settings, is_beyond_flags) ? Sign::launch : Sign::other_use;
  }

  bool is_set_by_source(const MacroSetting& setting) const {
    return llvm::any_of(text_.definitions_of(setting.name), [](const Macro& macro) {
      return macro.name->is_active && (macro.name->branch == nullptr || macro.name->branch->is_fixed);
    });
  }

  /// Whether the source would define the macro in spite of a flag, as it does not first test for it.
  bool is_redefined(const MacroSetting& setting) const {
    return llvm::any_of(text_.definitions_of(setting.name), [&](const Macro& macro) {
      for (const Branch* around = macro.name->branch; around != nullptr; around = around->parent) {
        if (llvm::any_of(around->first().condition(),
                         [&](const TextToken& token) { return token.text == setting.name; }))
          return false;
      }
      return macro.name->is_active;
    });
  }

  /// Whether the branch has only launches that this parse has taken too, in the spelling of another runtime.
  bool only_repeats_launches(const Branch& branch) const {
    auto kernels =
        llvm::make_filter_range(branch.body, [&](const TextToken& token) { return signs_.is_kernel_name(token.text); });
    return !kernels.empty() && llvm::all_of(kernels, [&](const TextToken& kernel) {
      const std::optional<TwinLaunches> twins = twins_of_launch(kernel, text_);
      return twins && llvm::is_contained(twins->taken, twins->skipped);
    });
  }

  static bool is_compilers(const MacroSetting& setting) {
    return setting.name.starts_with("__") || setting.name.starts_with("_WIN") || setting.name.starts_with("_MSC");
  }

  static bool is_for_port(const MacroSetting& setting) {
    return is_compilers(setting) || setting.name.contains("HIP") || setting.name.contains("ROCM") ||
           setting.name.contains("CUDA");
  }

  const TextToken* first_that_matters(TextTokens code) const {
    const bool takes_all = parsed_.input().only_kernels.empty();
    for (const TextToken& token : code) {
      if (const TextToken* in_header = token.in_directive ? first_that_matters(text_.header_behind(token)) : nullptr)
        return in_header;
      const Sign sign = sign_at(token);
      if (sign == Sign::none || sign < least_that_matters(settings_to_reach(token))) continue;
      if (takes_all || signs_.is_kernel_name(token.text) || signs_.is_in_kernel(token)) return &token;
    }
    return nullptr;
  }

  std::string way_to(const TextToken& token) const {
    const std::vector<MacroSetting> settings = settings_to_reach(token);
    if (settings.empty())
      return fmt::format("if the conditional at line {} comes out otherwise",
                         location_of(sources_, token.branch->first().directive.front().location).line);
    std::vector<std::string> flags;
    for (const MacroSetting& setting : settings) {
      const auto& [name, is_defined, value] = setting;
      if (is_redefined(setting)) return fmt::format("if the source's definition of '{}' is changed", name.str());
      flags.push_back(fmt::format("-{}{}{}{}", is_defined ? 'D' : 'U', name.str(), value.empty() ? "" : "=", value));
    }
    for (const auto& [name, is_defined, value] : settings) {
      if (name == "__CUDA_ARCH__" && value.size() > 2 && value.ends_with('0'))
        return fmt::format("for another architecture, as with `--arch sm_{}`", value.substr(0, value.size() - 1));
    }
    if (llvm::any_of(settings, is_compilers))
      return fmt::format("for another architecture or compiler, as with `{}`", fmt::join(flags, " "));
    return fmt::format("with `-- {}`", fmt::join(flags, " "));
  }

  const ParsedFile& parsed_;
  const UserText& text_;
  const clang::SourceManager& sources_;
  const Signs signs_;
  llvm::DenseMap<clang::FileID, std::string> paths_;
};

}  // namespace

void list_inactive_branches(const ParsedFile& parsed, FileDiagnostics& diagnostics) {
  // Most small files have no conditional at all, and are spared being read again.
  const auto has_conditional = [](llvm::StringRef text) { return text.contains("endif"); };
  if (!parsed.program().host_templates.empty() ||
      llvm::any_of(users_texts(parsed.ast().getSourceManager(), parsed.parser().record().entered), has_conditional))
    Lister(parsed).list(diagnostics);
}

}  // namespace lds
