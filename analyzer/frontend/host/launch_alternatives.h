#pragma once

#include "analyzer/frontend/host/host_arithmetic.h"
#include "analyzer/frontend/host/host_run.h"
#include "analyzer/frontend/host/host_value.h"

namespace lds {

/// The values at a launch, or at a call of another file's function, with their choices still in them.
struct LaunchTerms {
  HostValue grid;
  HostValue block;
  HostValue cluster;
  HostValue shared_bytes;
  std::vector<HostValue> arguments;
};

/// Turns the choices at a launch into launches of their own.
///
/// It starts with one *region*, the path to the launch, and cuts the regions by the values of each scalar in turn. For
/// `k<<<1, big ? 64 : 32>>>(big ? 65 : 33)` the block cuts the path into "big" and "not big". The argument cuts neither
/// of those further, so there are two launches. A scalar that would make too many regions cuts none, and is unknown
/// wherever it still has several values. The block goes first, as a wrong guess of it does the most harm.
class LaunchAlternatives {
 public:
  LaunchAlternatives(TermPool& pool, SymbolTests& tests, HostArithmetic& math)
      : pool_(pool), tests_(tests), math_(math) {}

  /// The kernel and the location of each are left to the caller.
  std::vector<HostLaunch> list(const LaunchTerms& terms, HostTerm path);

 private:
  void cut(std::vector<HostTerm>& regions, HostTerm scalar);
  HostTerm value_in(HostTerm region, HostTerm scalar);
  HostArgument known_in(HostTerm region, const HostValue& value);

  TermPool& pool_;
  SymbolTests& tests_;
  HostArithmetic& math_;
};

}  // namespace lds
