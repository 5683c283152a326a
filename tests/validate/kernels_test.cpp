#include <catch2/catch.hpp>
#include <iostream>

#include "model/hardware/catalog.h"
#include "tests/validate/support.h"
#include "validate/drive/toolchain.h"

namespace lds::test {
namespace {

void check_build(const std::string& compiler, const std::string& chip, const Words& flags) {
  if (!find_vendor_tool(compiler)) {
    std::cout << "SKIPPED: this needs " << compiler << '\n';
    return;
  }
  const ScratchFolder folder;
  write_kernel_sources(folder.path());
  for (const std::string name : {"ladder", "probe"}) {
    const BuiltProgram program = build_kernel_program(folder.path(), name, find_architecture(chip), "", flags);
    CHECK_THAT(execute({{program.path.string()}}).errors, Catch::StartsWith("usage: " + name));
  }
}

TEST_CASE("the ladder and the probe build and link with hipcc", "[slow]") {
  check_build("hipcc", "gfx90a", {"-Wall", "-Wextra", "-Werror"});
}

TEST_CASE("the ladder and the probe build and link with nvcc", "[slow]") {
  check_build("nvcc", "sm_90", {"-Werror", "all-warnings"});
}

}  // namespace
}  // namespace lds::test
