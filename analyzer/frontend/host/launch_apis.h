#pragma once

#include <clang/AST/Expr.h>

#include <optional>

namespace lds {

/// A function of the CUDA or HIP runtime that launches a kernel. The numbers are positions among its arguments.
struct LaunchApi {
  enum class Shape : std::uint8_t {
    arguments,  ///< The grid and the block are two arguments.
    fields,     ///< They are the fields `gridDim` and `blockDim` of a struct that is passed by its address.
  };
  enum class Arguments : std::uint8_t {
    packed,  ///< An array has the address of each.
    listed,  ///< They are the call's last arguments.
  };

  llvm::StringLiteral name;  ///< Without `cuda` or `hip`.
  Shape shape = Shape::arguments;
  unsigned shape_at = 0;
  /// A graph's node has neither of these, since its struct has the fields `func` and `kernelParams`.
  std::optional<unsigned> kernel_at;
  std::optional<unsigned> arguments_at;
  Arguments arguments = Arguments::packed;
  std::optional<unsigned> bytes_at;  ///< The size of the dynamic shared memory, if that is an argument.
};

/// Null unless the call is of one of those.
const LaunchApi* launch_api_of(const clang::CallExpr& call);

/// Whether it is a call of the runtime that takes a kernel, and only asks about it or sets its attributes.
bool only_describes_kernel(const clang::CallExpr& call);

}  // namespace lds
