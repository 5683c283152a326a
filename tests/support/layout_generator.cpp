#include "tests/support/layout_generator.h"

#include <fmt/format.h>

namespace lds::test {
namespace {

class Generator {
 public:
  Generator(Random& random, std::string name)
      : random_(random),
        name_(std::move(name)),
        type_(random.pick<const char*>(
            {"unsigned", "unsigned", "unsigned", "unsigned short", "unsigned char", "unsigned long long"})),
        rank_(random.pick({1, 2, 2, 2, 3})),
        rows_(random.pick({8, 16, 32})),
        columns_(random.pick({16, 16, 32, 32, 64, 24})),
        padding_(rank_ > 1 && random.one_in(3) ? random.pick({1, 2, 4}) : 0),
        uses_padding_(padding_ != 0 && random.one_in(2)) {}

  std::string kernel() {
    const int width = columns_ + (uses_padding_ ? padding_ : 0);
    const std::string fill = random_.one_in(2) ? element(fmt::format("i / {}", width), fmt::format("i % {}", width))
                                               : element(fmt::format("i % {}", rows_), fmt::format("i / {}", rows_));
    std::string body = fmt::format(
        "  for (int i = t; i < {}; i += 256) {} = T(i * 2654435761u >> 7);\n  __syncthreads();\n", rows_ * width, fill);
    for (int reads = random_.between(1, 3); reads > 0; --reads)
      body += "  {\n" + (random_.one_in(3) ? varying_use() : use()) + "\n  }\n  sum *= 31;\n";
    const std::string shape = extents();
    return fmt::format(
        "{}__global__ void {}(unsigned* out, int n) {{\n  using T = {};\n  constexpr int W = {};\n  __shared__ "
        "__align__(16) T a{};\n"
        "  const int t = threadIdx.x;\n  unsigned sum = 0;\n{}  out[t] = sum;\n}}\n",
        preamble_, name_, type_, columns_, shape, body);
  }

 private:
  std::string extents() {
    std::string row = random_.one_in(2) ? "W" : fmt::to_string(columns_);
    if (random_.one_in(8))
      row = macro(fmt::to_string(columns_), random_.one_in(2) ? "" : fmt::format("{} + 16", columns_), "(", ")");
    if (rank_ == 1) return fmt::format("[{} * {}]", rows_, row);
    if (padding_ != 0)
      row = random_.one_in(3) ? fmt::to_string(columns_ + padding_) : fmt::format("{} + {}", row, padding_);
    return fmt::format("{}[{}][{}]", rank_ == 3 ? "[2]" : "", rows_, row);
  }

  std::string element(const std::string& row, const std::string& column) const {
    if (rank_ == 1) return fmt::format("a[({}) * W + ({})]", row, column);
    return fmt::format("a{}[{}][{}]", rank_ == 3 ? "[1]" : "", row, column);
  }

  std::string index(int extent) {
    const int factor = random_.pick({1, 1, 1, 2, 3, 4, 8});
    const int divisor = random_.pick({1, 1, 1, 8, 16, 32});
    const std::string sum = fmt::format("(t / {} * {} + {}) % {}", divisor, factor, random_.between(0, 3), extent);
    return random_.one_in(6) ? fmt::format("t & 1 ? {} : 0", sum) : sum;
  }

  std::string use() {
    const std::string row = index(rows_);
    const std::string column = index(columns_ + (uses_padding_ ? padding_ : 0));
    const std::string any = element(row, column);
    const bool is_full = padding_ == 0 || uses_padding_;
    const std::string first = element("0", "0");
    switch (random_.between(0, 15)) {
      case 0: return fmt::format("const T& r = {}; sum += r;", any);
      case 1:
        return fmt::format("auto at = [&](int y, int x) -> T& {{ return {}; }}; sum += at({}, {});", element("y", "x"),
                           row, column);
      case 2: return fmt::format("for (int k = 0; k < 8; ++k) sum = sum * 3 + {};", element(row, "k"));
      case 3: return fmt::format("int k = {}; sum += {}; sum += k;", column, element(row, "k++"));
      case 4: return fmt::format("int k = {}; sum += {}; sum += k;", row, element("k++", column));
      case 5:
        return fmt::format("__syncthreads(); if (t < {}) {} += T(t); __syncthreads(); sum += {};", rows_,
                           element("t", "3"), any);
      case 6: return fmt::format("const T* p = &{}; sum += *p;", any);
      case 7:
        return padding_ != 0
                   ? ""
                   : fmt::format("const uint4 v = *(const uint4*)&{}; sum += v.x + 3 * v.y + 5 * v.z + 7 * v.w;",
                                 element(row, "0"));
      case 8: return fmt::format("sum += {} + {};", any, element(fmt::format("{} % {}", any, rows_), "1"));
      // The rest depend on the layout.
      case 9: return is_full ? fmt::format("sum += (&{})[t % {}];", first, rows_ * columns_) : "";
      case 10: return is_full ? fmt::format("sum += {};", element("t % 2", "t % 32 + 24")) : "";
      case 11:
        return random_.one_in(2) ? fmt::format("sum += {} + sizeof(a);", any)
                                 : fmt::format("const T& r = {}; sum += (&r)[1];", element(row, "2"));
      default:
        return fmt::format("sum += {};",
                           element(fmt::format("t % {}", rows_), fmt::format("t / {} % {}", rows_, columns_)));
    }
  }

