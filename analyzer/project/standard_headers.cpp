#include "analyzer/project/standard_headers.h"

#include <llvm/ADT/STLExtras.h>

#include <deque>

#include "analyzer/project/include_path.h"

namespace lds {
namespace {

/// A library of hundreds of headers has shown its standard ones by then.
constexpr std::size_t kMostFilesRead = 100;

bool may_configure_library(llvm::StringRef text) {
  return llvm::any_of(std::array{"define _GLIBCXX", "undef _GLIBCXX", "define _LIBCPP", "define __STDC"},
                      [&](llvm::StringRef words) { return text.contains(words); });
}

}  // namespace

std::set<std::string> standard_headers_of(const SourceFile& file, const std::vector<std::string>& folders) {
  std::set<std::string> headers;
  std::set<std::string> seen;
  for (std::deque<SourceFile> waiting = {file}; !waiting.empty(); waiting.pop_front()) {
    const SourceFile& includer = waiting.front();
    if (may_configure_library(includer.text)) return {};
    for (const IncludeDirective& include : includes_in(includer.text)) {
      if (include.is_conditional) continue;
      const std::optional<std::string> own = resolve_include(include, includer.path, nullptr, folders);
      if (!own && llvm::is_contained(kHeavyStandardHeaders, std::string_view(include.name)))
        headers.emplace(include.name);
      if (own && seen.size() < kMostFilesRead && seen.insert(real_path(*own)).second)
        waiting.push_back({*own, text_or_nothing(*own)});
    }
  }
  return headers;
}

}  // namespace lds
