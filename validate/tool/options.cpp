#include "validate/tool/options.h"

#include <algorithm>
#include <charconv>

#include "support/input_error.h"
#include "support/text.h"

namespace lds::validate {
namespace {

constexpr std::array<std::string_view, 6> kTaskNames = {"ladder", "run", "compare", "probe", "report", "try"};

using Value = const std::string&;

void read_size(Options& options, Value text) {
  int size = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), size);
  if (error != std::errc() || *end != '\0' || size < 2048 || size > 32768)
    throw InputError("--size takes a number from 2048 to 32768; found '{}'", text);
  options.size = size;
}

unsigned positive_number(std::string_view flag, Value text) {
  unsigned number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || *end != '\0' || number == 0)
    throw InputError("{} takes a positive whole number; found '{}'", flag, text);
  return number;
}

void pass_to_linter(Options& options, const char* flag, Value value) {
  options.lint_options = options.lint_options + Words{flag, value};
}

struct Flag {
  std::string_view name;
  std::string_view tasks;
  void (*read)(Options& options, Value value);
  bool takes_value = true;
};

constexpr auto kFlags = std::to_array<Flag>({
    {"--predictions", "ladder run compare try", [](Options& o, Value v) { o.predictions = v; }},
    {"--counters", "compare", [](Options& o, Value v) { o.counters.emplace_back(v); }},
    {"--arch", "ladder run compare probe try", [](Options& o, Value v) { o.host.architecture = v; }},
    {"--out", "ladder run probe try", [](Options& o, Value v) { o.folder = v; }},
    {"--launcher", "ladder run probe try", [](Options& o, Value v) { o.host.launcher = split_words(v); }},
    {"--profiler", "ladder run probe try", [](Options& o, Value v) { o.host.profiler = v; }},
    {"--profiler-options", "run try",
     [](Options& o, Value v) { o.host.profiler_options = o.host.profiler_options + split_words(v); }},
    {"--max-seconds", "ladder run probe try",
     [](Options& o, Value v) { o.host.max_seconds = positive_number("--max-seconds", v); }},
    {"--compiler", "ladder probe", [](Options& o, Value v) { o.compiler = v; }},
    {"--size", "ladder", read_size},
    {"--predict-only", "ladder try", [](Options& o, Value) { o.only_predicts = true; }, false},
    {"--readings", "probe", [](Options& o, Value v) { o.readings = v; }},
    {"--source", "run try", [](Options& o, Value v) { o.sources.push_back(v); }},
    {"--flags", "run try", [](Options& o, Value v) { o.compiler_flags = o.compiler_flags + split_words(v); }},
    {"--kernel", "run try", [](Options& o, Value v) { pass_to_linter(o, "--kernel", v); }},
    {"--block", "run try", [](Options& o, Value v) { pass_to_linter(o, "--block", v); }},
    {"--grid", "run try", [](Options& o, Value v) { pass_to_linter(o, "--grid", v); }},
    {"--arg", "run try", [](Options& o, Value v) { pass_to_linter(o, "--arg", v); }},
    {"--confirm", "try", [](Options& o, Value) { o.lint_options.emplace_back("--confirm"); }, false},
    {"--unsafe-fixes", "try", [](Options& o, Value) { o.lint_options.emplace_back("--unsafe-fixes"); }, false},
    {"--build", "try", [](Options& o, Value v) { o.build = v; }},
    {"--output", "try", [](Options& o, Value v) { o.outputs.push_back(v); }},
    {"--ignore", "try", [](Options& o, Value v) { o.ignored.push_back(v); }},
    {"--runs", "try", [](Options& o, Value v) { o.runs = positive_number("--runs", v); }},
});

/// Returns how many words it took.
std::size_t read_flag(std::span<const std::string> words, std::string_view task, Options& options) {
  const std::size_t equals = words[0].find('=');
  const std::string name = words[0].substr(0, equals);
  const auto* flag = std::ranges::find(kFlags, name, &Flag::name);
  if (flag == kFlags.end() || !contains(flag->tasks, task))
    throw InputError("`{}` has no option '{}'; see --help{}", task, name,
                     task == "run" || task == "try" ? ", and put the program after `--`" : "");
  const bool is_joined = equals != std::string::npos;
  if (!flag->takes_value) {
    if (is_joined) throw InputError("{} takes no value", name);
    flag->read(options, "");
    return 1;
  }
  const std::string next = words.size() > 1 ? words[1] : "";
  const std::string value = is_joined ? words[0].substr(equals + 1) : next;
  if (value.empty() || (!is_joined && value == "--")) throw InputError("{} needs a value", name);
  flag->read(options, value);
  return is_joined ? 1 : 2;
}

