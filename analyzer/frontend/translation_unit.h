#pragma once

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "analyzer/core/file_diagnostics.h"
#include "analyzer/core/file_links.h"
#include "analyzer/core/kernel.h"
#include "analyzer/core/report.h"
#include "analyzer/frontend/arrays/array_uses.h"
#include "analyzer/frontend/parse/parse_request.h"
#include "analyzer/frontend/source_access.h"

namespace llvm {
class Module;
}  // namespace llvm

namespace lds {

class ParsedFile;

/// A parsed file: its kernels, their IR, and the way back from the IR to the source.
class TranslationUnit : public SourceMap {
 public:
  explicit TranslationUnit(ParseRequest request);
  TranslationUnit(const TranslationUnit&) = delete;
  TranslationUnit& operator=(const TranslationUnit&) = delete;
  ~TranslationUnit() override;

  const std::vector<Kernel>& kernels() const { return kernels_; }
  const FileDiagnostics& diagnostics() const { return diagnostics_; }
  const FileLinks& links() const { return links_; }

  /// What a later request for the file may name, to spare the search for them.
  std::optional<HeaderSet> headers_to_repeat() const { return headers_to_repeat_; }

  /// The device code, not yet optimised. It is there if there are kernels.
  llvm::Module& module() const;

  SourceAccess access_at(const Kernel& kernel, const AccessSite& site) const override;

  /// The shared arrays of the kernels. They are looked for when this is first called.
  const ArrayUses& arrays() const;

 private:
  void report_fatal(Failure error);
  void list_kernels();
  void take_launches_from_host_side();
  std::vector<Assumption> assumptions() const;

  ParseRequest request_;
  std::unique_ptr<ParsedFile> parsed_;
  std::optional<HeaderSet> headers_to_repeat_;
  std::vector<Kernel> kernels_;
  FileDiagnostics diagnostics_;
  FileLinks links_;
  mutable std::optional<ArrayUses> arrays_;
};

}  // namespace lds
