#include "tests/benchmark/sources.h"

#include <fmt/format.h>

#include "support/input_error.h"

namespace lds::benchmark {

std::string with_size(std::string source, int n) {
  constexpr std::string_view kStart = "const int n = ";
  const std::size_t start = source.find(kStart);
  if (start == std::string::npos) throw InputError("a source has no '{}'", kStart);
  return source.replace(start, source.find(';', start) - start, fmt::format("{}{}", kStart, n));
}

std::string many_kernels(unsigned first, unsigned count) {
  std::string source;
  for (unsigned number = first; number < first + count; ++number) {
    source += fmt::format(R"(
__global__ void transpose{0}(float* out, const float* in, int n) {{
  __shared__ float tile[32][{1}];
  const int x = blockIdx.x * 32, y = blockIdx.y * 32;
  tile[threadIdx.y][threadIdx.x] = in[(y + threadIdx.y) * n + x + threadIdx.x] + {0};
  __syncthreads();
  out[(x + threadIdx.y) * n + y + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}}
void launch{0}(float* out, const float* in) {{ transpose{0}<<<dim3({2}, {2}), dim3(32, 32)>>>(out, in, 32 * {2}); }}
)",
                          number, number % 4 == 0 ? 32 : 33, number + 8);
  }
  return source;
}

void write_repository(const Path& folder, unsigned files) {
  constexpr unsigned kKernelsInFile = 4;
  std::filesystem::create_directories(folder);
  write_bytes(folder / "common.h", "#pragma once\n#include <cstdio>\n#include <vector>\n");
  for (unsigned file = 0; file < files; ++file) {
    write_bytes(folder / fmt::format("part{}.cu", file),
                "#include \"common.h\"\n" + many_kernels(file * kKernelsInFile, kKernelsInFile));
  }
}

}  // namespace lds::benchmark
