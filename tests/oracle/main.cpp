// Lints some sources both ways, and lists the launches on which the model of the compiler is wrong. docs/accuracy.md
// has the method.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdio>
#include <deque>
#include <future>
#include <nlohmann/json.hpp>
#include <thread>

#include <iostream>
#include "support/input_error.h"
#include "tests/benchmark/source_list.h"
#include "tests/oracle/comparison.h"

namespace lds::oracle {
namespace {

using benchmark::ListedSource;

struct Reports {
  nlohmann::json modelled;
  nlohmann::json compiled;
};

class Oracle {
 public:
  Oracle(Path kept, Words options) : kept_(std::move(kept)), options_(std::move(options)) {
    std::filesystem::create_directories(kept_);
  }

  /// A change to the model leaves the compiler's counts as they are, so those are kept from one run to the next.
  Reports lint_both_ways(const ListedSource& source) const {
    const std::string key = fmt::format("{} {}", source.folder.string(), fmt::join(command_for(source, ""), " "));
    const Path kept = kept_ / fmt::format("{}-{:x}.json", source.path.stem().string(), std::hash<std::string>()(key));
    if (!exists(kept)) write_bytes(kept, lint(source, "--confirm"));
    return {nlohmann::json::parse(lint(source, "--no-confirm")), nlohmann::json::parse(read_bytes(kept))};
  }

 private:
  Words command_for(const ListedSource& source, const std::string& way) const {
    return Words{LDS_LINT, "--format=json", "--no-advice", way} + options_ + Words{source.path, "--"} + source.flags;
  }

  std::string lint(const ListedSource& source, const std::string& way) const {
    const Finished run = execute({command_for(source, way), source.folder});
    if (run.output.empty()) throw InputError("lds-lint {} on {} {}", way, source.path.string(), run.describe());
    return run.output;
  }

  Path kept_;
  Words options_;
};

int run(const Words& arguments) {
  if (arguments.size() < 2)
    throw InputError("expected a folder for the compiler's counts, a list of sources, and any options of lds-lint");
  const Oracle oracle(arguments[0], {arguments.begin() + 2, arguments.end()});
  std::vector<ListedSource> sources;
  for (const auto& [section, listed] : benchmark::read_list(arguments[1]))
    sources.insert(sources.end(), listed.begin(), listed.end());
  Comparison comparison;
  std::deque<std::future<Reports>> running;
  auto next = sources.begin();
  for (const ListedSource& source : sources) {
    while (next != sources.end() && running.size() <= std::thread::hardware_concurrency())
      running.push_back(std::async(std::launch::async, &Oracle::lint_both_ways, &oracle, *next++));
    const Reports reports = running.front().get();
    running.pop_front();
    if (const std::string text = comparison.add(reports.modelled, reports.compiled); !text.empty())
      fmt::print("== {}\n{}", (source.folder / source.path).string(), text);
    std::fflush(stdout);
  }
  fmt::print("{}", comparison.summary());
  return comparison.all_agree() ? 0 : 1;
}

}  // namespace
}  // namespace lds::oracle

int main(int count, char** arguments) {
  try {
    return lds::oracle::run({arguments + 1, arguments + count});
  } catch (const std::exception& error) {
    std::cerr << "error: " << error.what() << '\n';
    return 2;
  }
}
