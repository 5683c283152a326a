#pragma once

#include <span>

#include "analyzer/frontend/tiles/constants.h"
#include "analyzer/frontend/tiles/tile_flow.h"

namespace lds {

/// Finds the constants of a kernel that go into shared addresses and into nothing else.
class KnobFinder {
 public:
  using Mention = KernelCode::Mention;

  /// `flows` are those of all the kernel's arrays.
  KnobFinder(const KernelCode& code, Constants& constants, const FunctionUsers& users,
             llvm::ArrayRef<const TileFlow*> flows);

  /// Those that a pitch grows in step with, each with what it adds to that. One that also sets the number of rows is
  /// left out.
  std::vector<std::pair<const Constant*, std::int64_t>> of_pitch(const clang::Expr& pitch, const TileFlow::Tile& tile);

  /// Those that choose among an array's layouts or set the period of an XOR, each with the definitions to try.
  std::vector<std::pair<const Constant*, std::vector<std::string>>> of_indices(const TileFlow& flow);

  /// None if its definition cannot be edited.
  std::optional<Knob> describe(const Constant& constant) const;

 private:
  using Visit = llvm::function_ref<bool(const clang::Expr&)>;
  using Followed = std::set<const void*>;

  void walk(const clang::Stmt* statement, Visit visit, Followed& followed);
  void walk_statements(const clang::Stmt* statement, const clang::FunctionDecl& function, Visit visit,
                       Followed& followed);
  std::vector<const clang::Expr*> roots_of(const TileFlow& flow);
  std::vector<std::string> alternatives_in(const clang::Expr& expression, bool is_in_xor, const Constant*& knob);
  void add_reach(const Constant& constant, Reach& reach, std::set<std::string>& names) const;
  void add_reach_of_name(llvm::StringRef name, Reach& reach, std::set<std::string>& names) const;
  void add_twins(const Constant& constant, Knob& knob) const;
  bool is_asserted(llvm::StringRef name) const;

  const KernelCode& code_;
  Constants& constants_;
  const FunctionUsers& users_;
  std::set<const Constant*> used_otherwise_;
  std::set<const Constant*> in_indices_;
};

}  // namespace lds
