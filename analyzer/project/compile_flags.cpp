#include "analyzer/project/compile_flags.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/StringSaver.h>

#include <array>
#include <deque>

#include <llvm/ADT/StringSwitch.h>
#include "analyzer/project/source_tokens.h"
#include "support/input_error.h"

namespace lds {
namespace {

/// Flags that say nothing about the device code's memory accesses.
constexpr llvm::StringLiteral kIgnoredSwitches =
    "^(-c|-g|-w|-MM?D|-MP|-m64|-pthread|-W.*|-f[a-z].*|-fPI[CE]|-[lL].+|--?(lineinfo|generate-line-info|use_fast_math|"
    "dc|"
    "rdc=.*|expt-.*|extended-lambda|forward-unknown-to-host-compiler)|-munsafe-fp-atomics|-mno-wavefrontsize64)$";
constexpr auto kIgnoredOptions = std::to_array<llvm::StringLiteral>(
    {"-o", "-MF", "-MT", "-MQ", "-mllvm", "-Xcompiler", "--compiler-options", "-Xlinker", "-Xfatbin", "-Xcudafe",
     "-ccbin", "-maxrregcount", "--maxrregcount"});
constexpr auto kArchitectureOptions =
    std::to_array<llvm::StringLiteral>({"-arch", "--gpu-architecture", "--offload-arch", "--cuda-gpu-arch",
                                        "--amdgpu-target", "-gencode", "--generate-code"});

struct PreprocessorOption {
  llvm::StringLiteral name;
  llvm::StringLiteral for_clang;
};
constexpr auto kPreprocessorOptions = std::to_array<PreprocessorOption>({{"-isystem", "-isystem"},
                                                                         {"--system-include", "-isystem"},
                                                                         {"-iquote", "-iquote"},
                                                                         {"-include", "-include"},
                                                                         {"--pre-include", "-include"},
                                                                         {"-I", "-I"},
                                                                         {"--include-path", "-I"},
                                                                         {"-D", "-D"},
                                                                         {"--define-macro", "-D"},
                                                                         {"-U", "-U"}});

/// Bounds a file of options that names itself.
constexpr int kMostOptionFiles = 64;

/// nvcc takes -DA=1,B=2 as two macros. A comma that no macro's name follows is part of the value.
std::vector<std::string> macros_in(llvm::StringRef list) {
  const llvm::Regex starts_macro("^[A-Za-z_][A-Za-z0-9_]*(=|$)");
  std::vector<std::string> macros;
  for (const llvm::StringRef part : llvm::split(list, ',')) {
    const auto is_open = [](llvm::StringRef so_far) {
      return so_far.count('(') != so_far.count(')') || so_far.count('<') > so_far.count('>') ||
             so_far.count('"') % 2 != 0;
    };
    if (macros.empty() || (!is_open(macros.back()) && starts_macro.match(part))) {
      macros.push_back(part.str());
    } else {
      macros.back() += "," + part.str();
    }
  }
  return macros;
}

class FlagReader {
 public:
  FlagReader(std::span<const std::string> words, std::optional<std::string> folder, bool is_whole_command)
      : words_(words.begin(), words.end()), folder_(std::move(folder)), is_whole_command_(is_whole_command) {}

  CompileFlags read() {
    while (!words_.empty()) read_one(take());
    return flags_;
  }

 private:
  std::string take() {
    std::string word = std::move(words_.front());
    words_.pop_front();
    return word;
  }

  /// The value of `name`, whether it is written `-Ivalue`, `-name=value` or `-name value`.
  std::optional<std::string> value_of(llvm::StringRef word, llvm::StringRef name) {
    if (!word.consume_front(name)) return std::nullopt;
    if (word.empty() && !words_.empty()) return take();
    if (!word.consume_front("=") && !word.empty() && name.size() > 2 && name != "-isystem") return std::nullopt;
    if (word.empty()) throw InputError("the compiler flag '{}' needs a value", name.str());
    return word.str();
  }

