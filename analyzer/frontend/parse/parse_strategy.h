#pragma once

#include <memory>
#include <optional>

#include "analyzer/frontend/parse/parsed_file.h"

namespace lds {

/// What the first parse of a file adds to its text.
SourcePatches first_patches(const ParseInput& input);

/// Decides every parse of a file for one architecture. Most files take one. A file is parsed again only for one of the
/// reasons in ParseRecord::Reason, and each time is logged. A start that is
/// given up for its standard includes counts as part of the parse after it.
class ParseStrategy {
 public:
  enum class Product : std::uint8_t { ast, code };

  /// The input and the environment must outlive it, and whatever it returns. The input may gain the flags of a build
  /// file.
  ParseStrategy(ParseInput& input, const ParseEnvironment& environment, Product product)
      : input_(input), environment_(environment), product_(product) {}

  /// With the recipe of an earlier pass, this parses once. Without one, it searches for the best.
  std::unique_ptr<ParsedFile> parse(const std::optional<ParseRecipe>& recipe);

  /// For an input that lacks the device's macros, and that has any build file's flags already.
  std::unique_ptr<ParsedFile> parse_host_side(const ParseRecipe& recipe) const;

 private:
  using Reason = ParseRecord::Reason;

  std::unique_ptr<ParsedFile> run_clang(const ParseRecipe& recipe, Reason reason, bool stops_for_sdk = false) const;
  std::unique_ptr<ParsedFile> parse_with(ParseRecipe recipe, Reason reason, bool stops_for_sdk = false) const;
  std::unique_ptr<ParsedFile> parse_with(HeaderSet headers, SourcePatches patches, Reason reason,
                                         bool stops_for_sdk = false) const;
  std::unique_ptr<ParsedFile> parse_with_first_of(std::vector<HeaderSet>& header_sets, const SourcePatches& patches,
                                                  Reason reason) const;
  void search();
  void try_build_file();
  void try_lost_instances();
  void try_as_clang();
  bool try_more_headers(bool (*is_lacking)(const ParseLosses&));
  void keep_if_better(std::unique_ptr<ParsedFile> next);
  SourcePatches patches_needed() const;
  void add_instances(const clang::FunctionDecl& pattern, SourcePatches& patches) const;

  ParseInput& input_;
  const ParseEnvironment& environment_;
  Product product_;
  std::vector<HeaderSet> header_sets_;
  std::unique_ptr<ParsedFile> best_;
  bool admits_clang_ = false;
  std::optional<BuildFile> build_file_;
};

}  // namespace lds
