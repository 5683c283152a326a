#include "tests/support/tile_generator.h"

#include <fmt/format.h>

namespace lds::test {
namespace {

std::string element_of(Random& random, const std::string& tile, const std::string& row, const std::string& column,
                       const std::string& pitch, const std::string& helper) {
  switch (random.between(0, 4)) {
    case 0: return fmt::format("*({} + ({}) * {} + ({}))", tile, row, pitch, column);
    case 1: return fmt::format("({} + ({}) * {})[{}]", tile, row, pitch, column);
    case 2: return fmt::format("{}({}, {}, {}, {})", helper, tile, row, column, pitch);
    default: return fmt::format("{}[({}) + {} * ({})]", tile, column, pitch, row);
  }
}

}  // namespace

std::string generate_tile_kernel(Random& random, const std::string& name) {
  const int columns = random.pick({16, 32, 32, 48});
  const std::string knob = name + "_pad";
  const std::string helper = name + "_at";
  const auto pitch = random.pick<std::string>(
      {"W", std::to_string(columns), fmt::format("(W + {})", knob), fmt::format("(W + {})", knob)});
  const auto element = [&](const char* tile, const std::string& row, const std::string& column) {
    return element_of(random, tile, row, column, pitch, helper);
  };

  std::string body;
  for (const char* tile : {"a", "b"})
    body += fmt::format("  for (int i = t; i < 32 * W; i += 256) {} = i * 2654435761u >> {};\n",
                        element(tile, "i / W", "i % W"), random.between(3, 9));
  body += "  __syncthreads();\n  sum += " + element("a", "t % 32", "t / 32") + ";\n";
  for (int uses = random.between(1, 2); uses > 0; --uses) {
    const char* tile = random.pick({"a", "b"});
    body += "  sum *= 31;\n  " +
            random.pick<std::string>({
                fmt::format("sum += {};", element(tile, "t % 32", "t / 32 + 4")),
                fmt::format("sum += {};", element(tile, "t / 16", "t % 16")),
                fmt::format("sum += {};", element(tile, "t % 16", "t / 32 + n")),
                fmt::format("if (n > 3) sum += {};", element(tile, "t % 16", "W + 2")),
                fmt::format("sum += {};", element(tile, "t % 16", "W + 2")),
                fmt::format("if (n > 3) sum += {}[t];", tile),
                fmt::format("sum += buffer[t + {}];", random.pick({0, 32 * columns})),
                fmt::format("sum += {};", knob),
                fmt::format("if (n > 3) sum += {};", knob),
                fmt::format("__syncthreads(); buffer[t] = sum; __syncthreads(); sum += buffer[255 - t]; "
                            "__syncthreads(); out[t] = sum; return;"),
            }) +
            "\n";
  }
  return fmt::format(
      "constexpr int {1} = 0;\n__device__ unsigned& {2}(unsigned* p, int row, int col, int pitch) {{ return p[row * "
      "pitch + col]; }}\n"
      "__global__ void {0}(unsigned* out, int n) {{\n  constexpr int W = {3};\n  __shared__ unsigned buffer[2 * 32 * "
      "{4}];\n"
      "  unsigned* a = buffer;\n  unsigned* b = {5} + 32 * {4};\n  const int t = threadIdx.x;\n  unsigned sum = "
      "0;\n{6}  out[t] = sum;\n}}\n",
      name, knob, helper, columns, pitch, random.pick({"a", "buffer"}), body);
}

}  // namespace lds::test
