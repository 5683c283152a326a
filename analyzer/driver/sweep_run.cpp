#include "analyzer/driver/sweep_run.h"

#include <fmt/ranges.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include "analyzer/core/instance_name.h"
#include "analyzer/driver/lint.h"
#include "analyzer/fix/editable_text.h"
#include "analyzer/fix/occupancy.h"
#include "support/input_error.h"

namespace lds {
namespace {

class Sweeper {
 public:
  Sweeper(std::span<const Input> inputs, std::span<const SweptName> names, LintOptions options)
      : inputs_(inputs), names_(names), options_(std::move(options)), texts_(inputs, {}) {
    options_.finds_fixes = false;
  }

  Sweep run() {
    find_definitions();
    std::vector<std::vector<std::string>> combinations(1);
    Sweep sweep;
    for (const auto& [name, values] : names_) {
      sweep.names.push_back(name);
      for (const std::vector<std::string>& start : std::exchange(combinations, {})) {
        for (const std::string& value : values) combinations.emplace_back(start).push_back(value);
      }
    }
    for (const std::vector<std::string>& values : combinations) sweep.variants.push_back(analyse_variant(values));
    return sweep;
  }

 private:
  void find_definitions() {
    FindDefinitions job;
    for (const SweptName& swept : names_) job.names.insert(swept.name);
    std::vector<FileJob> jobs;
    for (const Input& input : inputs_) jobs.push_back({&input, job});
    for (FileResult& result : JobRunner(options_).run(jobs, options_)) {
      for (const Failure& error : result.diagnostics.errors)
        throw InputError("{}: {}", cite(error.location, ""), error.message);
      for (auto& [name, own] : result.definitions) {
        NameDefinitions& all = definitions_[name];
        llvm::append_range(all.phrases, own.phrases);
        all.templates.merge(own.templates);
        all.is_argument |= own.is_argument;
        all.is_mentioned |= own.is_mentioned;
      }
    }
    for (const SweptName& swept : names_) {
      NameDefinitions& found = definitions_[swept.name];
      // A field or a position, as --arg takes them.
      found.is_argument |= swept.name.find_first_of(".[") != std::string::npos || llvm::isDigit(swept.name.front());
      if (found.is_argument || !found.phrases.empty()) continue;
      if (!found.is_mentioned)
        throw InputError("--sweep: no macro, constant, template parameter or kernel parameter is called '{}'",
                         swept.name);
      if (!found.templates.empty() &&
          llvm::none_of(options_.kernels, [](const std::string& name) { return name.ends_with('>'); }))
        throw InputError("--sweep: no launch writes out the template argument '{}'; name an instance with --kernel",
                         swept.name);
    }
  }

  static void set_template_argument(const NameDefinitions& found, const std::string& value, std::string& instance) {
    std::vector<std::string> arguments = template_arguments_in(instance);
    for (const auto& [name, position] : found.templates) {
      if (position >= arguments.size() || !("::" + name).ends_with("::" + template_name_in(instance))) continue;
      arguments[position] = value;
      instance = fmt::format("{}<{}>", template_name_in(instance), fmt::join(arguments, ", "));
    }
  }

  LintOptions options_for(const std::vector<std::string>& values) {
    LintOptions options = options_;
    std::map<std::string, std::set<TextEdit>> edits;
    for (const auto& [swept, value] : llvm::zip_equal(names_, values)) {
      const NameDefinitions& found = definitions_.at(swept.name);
      for (const auto& [file, span, precedence] : found.phrases) {
        // The lines that follow keep their numbers.
        const std::string breaks = llvm::join(std::vector<std::string>(llvm::count(span.text, '\n'), " \\\n"), "");
        if (const auto offset = EditableText(texts_.of(file)).offset_of(span))
          edits[file].insert({*offset, span.text.size(), value + breaks});
      }
      for (std::string& instance : options.kernels) set_template_argument(found, value, instance);
      if (found.is_argument) options.overrides.arguments[swept.name] = value;
      if (!found.is_argument && found.phrases.empty() && found.templates.empty())
        options.flags =
            combine(options.flags, read_compile_flags(std::array{fmt::format("-D{}={}", swept.name, value)}));
    }
    for (const auto& [file, own] : edits) {
      const std::vector<TextEdit> sorted(own.begin(), own.end());
      if (std::ranges::adjacent_find(sorted, [](const TextEdit& a, const TextEdit& b) { return overlap({a}, {b}); }) !=
          sorted.end())
        throw InputError("--sweep: two of the names get their values from the same text in {}", shortest_path(file));
      options.edited_texts[file] = apply_edits(texts_.of(file), sorted);
    }
    return options;
  }

  SweepVariant analyse_variant(const std::vector<std::string>& values) {
    const LintOptions options = options_for(values);
    JobRunner runner(options);
    Analysis analysis = analyse(inputs_, options, runner);
    std::map<std::string, Architecture> targets;
    for (const AnalysedFile& file : analysis.files) {
      for (const Architecture& target : file.result.targets) targets.emplace(target.name, target);
    }
    Report report = make_report(std::move(analysis), {}, options, runner);
    SweepVariant variant{values, {}, report.failures};
    for (KernelPrediction& kernel : report.kernels) {
      if (kernel.accesses.empty()) continue;
      SweepVariant::Row row;
      if (kernel.dynamic_shared_bytes) {
        row.shared_bytes = kernel.static_shared_bytes + *kernel.dynamic_shared_bytes;
        row.blocks_per_unit = blocks_per_unit(kernel, targets.at(kernel.architecture), *row.shared_bytes);
      }
      row.kernel = std::move(kernel);
      variant.rows.push_back(std::move(row));
    }
    return variant;
  }

  std::span<const Input> inputs_;
  std::span<const SweptName> names_;
  LintOptions options_;
  SourceTexts texts_;
  std::map<std::string, NameDefinitions> definitions_;
};

}  // namespace

Sweep run_sweep(std::span<const Input> inputs, std::span<const SweptName> names, LintOptions options) {
  return Sweeper(inputs, names, std::move(options)).run();
}

}  // namespace lds
