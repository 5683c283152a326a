#pragma once

#include <span>
#include <string>
#include <vector>

#include "analyzer/core/launch_result.h"
#include "model/layout/layout_search.h"

namespace lds {

/// One array's declaration, with all that every instance, launch and architecture does to it.
class FixTarget {
 public:
  struct Use {
    const LaunchResult* launch = nullptr;
    std::size_t array = 0;  ///< An index into its `arrays`.
    const Architecture* target = nullptr;

    const ArrayProfile& profile() const { return launch->arrays[array]; }
  };

  /// A use in a launch that the report leaves out, because an earlier file has its like.
  struct Repeat {
    Use use;
    std::string file;
  };

  FixTarget(std::vector<Use> uses, std::vector<Repeat> repeats);

  /// For a reason that lies outside the source.
  void refuse(const Refusal& why) { source_.refuse(why); }

  const std::vector<Repeat>& repeats() const { return repeats_; }
  const ArraySource& source() const { return source_; }
  const std::vector<Use>& uses() const { return uses_; }

  /// In the order of the uses. Their shapes have padding only if an edit may drop it.
  const std::vector<ArrayWorkload>& workloads() const { return workloads_; }
  std::vector<LayoutCase> cases() const;

  /// What an edit may do, if nothing stands against all edits.
  LayoutConstraints constraints() const;

  /// A dynamic array's tiles may, since the size at the launch is edited too.
  bool may_grow_tiles() const { return is_dynamic() || constraints().grows; }
  bool is_dynamic() const { return workloads_.front().shape.elements() == 0; }

  /// The name of a kernel that uses it, with no scope or template arguments.
  std::string kernel_name() const;

  /// The first line that names it in code that no kernel here is compiled with, or 0.
  unsigned stray_line() const;

 private:
  std::vector<Use> uses_;
  std::vector<Repeat> repeats_;
  ArraySource source_;
  std::vector<ArrayWorkload> workloads_;
};

}  // namespace lds
