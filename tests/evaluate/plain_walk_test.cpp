#include <fmt/format.h>

#include <catch2/catch.hpp>

#include "tests/support/random.h"
#include "tests/support/snippet.h"

namespace lds::test {
namespace {

/// Writes kernels whose addresses and branches mix lanes, block indices and loop counters in every way.
/// Each random choice is a statement of its own, as the order of a call's arguments is the compiler's.
class KernelWriter {
 public:
  explicit KernelWriter(unsigned seed) : random_(seed) {}

  std::string kernel(int number) {
    variables_ = {"threadIdx.x", "threadIdx.y", "blockIdx.x", "blockIdx.y", "threadIdx.x", "n"};
    const std::string body = statements(3);
    const char* block = random_.pick({"32", "48", "dim3(16, 4)", "dim3(5, 7)", "dim3(8, 3, 3)", "100"});
    const char* grid = random_.pick({"1", "7", "40", "dim3(5, 6)", "dim3(33, 2)"});
    return fmt::format(
        "__global__ void k{0}(int* data, unsigned n) {{\n{1}}}\nvoid run{0}(int* data) {{ k{0}<<<{2}, {3}>>>(data, "
        "{4}); }}\n",
        number, body, grid, block, random_.between(1, 90));
  }

 private:
  std::string variable() { return variables_[random_.between(0, static_cast<int>(variables_.size()) - 1)]; }
  std::string number() { return fmt::to_string(random_.pick({1, 2, 3, 4, 5, 7, 8, 16, 17, 31, 32, 33, 64, 100})); }

  std::string expression(int depth) {
    if (depth == 0) return variable();
    const std::string a = expression(depth - 1);
    const std::string b = expression(random_.between(0, depth - 1));
    const std::string c = number();
    const char* form = random_.pick(
        {"({0} + {1})", "({0} * {2} + {1})", "({0} * {2} + {1})", "({0} - {1})", "({0} ^ {1})", "({0} % {2})",
         "({0} / {2})", "({0} & {2})", "({0} | {2})", "({0} >> {2} % 4)", "({0} * {1})", "min({0}, {2}u)",
         "unsigned(int({0} - {2}) / 3)", "unsigned(int({0} - 40) % {2})", "unsigned(int({0} - {2}) >> 2)",
         "({0} < {1} ? {2}u : {0})", "unsigned((unsigned char)({0} * {2}))"});
    return fmt::format(fmt::runtime(form), a, b, c);
  }

  std::string condition() {
    const std::string a = expression(random_.between(0, 2));
    const std::string b = random_.one_in(2) ? number() : expression(1);
    return fmt::format(
        fmt::runtime(random_.pick({"{} < {}", "{} >= {}", "int({} - 9) <= int({})", "{} % 3 == {} % 2", "{} != {}"})),
        a, b);
  }

  std::string access() {
    const std::string index = expression(random_.between(1, 3));
    const char* type = random_.pick({"int", "int", "char", "short", "long"});
    const char* memory = random_.pick({"memory", "memory", "data"});
    return fmt::format("((volatile {}*){})[{}]{};\n", type, memory, index, random_.pick({" = 1", " += 1"}));
  }

  std::string loop(int depth) {
    const std::string name = fmt::format("i{}", depth);
    const std::string start = random_.one_in(2) ? "0" : variable() + " % 50";
    const std::string end = random_.one_in(2) ? number() : "(" + expression(1) + " % 70)";
    const char* step = random_.pick({"++{0}", "++{0}", "{0} += 3", "{0} = {0} * 2 + 1", "++{0}, {0}_stage ^= 1",
                                     "++{0}, {0}_stage = ({0}_stage + 1) % 3"});
    variables_.insert(variables_.end(), {name, name, name + "_stage"});
    const std::string body = statements(depth - 1);
    const std::string exit = random_.one_in(4) ? "if (" + condition() + ") break;\n" : "";
    variables_.resize(variables_.size() - 3);
    return fmt::format("#pragma unroll 1\nfor (unsigned {0} = {1}, {0}_stage = 0; {0} < {2}; {3}) {{\n{4}{5}}}\n", name,
                       start, end, fmt::format(fmt::runtime(step), name), body, exit);
  }

  std::string statements(int depth) {
    std::string text;
    for (int count = random_.between(1, 2); count > 0; --count) {
      const int kind = depth == 0 ? 0 : random_.between(0, 6);
      if (kind <= 1) {
        text += access();
      } else if (kind <= 3) {
        text += "if (" + condition() + ") {\n";
        text += statements(depth - 1) + "} else {\n";
        text += random_.one_in(6) ? "return; }\n" : statements(0) + "}\n";
      } else {
        text += loop(std::min(depth, 2));
      }
    }
    return text;
  }

  Random random_;
  std::vector<std::string> variables_;
};

TEST_CASE("the symbolic evaluation equals the plain walk on generated kernels") {
  const unsigned seed = GENERATE(range(0U, 8U)) + (1000 * Catch::rngSeed());
  KernelWriter writer(seed);
  std::vector<std::string> kernels;
  std::string source = "extern __shared__ __align__(16) char memory[];\n";
  for (int number = 0; number < 20; ++number) source += kernels.emplace_back(writer.kernel(number));

  LintOptions options =
      options_from(seed % 2 == 0 ? "--arch sm_90 --max-steps 2000000000" : "--arch gfx942 --max-steps 2000000000");
  const std::vector<Input> files = {{{"generated.cu", source}}};
  const Report symbolic = lint(files, options);
  options.evaluation.plain_walk = true;
  const Report walked = lint(files, options);

  REQUIRE(symbolic.kernels.size() == kernels.size());
  REQUIRE(walked.kernels.size() == kernels.size());
  for (std::size_t i = 0; i < kernels.size(); ++i) {
    INFO("seed " << seed << "\n" << kernels[i]);
    const Totals& quick = symbolic.kernels[i].totals;
    const Totals& slow = walked.kernels[i].totals;
    CHECK(quick.certainty == Certainty::exact);
    CHECK(quick.load_cycles == slow.load_cycles);
    CHECK(quick.store_cycles == slow.store_cycles);
    CHECK(quick.conflict_cycles == slow.conflict_cycles);
    CHECK(quick.global_load_sectors == slow.global_load_sectors);
    CHECK(quick.global_store_sectors == slow.global_store_sectors);
    CHECK(quick.global_store_sectors.is_exact());
  }
}

}  // namespace
}  // namespace lds::test