void check_completeness(const Options& options) {
  if (options.task == Task::compare && (options.predictions.empty() || options.counters.empty()))
    throw InputError("`compare` needs --predictions P.json and --counters C.csv");
  if (options.task == Task::run && options.program.empty())
    throw InputError("`run` needs a program: lds-validate run -- ./my_program");
  if (options.task == Task::try_edits && (options.only_predicts ? options.program.empty() && options.sources.empty()
                                                                : options.program.empty() || options.build.empty()))
    throw InputError(
        "`try` needs a build command and a program: lds-validate try --build 'nvcc -O3 app.cu -o app' -- ./app");
  if (options.task == Task::report && options.folder.empty())
    throw InputError("`report` needs the folder that `ladder` wrote");
  if (options.only_predicts && options.host.architecture.empty())
    throw InputError("--predict-only needs the GPU's --arch, such as sm_90 or gfx942");
  const bool predicts = options.only_predicts || !options.sources.empty() || !options.lint_options.empty() ||
                        !options.compiler_flags.empty();
  if (predicts && !options.predictions.empty())
    throw InputError("--predictions takes the place of predicting, so it cannot go with the options for that");
}

}  // namespace

Options parse_options(std::span<const std::string> words) {
  Options options;
  const auto program = std::ranges::find(words, "--");
  const auto is_given = [&](std::string_view flag) { return std::find(words.begin(), program, flag) != program; };
  if (is_given("--help") || is_given("-h")) return options;
  if (is_given("--version")) return {Task::version};
  const auto* task = std::ranges::find(kTaskNames, words.empty() ? "" : words[0]);
  if (task == kTaskNames.end())
    throw InputError("the first word must be ladder, run, try, compare, probe or report; see --help");
  options.task = static_cast<Task>(task - kTaskNames.begin());

  for (words = words.subspan(1); !words.empty();) {
    if ((options.task == Task::run || options.task == Task::try_edits) &&
        (words[0] == "--" || !words[0].starts_with('-'))) {
      options.program.assign(words.begin() + (words[0] == "--" ? 1 : 0), words.end());
      break;
    }
    const bool is_folder = options.task == Task::report && options.folder.empty() && !words[0].starts_with('-');
    if (is_folder) options.folder = words[0];
    words = words.subspan(is_folder ? 1 : read_flag(words, *task, options));
  }
  check_completeness(options);
  return options;
}

std::string_view usage() {
  return R"(Usage: lds-validate ladder|run|try|compare|probe|report [options]

Holds the predictions of lds-lint against a GPU's counters, with ncu or rocprofv3.

  ladder                    build, check, time and profile the transpose ladder, and write its report
    --size N                the matrix's side (default: 16384)
    --predict-only          only write the predictions for --arch, to take to the GPU's host
  run -- PROGRAM ARGS...    profile your own program, and compare
    --source FILE           its kernels; may be repeated (default: PROGRAM.cu, .hip or .cpp)
    --flags 'FLAGS'         compiler flags for the source, such as '-Iinclude -DTILE=32'
    --kernel, --block, --grid, --arg      as for lds-lint
    --profiler-options 'WORDS'            such as '--launch-count 10'
  try -- PROGRAM ARGS...    in a copy of this folder, build your program with and without the edits of lds-lint, and
                            say which to keep; it takes the options of `run`, and --predict-only
    --build 'COMMAND'       builds the program, in a shell
    --output FILE           a file that the program writes, to compare too; may be repeated
    --ignore 'TEXT'         do not compare the printed lines that contain this; may be repeated
    --runs N                how often to time each program (default: 5)
    --unsafe-fixes, --confirm             as for lds-lint
  compare                   compare saved files
    --counters FILE         a profiler's CSV, or a folder of them; may be repeated
  probe                     measure single instructions against the bank rules
    --readings FILE         measure nothing: hold an earlier probe.tsv against --arch
  report FOLDER             write a ladder's report again from its files

  --predictions FILE        the JSON of lds-lint, in place of predicting here; for `try`, the folder of --predict-only
  --arch NAME               the GPU's chip or architecture file (default: ask the driver)
  --launcher 'WORDS'        put before what needs the GPU, such as 'srun --gpus 1'
  --profiler PATH, --compiler PATH
  --max-seconds N           the time for each call of the profiler (default: none for ncu; for rocprofv3 600, or
                            3600 with `run` or a launcher)
  --out FOLDER              a new folder for the run's files (default: lds-ladder, lds-run, lds-try or lds-probe)
  --version, --help

Exit status: 0 every launch compared agrees, 1 one differs or an edit is to be dropped,
2 a failure, or nothing could be compared.
)";
}

}  // namespace lds::validate
