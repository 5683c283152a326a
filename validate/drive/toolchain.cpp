#include "validate/drive/toolchain.h"

#include "support/embedded_file.h"
#include "support/input_error.h"
#include "support/text.h"
#include "validate/drive/gpu_host.h"

namespace lds {
std::span<const EmbeddedFile> kernel_sources();
}

namespace lds::validate {
namespace {

std::string version_of(const Path& compiler) {
  for (const std::string& line : split(execute({{compiler.string(), "--version"}}).output, '\n')) {
    if (contains(line, "release") || contains(line, "version"))
      return fmt::format("{} ({})", compiler.filename().string(), trimmed(line));
  }
  return compiler.filename().string();
}

std::optional<Path> find_linter() {
  std::error_code ignored;
  const Path self = std::filesystem::read_symlink("/proc/self/exe", ignored);
  const std::optional<Path> beside = find_program((self.parent_path() / "lds-lint").string());
  return beside ? beside : find_program("lds-lint");
}

}  // namespace

void write_kernel_sources(const Path& folder) {
  for (const EmbeddedFile& file : kernel_sources()) write_bytes(folder / file.name, file.text);
}

BuiltProgram build_kernel_program(const Path& folder, const std::string& name, const Architecture& target,
                                  const std::string& compiler, const Words& flags) {
  const bool is_amd = target.vendor == Vendor::amd;
  const std::string usual = is_amd ? "hipcc" : "nvcc";
  const std::optional<Path> found = compiler.empty() ? find_vendor_tool(usual) : find_program(compiler);
  if (!found)
    throw InputError("there is no '{}' to build the {} with; put {} on the PATH, or name it with --compiler",
                     compiler.empty() ? usual : compiler, name, usual);

  // The compilers hand their arguments to a shell, so they get no path but these plain ones.
  const std::string processor = plain_word("the processor", target.compile_as);
  const Words for_vendor =
      is_amd ? Words{"--offload-arch=" + processor} : Words{"-x", "cu", "-arch=" + processor, "-Invidia"};
  const Finished run = execute(
      {Words{found->string(), "-O3", "-std=c++17"} + for_vendor + flags + Words{name + ".hip", "-o", name}, folder});
  if (!run.succeeded()) {
    throw InputError(
        "cannot build the {} for {}; check --arch, and that the compiler is new enough for that chip\n{} {}", name,
        target.compile_as, found->filename().string(), run.describe());
  }
  return {std::filesystem::absolute(folder / name), version_of(*found)};
}

std::string predict(const Words& arguments, const Path& directory) {
  const std::optional<Path> linter = find_linter();
  if (!linter)
    throw InputError(
        "there is no lds-lint here to predict with; predict on another machine, and give the JSON with --predictions");
  const Finished run =
      execute({Words{linter->string(), "--format", "json", "--fail-on", "never"} + arguments, directory});
  if (!run.succeeded()) throw InputError("cannot predict: lds-lint {}", run.describe());
  return run.output;
}

}  // namespace lds::validate
