#pragma once

#include <string>

#include "tests/benchmark/source_list.h"

namespace lds::benchmark {

/// A copy of a source's folder in which a kernel is edited, so that the user's files stay as they are.
class EditedCopy {
 public:
  /// It takes the place of whatever is in `folder`.
  EditedCopy(ListedSource source, const Path& folder);

  const ListedSource& source() const { return source_; }

  /// Chooses the first kernel of a JSON report that is within the copy, which may be in a header. If there is none, it
  /// is the first one in the source's own text.
  void choose_kernel(const std::string& report);

  bool edits_header() const { return edited_ != source_.path; }

  /// Gives that kernel a first statement that it has not had before. This changes its code, and adds no line.
  void edit();

 private:
  ListedSource source_;
  Path edited_;
  std::string text_;      ///< Of that file, before any edit.
  std::size_t body_ = 0;  ///< Where the kernel's body starts in it.
  unsigned edits_ = 0;
};

}  // namespace lds::benchmark