  std::string path_of(const std::string& written) const {
    llvm::SmallString<256> path(written);
    if (folder_) llvm::sys::path::make_absolute(*folder_, path);
    return folder_ ? shortest_path(std::string(path)) : written;
  }

  void read_architecture(llvm::StringRef value) {
    value.consume_front("arch=");
    if (!flags_.architecture && value != "native" && !value.starts_with("all"))
      flags_.architecture = value.split(',').first.str();
  }

  /// A build's C files have standards of their own. An older C++ is read as C++17, which the built-in headers need.
  void read_standard(llvm::StringRef value) {
    if (llvm::Regex("^(c|gnu)[0-9]").match(value)) return;
    const llvm::StringRef version = value.split("++").second;
    flags_.standard = llvm::StringSwitch<unsigned>(version)
                          .Cases({"98", "03"}, 2003)
                          .Cases({"0x", "11"}, 2011)
                          .Cases({"1y", "14"}, 2014)
                          .Default(2017);
    if (flags_.standard == 2017U) flags_.preprocessor.push_back("-std=" + value.str());
  }

  void read_option_file(const std::string& name) {
    const std::string path = path_of(name);
    if (++option_files_ > kMostOptionFiles)
      throw InputError("'{}' is one of more than {} files of options", path, kMostOptionFiles);
    try {
      const std::vector<std::string> words = split_command(read_source(path).text);
      words_.insert(words_.begin(), words.begin(), words.end());
    } catch (const InputError& error) {
      // A build makes some of these only as it runs.
      if (!is_whole_command_) throw InputError("'{}': {}", path, error.what());
    }
  }

  void read_preprocessor_option(llvm::StringRef name, const std::string& value) {
    if (name == "-D") {
      for (const std::string& macro : macros_in(value)) llvm::append_values(flags_.preprocessor, "-D", macro);
    } else {
      const std::string path = name == "-U" ? value : path_of(value);
      // A forced header may also be one that is on the include path.
      const bool is_on_path = name == "-include" && !llvm::sys::fs::exists(path);
      llvm::append_values(flags_.preprocessor, name.str(), is_on_path ? value : path);
    }
  }

  bool read_option(llvm::StringRef word) {
    for (const auto& [name, for_clang] : kPreprocessorOptions) {
      if (const auto value = value_of(word, name)) {
        read_preprocessor_option(for_clang, *value);
        return true;
      }
    }
    for (const llvm::StringRef name : kArchitectureOptions) {
      if (const auto value = value_of(word, name)) {
        read_architecture(*value);
        return true;
      }
    }
    if (const auto value = value_of(word.starts_with("--") ? word.drop_front() : word, "-std")) {
      read_standard(*value);
      return true;
    }
    return llvm::any_of(kIgnoredOptions, [&](llvm::StringRef name) { return value_of(word, name).has_value(); });
  }

  void read_one(llvm::StringRef word) {
    if (word.size() == 3 && word.starts_with("-O") && word[2] >= '0' && word[2] <= '3') {
      flags_.optimisation_level = word[2] - '0';
    } else if (word == "-G" || word == "--device-debug") {
      flags_.device_debug = true;
    } else if (const auto options = value_of(word, word.starts_with("--") ? "--ptxas-options" : "-Xptxas")) {
      flags_.ptxas_optimises &= !llvm::StringRef(*options).contains("-O0");
    } else if (const auto file = word.starts_with('@')
                                     ? word.substr(1).str()
                                     : value_of(word, word.starts_with("--") ? "--options-file" : "-optf")) {
      read_option_file(*file);
    } else if (const auto language = value_of(word, "-x")) {
      if (*language == "hip" || language->starts_with("cu"))
        flags_.dialect = *language == "hip" ? Dialect::hip : Dialect::cuda;
    } else if (word == "-mwavefrontsize64") {
      flags_.wave64 = true;
    } else if (is_whole_command_ && word == "-Xclang" && !words_.empty()) {
      take();
    } else if (!read_option(word) && !is_whole_command_ && !llvm::Regex(kIgnoredSwitches).match(word)) {
      throw InputError("unknown compiler flag '{}'", word.str());
    }
  }

