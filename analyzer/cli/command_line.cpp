#include "analyzer/cli/command_line.h"

#include <fmt/ranges.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringRef.h>

#include "analyzer/cli/sweep_option.h"
#include "analyzer/project/launch_hint.h"
#include "model/hardware/catalog.h"
#include "support/input_error.h"
#include "support/text.h"

namespace lds {
namespace {

using llvm::StringRef;

void read_argument(CommandLine& line, StringRef text) {
  const auto [name, value] = text.split('=');
  if (name.empty() || value.empty()) throw InputError("--arg takes NAME=VALUE; found '{}'", text.str());
  line.options.overrides.arguments[plain_parameter_name(name)] = value;
}

void read_kernel(CommandLine& line, StringRef name) {
  if (!is_safe_to_compile(name)) {
    throw InputError("--kernel takes a name such as 'reduce<float, 256>'; found '{}'", name.str());
  }
  line.options.kernels.push_back(name.trim().str());
}

template <class Enum>
Enum choice_of(std::string_view flag, StringRef word, llvm::ArrayRef<std::string_view> names) {
  const auto* found = std::ranges::find(names, std::string_view(word));
  if (found == names.end())
    throw InputError("{} takes {} or {}; found '{}'", flag, fmt::join(names.begin(), names.end() - 1, ", "),
                     names.end()[-1], word.str());
  return static_cast<Enum>(found - names.begin());
}

void read_dumps(CommandLine& line, StringRef names) {
  for (const StringRef name : llvm::split(names, ','))
    line.options.dumps.insert(choice_of<Dump>("--dump", name, kDumpNames));
}

void read_editing(CommandLine& line, CommandLine::Editing editing) {
  if (line.editing != CommandLine::Editing::none && line.editing != editing)
    throw InputError("give either --diff or --fix");
  line.editing = editing;
}

void read_explain(CommandLine& line, StringRef where) {
  if (const std::optional<FindingCode> code = code_named(where)) {
    line.task = CommandLine::Task::describe_code;
    line.code = *code;
    return;
  }
  if (const auto meant = nearest_word(where, kFindingCodes))
    throw InputError("--explain: there is no code '{}'; did you mean {}?", where.str(), *meant);
  const std::size_t colon = where.rfind(':');
  line.explain = {colon != StringRef::npos ? where.take_front(colon).str() : ""};
  if (!where.empty() && (where.substr(colon + 1).getAsInteger(10, line.explain->line) || line.explain->line == 0))
    throw InputError(
        "--explain takes a finding code, or a line as in --explain=21 or --explain=kernel.cu:21; found '{}'",
        where.str());
}

void add_architecture(CommandLine& line, Architecture architecture) {
  std::vector<Architecture>& chosen = line.options.architectures;
  const auto known = std::ranges::find(chosen, architecture.name, &Architecture::name);
  if (known == chosen.end()) {
    chosen.push_back(std::move(architecture));
  } else if (architecture.gpus.size() == 1) {
    known->gpus = architecture.gpus;
  }
}

void read_fail_on(CommandLine& line, StringRef level) {
  if (!llvm::is_contained({"warning", "note", "never"}, level)) {
    throw InputError("--fail-on takes warning, note or never; found '{}'", level.str());
  }
  line.fail_on = level == "note" ? Severity::note : Severity::warning;
  if (level == "never") line.fail_on.reset();
}

void read_baseline(CommandLine& line, StringRef path, bool writes) {
  if (!line.baseline.empty() && line.writes_baseline != writes)
    throw InputError("give either --baseline or --write-baseline");
  line.baseline = path;
  line.writes_baseline = writes;
}

template <class Number>
void read_positive(std::string_view flag, StringRef text, Number& number) {
  if (text.getAsInteger(10, number) || number < 1)
    throw InputError("{} takes a positive whole number; found '{}'", flag, text.str());
}

enum class Takes : std::uint8_t { nothing, value, optional_value };

struct Flag {
  llvm::StringLiteral name;
  Takes takes;
  void (*read)(CommandLine& line, StringRef value);
};

constexpr auto kFlags = std::to_array<Flag>({
    {"--arch", Takes::value,
     [](CommandLine& line, StringRef v) { add_architecture(line, find_architecture(v.str())); }},
    {"--all-archs", Takes::nothing, [](CommandLine& line, StringRef) { line.options.takes_all_targets = true; }},
    {"--headers", Takes::value,
     [](CommandLine& line, StringRef v) {
       line.options.headers = choice_of<HeaderChoice>("--headers", v, {"auto", "built-in", "installed"});
     }},
    {"--verbose", Takes::nothing, [](CommandLine& line, StringRef) { line.is_verbose = true; }},
    {"--gpu", Takes::value, [](CommandLine& line, StringRef v) { add_architecture(line, find_gpu(v.str())); }},
    {"--format", Takes::value,
     [](CommandLine& line, StringRef v) {
       line.format = choice_of<CommandLine::Format>("--format", v, {"text", "json", "html", "sarif", "github"});
     }},
    {"--sort", Takes::value,
     [](CommandLine& line, StringRef v) { line.options.ranks = choice_of<bool>("--sort", v, {"source", "cycles"}); }},
    {"--explain", Takes::optional_value, read_explain},
    {"--diff", Takes::nothing, [](CommandLine& line, StringRef) { read_editing(line, CommandLine::Editing::diff); }},
    {"--fix", Takes::nothing, [](CommandLine& line, StringRef) { read_editing(line, CommandLine::Editing::fix); }},
    {"--unsafe-fixes", Takes::nothing, [](CommandLine& line, StringRef) { line.options.allows_unsafe_fixes = true; }},
    {"--no-advice", Takes::nothing, [](CommandLine& line, StringRef) { line.options.finds_fixes = false; }},
    {"--kernel", Takes::value, read_kernel},
    {"--block", Takes::value,
     [](CommandLine& line, StringRef v) { line.options.overrides.block = parse_dim3("--block", v); }},
    {"--grid", Takes::value,
     [](CommandLine& line, StringRef v) { line.options.overrides.grid = parse_dim3("--grid", v); }},
    {"--arg", Takes::value, read_argument},
    {"--sweep", Takes::value, [](CommandLine& line, StringRef v) { read_sweep(v, line.swept); }},
    {"--fail-on", Takes::value, read_fail_on},
    {"-p", Takes::value, [](CommandLine& line, StringRef v) { line.selection.build = v; }},
    {"--target", Takes::value, [](CommandLine& line, StringRef v) { line.selection.target = v; }},
    {"--stdin-filename", Takes::value, [](CommandLine& line, StringRef v) { line.piped_name = v; }},
    {"--lsp", Takes::nothing, [](CommandLine& line, StringRef) { line.task = CommandLine::Task::serve_editor; }},
    {"--changed", Takes::nothing, [](CommandLine& line, StringRef) { line.selection.are_changed = true; }},
    {"--baseline", Takes::value, [](CommandLine& line, StringRef v) { read_baseline(line, v, false); }},
    {"--write-baseline", Takes::value, [](CommandLine& line, StringRef v) { read_baseline(line, v, true); }},
    {"--max-steps", Takes::value,
     [](CommandLine& line, StringRef v) { read_positive("--max-steps", v, line.options.evaluation.steps); }},
    {"--max-seconds", Takes::value,
     [](CommandLine& line, StringRef v) {
       ProcessLimits& limits = line.options.workers.limits;
       read_positive("--max-seconds", v, limits.seconds);
       limits.seconds_with_compiler = limits.seconds;
     }},
    {"--max-memory", Takes::value,
     [](CommandLine& line, StringRef v) { read_positive("--max-memory", v, line.options.workers.limits.mebibytes); }},
    {"--jobs", Takes::value,
     [](CommandLine& line, StringRef v) { read_positive("--jobs", v, line.options.workers.limits.jobs); }},
    {"--no-cache", Takes::nothing, [](CommandLine& line, StringRef) { line.uses_cache = false; }},
    {"--confirm", Takes::optional_value,
     [](CommandLine& line, StringRef v) {
       line.options.confirms = true;
       line.options.compiler = v;
     }},
    {"--no-confirm", Takes::nothing, [](CommandLine& line, StringRef) { line.options.confirms = false; }},
    {"--dump", Takes::value, read_dumps},
    {"--verify-ir", Takes::nothing, [](CommandLine& line, StringRef) { line.options.verifies_ir = true; }},
    {"--no-fork", Takes::nothing, [](CommandLine& line, StringRef) { line.options.workers.forks = false; }},
    {"--strict", Takes::nothing, [](CommandLine& line, StringRef) { line.strict = true; }},
    {"--list-archs", Takes::nothing,
     [](CommandLine& line, StringRef) { line.task = CommandLine::Task::list_architectures; }},
    {"--version", Takes::nothing, [](CommandLine& line, StringRef) { line.task = CommandLine::Task::version; }},
    {"--help", Takes::nothing, [](CommandLine& line, StringRef) { line.task = CommandLine::Task::help; }},
    {"-h", Takes::nothing, [](CommandLine& line, StringRef) { line.task = CommandLine::Task::help; }},
});

const Flag& find_flag(StringRef name) {
  const Flag& nearest =
      *std::ranges::min_element(kFlags, {}, [&](const Flag& flag) { return flag.name.edit_distance(name); });
  if (nearest.name == name) return nearest;
  if (!name.starts_with("--")) throw InputError("unknown option '{}'; compiler flags go after `--`", name.str());
  if (nearest.name.edit_distance(name) > 2) throw InputError("unknown option '{}'; see --help", name.str());
  throw InputError("unknown option '{}'; did you mean {}?", name.str(), nearest.name.str());
}

/// Returns how many of the words after the first it took.
std::size_t read_flag(std::span<const std::string> words, CommandLine& line) {
  const auto [name, joined] = StringRef(words[0]).split('=');
  const Flag& flag = find_flag(name);
  const StringRef next = words.size() > 1 ? StringRef(words[1]) : StringRef();
  const bool stands_alone = name == words[0];
  if (flag.takes == Takes::nothing && !stands_alone) throw InputError("{} takes no value", name.str());
  const bool takes_next = stands_alone && (flag.takes == Takes::value || (name == "--explain" && code_named(next)));
  const StringRef value = takes_next ? next : joined;
  if (flag.takes == Takes::value && value.empty()) throw InputError("{} needs a value", name.str());
  flag.read(line, value);
  return takes_next ? 1 : 0;
}

void check_selection(const CommandLine& line, bool has_dash) {
  const Selection& selection = line.selection;
  if (has_dash && line.piped_name.empty())
    throw InputError("standard input needs its file's name; give --stdin-filename");
  if (selection.paths.empty() && selection.build.empty() && line.piped_name.empty())
    throw InputError("no file to analyse; see --help");
  if (!selection.target.empty() && selection.build.empty()) throw InputError("--target needs -p BUILD");
  if (!line.piped_name.empty() && !selection.paths.empty()) throw InputError("give either files or --stdin-filename");
}

void check_output(const CommandLine& line) {
  using enum CommandLine::Editing;
  using enum CommandLine::Format;
  if (line.editing != none && !line.options.finds_fixes)
    throw InputError("--no-advice leaves nothing for --diff or --fix to do");
  if (line.editing == diff && line.format != text)
    throw InputError("--diff prints a patch, and no other format; JSON and HTML have the patches anyway");
  if (line.editing == fix && !line.piped_name.empty() && line.format != text)
    throw InputError("--fix prints the edited standard input, and no other format");
  if (line.explain && line.format != text && line.format != html) throw InputError("--explain draws only as text");
  if (!line.swept.empty() &&
      (line.editing != none || line.explain || !line.baseline.empty() || (line.format != text && line.format != json)))
    throw InputError(
        "--sweep prints only its table, as text or JSON, so it cannot go with the options for edits, pictures or "
        "baselines");
  if (line.writes_baseline && (line.editing != none || !line.options.kernels.empty() || line.selection.are_changed))
    throw InputError(
        "--write-baseline records whole files as they are, so it cannot go with --diff, --fix, --kernel or --changed");
}

void check_server(const CommandLine& line) {
  if (!line.selection.paths.empty() || !line.piped_name.empty() || line.selection.are_changed)
    throw InputError("--lsp takes no files, as the editor sends them");
  if (line.editing != CommandLine::Editing::none || line.explain || !line.swept.empty() || line.writes_baseline ||
      line.format != CommandLine::Format::text || !line.options.dumps.empty())
    throw InputError("--lsp prints only the protocol's messages, so it cannot go with the options for other output");
  if (line.options.confirms == true)
    throw InputError("--lsp cannot go with --confirm, which would run a compiler at each keystroke");
}

}  // namespace

CommandLine parse_command_line(std::span<const std::string> words) {
  CommandLine line;
  bool has_dash = false;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const StringRef word = words[i];
    if (word == "--") {
      line.options.flags = read_compile_flags(words.subspan(i + 1));
      break;
    }
    if (word == "-") {
      has_dash = true;
    } else if (!word.starts_with('-')) {
      line.selection.paths.push_back(word.str());
    } else {
      i += read_flag(words.subspan(i), line);
    }
  }
  if (line.task == CommandLine::Task::serve_editor) check_server(line);
  if (line.task != CommandLine::Task::lint) return line;
  check_selection(line, has_dash);
  check_output(line);
  line.options.evaluation.traces_lanes = line.explain || line.format == CommandLine::Format::html;
  return line;
}

}  // namespace lds