  std::string new_name() { return fmt::format("{}_{}", name_, ++names_); }

  /// Puts two versions of some text under a conditional, in one of several spellings.
  std::string choice(const std::string& plain, const std::string& wide) {
    if (random_.one_in(2)) return fmt::format("#ifdef WIDE\n{}\n#else\n{}\n#endif\n", wide, plain);
    return fmt::format("#if !defined(WIDE)\n{}\n#elif WIDE\n{}\n#endif\n", plain, wide);
  }

  /// A new macro. It has a twin unless `wide` is empty.
  std::string macro(const std::string& plain, const std::string& wide, const std::string& open = "",
                    const std::string& close = "") {
    const std::string name = new_name();
    const auto define = [&](const std::string& value) {
      return fmt::format("#define {} {}{}{}", name, open, value, close);
    };
    preamble_ += wide.empty() ? define(plain) + "\n" : choice(define(plain), define(wide));
    return name;
  }

  /// A number that is 0 in the plain build with the launch's argument, and may be 20 or 27 otherwise. It is spelt in
  /// one of the ways that a build or a launch can choose it, or in one that only looks so.
  std::string offset() {
    std::string name = new_name();
    switch (random_.between(0, 9)) {
      case 0: preamble_ += "#ifndef SHIFT\n#define SHIFT 0\n#endif\n"; return "SHIFT";
      case 1: return macro("0", "20");
      case 2: return macro(macro("0", "20"), "");
      case 3: preamble_ += choice("constexpr int " + name + " = 0;", "constexpr int " + name + " = 20;"); return name;
      case 4:
        preamble_ += fmt::format("__device__ int {}() {{\n{}}}\n", name, choice("return 0;", "return 20;"));
        return name + "()";
      case 5:
        preamble_ += fmt::format("struct {} {{ enum {{ v = {} }}; }};\n", name, macro("0", "20"));
        return name + "::v";
      case 6: return "(n - 3)";
      case 7: return "(n > 3 ? int(out[t] % 20) : 0)";
      case 8: return macro("0", "");
      default: return "(n & 0)";
    }
  }

  /// A use that keeps to its row in the plain build with the launch's argument, and may not otherwise.
  std::string varying_use() {
    const std::string row = fmt::format("t % {}", rows_ / 2);
    const std::string column = fmt::format("t / 16 % {}", columns_);
    const std::string any = element(row, column);
    const std::string name = new_name();
    switch (random_.between(0, 12)) {
      case 0: return fmt::format("sum += {};", element(row, column + " + " + offset()));
      case 1: return fmt::format("int c = {};\nc += {};\nsum += {};", column, offset(), element(row, "c"));
      case 2: return fmt::format("int c = {};\n#ifdef WIDE\nc += 20;\n#endif\nsum += {};", column, element(row, "c"));
      case 3: return fmt::format("for (int c = 0; c < 15 + {}; ++c) sum = sum * 3 + {};", offset(), element(row, "c"));
      case 4: return fmt::format("if ({} > 0) sum += {};\nsum += {};", offset(), element(row, "W + t % 8"), any);
      case 5: return fmt::format("const int c = t / 4; if (c < 16 + {}) sum += {};", offset(), element(row, "c"));
      case 6: return fmt::format("sum += {};", element(macro(row, row + " ^ 1"), macro(column, column + " | 2")));
      case 7:
        preamble_ +=
            choice(fmt::format("template <class T> __device__ unsigned {}(const T& r) {{ return r; }}", name),
                   fmt::format("template <class T> __device__ unsigned {}(const T& r) {{ return (&r)[1]; }}", name));
        return fmt::format("sum += {}({});", name, any);
      case 8:
        preamble_ += fmt::format("#define {}(first, rest) ((const T*)first##rest)\n", name);
        return fmt::format("#ifdef WIDE\nsum += {}(a, )[t % {}];\n#endif\nsum += {};", name, rows_ * columns_, any);
      case 9:
        if (padding_ != 0 || columns_ == 24) return "";
        return fmt::format("const auto v = *(const {}*)&{}; sum += ((const unsigned char*)&v)[sizeof v - 1];",
                           macro("T", "uint4"), element(row, "0"));
      case 10: return fmt::format("sum += {};", element(row, fmt::format("out[t] % {}", random_.pick({8, 16, 40}))));
      case 11:
        return fmt::format("auto at = [&](int c) {{ return {}; }};\n{}", element(row, "c"),
                           choice("sum += at(1);", "sum += at(W + 1);"));
      default: return fmt::format("{}sum += {};", choice("sum += t;", "sum += 2 * t + n;"), any);
    }
  }

  Random& random_;
  std::string name_;
  std::string type_;
  int rank_;
  int rows_;
  int columns_;
  int padding_;
  bool uses_padding_;
  std::string preamble_;
  int names_ = 0;
};

}  // namespace

std::string generate_layout_kernel(Random& random, const std::string& name) { return Generator(random, name).kernel(); }

}  // namespace lds::test