  std::deque<std::string> words_;
  std::optional<std::string> folder_;
  bool is_whole_command_;
  int option_files_ = 0;
  CompileFlags flags_;
};

/// How many names start as those of a runtime do, such as hipMalloc and hipThreadIdx_x. One may follow underscores.
std::size_t names_of_runtime(std::span<const SourceToken> tokens, llvm::StringRef prefix) {
  return llvm::count_if(tokens, [&](const SourceToken& token) {
    if (token.is_comment || !token.text.contains(prefix)) return false;
    return llvm::any_of(llvm::split(token.text, '_'), [&](llvm::StringRef word) {
      return word.consume_front(prefix) && !word.empty() && llvm::isUpper(word.front());
    });
  });
}

}  // namespace

CompileFlags read_compile_flags(std::span<const std::string> words, const std::optional<std::string>& folder) {
  return FlagReader(words, folder, false).read();
}

CompileFlags read_build_flags(std::span<const std::string> words, const std::string& folder) {
  return FlagReader(words, folder, true).read();
}

CompileFlags combine(CompileFlags build, const CompileFlags& user) {
  llvm::append_range(build.preprocessor, user.preprocessor);
  return {build.preprocessor,
          user.architecture ? user.architecture : build.architecture,
          user.dialect ? user.dialect : build.dialect,
          user.optimisation_level ? user.optimisation_level : build.optimisation_level,
          build.device_debug || user.device_debug,
          build.ptxas_optimises && user.ptxas_optimises,
          build.wave64 || user.wave64,
          user.standard ? user.standard : build.standard};
}

std::vector<std::string> split_command(std::string_view command) {
  llvm::BumpPtrAllocator memory;
  llvm::StringSaver strings(memory);
  llvm::SmallVector<const char*> words;
  llvm::cl::TokenizeGNUCommandLine(command, strings, words);
  return {words.begin(), words.end()};
}

std::vector<std::string> include_folders(const CompileFlags& flags) {
  std::vector<std::string> folders;
  for (std::size_t i = 0; i + 1 < flags.preprocessor.size(); ++i) {
    if (flags.preprocessor[i] == "-I" || flags.preprocessor[i] == "-iquote")
      folders.push_back(flags.preprocessor[i + 1]);
  }
  return folders;
}

std::vector<std::string> macros_set_by(const CompileFlags& flags) {
  std::vector<std::string> names;
  for (std::size_t i = 0; i + 1 < flags.preprocessor.size(); ++i) {
    const std::string& value = flags.preprocessor[i + 1];
    if (flags.preprocessor[i] == "-D" || flags.preprocessor[i] == "-U")
      names.push_back(value.substr(0, value.find_first_of("=(")));
  }
  return names;
}

std::optional<Dialect> dialect_of(const SourceFile& file) {
  const auto is_of_hip = [](const IncludeDirective& include) { return include.name.starts_with("hip/"); };
  if (file.path.ends_with(".hip") || llvm::any_of(includes_in(file.text), is_of_hip)) return Dialect::hip;
  const std::vector<SourceToken> tokens = tokens_of(file.text);
  if (llvm::any_of(tokens, [](const SourceToken& token) { return token.text.starts_with("hipLaunchKernel"); }))
    return Dialect::hip;
  const std::size_t of_hip = names_of_runtime(tokens, "hip");
  const std::size_t of_cuda = names_of_runtime(tokens, "cuda");
  if (of_hip + of_cuda == 0) return std::nullopt;
  return of_hip > of_cuda ? Dialect::hip : Dialect::cuda;
}

}  // namespace lds
