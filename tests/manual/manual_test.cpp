#include <catch2/catch.hpp>
#include <filesystem>
#include <regex>
#include <span>
#include <sstream>

#include "support/process.h"
#include "tests/support/files.h"

namespace lds::test {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> pages() {
  std::vector<fs::path> found = {project_path("README.md")};
  for (const char* folder : {"docs", "examples"}) {
    for (const fs::path& file : fs::recursive_directory_iterator(project_path(folder))) {
      if (file.extension() == ".md") found.push_back(file);
    }
  }
  return found;
}

std::vector<std::string> lines_of(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

struct Step {
  std::string command;
  std::vector<std::string> output;
};

/// Those of the console blocks, less the ones under a comment that says that they need a GPU.
std::vector<Step> steps_in(const std::string& page) {
  std::vector<Step> steps;
  bool is_inside = false;
  std::string before;
  for (const std::string& line : lines_of(page)) {
    if (line.starts_with("```")) {
      is_inside = line == "```console" && before != "<!-- needs a GPU -->";
    } else if (is_inside && line.starts_with("$ ")) {
      steps.push_back({line.substr(2)});
    } else if (is_inside) {
      steps.back().output.push_back(line);
    }
    before = line;
  }
  return steps;
}

/// A line of three dots stands for any lines.
bool matches(std::span<const std::string> shown, std::span<const std::string> printed) {
  if (shown.empty()) return printed.empty();
  if (shown[0] == "...")
    return matches(shown.subspan(1), printed) || (!printed.empty() && matches(shown, printed.subspan(1)));
  return !printed.empty() && shown[0] == printed[0] && matches(shown.subspan(1), printed.subspan(1));
}

std::string anchor_of(const std::string& heading) {
  std::string anchor;
  for (const unsigned char c : heading.substr(heading.find(' ') + 1)) {
    if (std::isalnum(c) != 0 || c == '-' || c == '_' || c == ' ')
      anchor += c == ' ' ? '-' : static_cast<char>(std::tolower(c));
  }
  return anchor;
}

TEST_CASE("the commands in the manual print what it shows") {
  std::size_t count = 0;
  for (const fs::path& page : pages()) {
    const ScratchFolder folder;
    fs::copy(project_path("examples"), folder.path() / "examples", fs::copy_options::recursive);
    for (const auto& [command, shown] : steps_in(read_file(page))) {
      const std::string printed =
          execute({{"bash", "-c", "exec 2>&1; PATH=$0:$PATH; " + command, LDS_BUILD_DIR "/bin"}, folder.path()}).output;
      INFO(page << "\n$ " << command << "\n" << printed);
      CHECK(matches(shown, lines_of(printed)));
      ++count;
    }
  }
  CHECK(count > 0);
}

TEST_CASE("the manual's links lead somewhere") {
  const std::regex link(R"(\]\(([^):#]*)(?:#([^)]*))?\))");
  for (const fs::path& page : pages()) {
    const std::string text = read_file(page);
    for (std::sregex_iterator each(text.begin(), text.end(), link), end; each != end; ++each) {
      INFO(page << ": " << each->str());
      const fs::path target = each->length(1) != 0 ? page.parent_path() / each->str(1) : page;
      REQUIRE(fs::exists(target));
      const auto is_anchor = [&](const std::string& line) {
        return line.starts_with('#') && anchor_of(line) == each->str(2);
      };
      CHECK((each->length(2) == 0 || std::ranges::any_of(lines_of(read_file(target)), is_anchor)));
    }
  }
}

TEST_CASE("the manual has every option") {
  const std::string help = execute({{LDS_BUILD_DIR "/bin/lds-lint", "--help"}}).output;
  const std::string page = read_file(project_path("docs/usage.md"));
  const std::regex option("--[a-z-]+");
  for (std::sregex_iterator each(help.begin(), help.end(), option), end; each != end; ++each)
    CHECK_THAT(page, Catch::Contains("`" + each->str()));
}

}  // namespace
}  // namespace lds::test
