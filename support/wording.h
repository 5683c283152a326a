#pragma once

#include <string_view>

namespace lds {

/// How one kind of assumption, reason or refusal is shown. Code tells such things apart by their kind, and never by
/// their words, so the words may change freely.
struct Wording {
  std::string_view name;      ///< For the JSON. Users' scripts rely on it, so it never changes.
  std::string_view sentence;  ///< A format string, in which `{subject}` and the like stand for the particulars.
};

}  // namespace lds
