#include "analyzer/frontend/parse/branch_flags.h"

#include <optional>
#include "analyzer/frontend/clang/compiler_macros.h"

namespace lds {
namespace {

using Settings = std::optional<std::vector<MacroSetting>>;

/// Splits at each `separator` outside brackets.
std::vector<TextTokens> split(TextTokens tokens, llvm::StringRef separator) {
  std::vector<TextTokens> parts;
  const TextToken* start = tokens.begin();
  int depth = 0;
  for (const TextToken& token : tokens) {
    depth += static_cast<int>(token.text == "(") - static_cast<int>(token.text == ")");
    if (depth == 0 && token.text == separator) parts.emplace_back(std::exchange(start, &token.next()), &token);
  }
  parts.emplace_back(start, tokens.end());
  return parts;
}

Settings settle_comparison(llvm::StringRef name, llvm::StringRef relation, llvm::StringRef text, bool wanted) {
  std::int64_t number = 0;
  if (text.rtrim("uUlL").getAsInteger(0, number)) return std::nullopt;
  for (const std::int64_t step : {0, 1, -1}) {
    const bool holds = (step == 0 && relation.contains('=') && relation != "!=") || (step != 0 && relation == "!=") ||
                       (step > 0 && relation.starts_with('>')) || (step < 0 && relation.starts_with('<'));
    if (holds == wanted) return {{{name, true, std::to_string(number + step)}}};
  }
  return std::nullopt;
}

Settings settle(TextTokens condition, bool wanted) {
  for (const llvm::StringRef connective : {"||", "&&"}) {
    const std::vector<TextTokens> parts = split(condition, connective);
    if (parts.size() == 1) continue;
    // One part is enough to make a disjunction true or a conjunction false. For `defined(N) && N > 4` the last tells
    // most.
    if (wanted == (connective == "||")) return settle(wanted ? parts.front() : parts.back(), wanted);
    std::vector<MacroSetting> all;
    for (const TextTokens part : parts) {
      const Settings own = settle(part, wanted);
      if (!own) return std::nullopt;
      llvm::append_range(all, *own);
    }
    return all;
  }
  if (condition.empty()) return std::nullopt;
  const llvm::StringRef first = condition.front().text;
  if (first == "!") return settle(condition.drop_front(), !wanted);
  if (first == "(" && condition.back().text == ")") return settle(condition.drop_front().drop_back(), wanted);
  if (first == "defined" && (condition.size() == 2 || condition.size() == 4))
    return {{{condition[condition.size() / 2].text, wanted}}};
  if (!condition.front().is_identifier()) return std::nullopt;
  if (condition.size() == 1) return {{{first, true, wanted ? "" : "0"}}};
  const bool compares =
      condition.size() == 3 && llvm::is_contained({"==", "!=", "<", "<=", ">", ">="}, condition[1].text);
  return compares ? settle_comparison(first, condition[1].text, condition[2].text, wanted) : std::nullopt;
}

Settings settle(const Branch& branch, bool wanted) {
  if (branch.keyword() == "else" || branch.is_fixed) return std::vector<MacroSetting>();
  if (!branch.keyword().ends_with("def") || branch.condition().empty()) return settle(branch.condition(), wanted);
  return {{{branch.condition().front().text, wanted != branch.keyword().ends_with("ndef")}}};
}

}  // namespace

std::vector<MacroSetting> settings_to_reach(const TextToken& token) {
  std::vector<MacroSetting> all;
  for (const Branch* branch = token.branch; branch != nullptr && !branch->is_taken; branch = branch->parent) {
    for (const Branch* tested = branch; tested != nullptr; tested = tested->earlier) {
      // An earlier condition that this parse has found false is best left as it is.
      const bool was_read = branch->parent == nullptr || branch->parent->is_taken;
      if (tested != branch && was_read && !tested->is_taken && !tested->body.empty()) continue;
      const Settings own = settle(*tested, tested == branch);
      if (!own) return {};
      for (const MacroSetting& setting : *own) {
        const auto known = std::ranges::find(all, setting.name, &MacroSetting::name);
        if (known == all.end()) {
          all.push_back(setting);
        } else if (known->is_defined && known->value.empty()) {
          known->value = setting.value;
        }
      }
    }
  }
  return all;
}

bool is_for_host_side(const std::vector<MacroSetting>& settings) {
  return !settings.empty() && llvm::all_of(settings, [](const MacroSetting& setting) {
    return !setting.is_defined && llvm::is_contained(kDeviceSideMacros, setting.name);
  });
}

}  // namespace lds
