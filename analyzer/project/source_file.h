#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace lds {

/// For the files that are named and those that they include.
inline constexpr std::uint64_t kLargestSource = std::uint64_t{32} << 20;

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

struct SourceFile {
  std::string path;
  std::string text;
};

/// What is to be taken as the text of some files, by real_path.
using EditedTexts = std::map<std::string, std::string>;

/// Throws InputError, whose message does not repeat the path.
SourceFile read_source(const std::string& path);

/// The text in a file's bytes. Throws InputError likewise.
std::string source_text_of(std::string_view bytes);

/// Empty if it cannot be read.
std::string text_or_nothing(const std::string& path);

/// By the name's ending.
bool is_header(std::string_view path);
bool is_source_or_header(std::string_view path);

/// Whether the text has a kernel, a launch or shared memory.
bool has_gpu_code(std::string_view text);

/// Whether the text has the name as a whole word.
bool mentions(std::string_view text, std::string_view name);

/// The same for all spellings of a file's path.
std::string real_path(const std::string& path);

/// The folder that holds a file or a link, by real_path. Neither need exist.
std::string folder_of(const std::string& path);

/// Without detours, and unless it `keeps_root`, relative to the working directory if it lies below that.
std::string shortest_path(const std::string& path, bool keeps_root = false);

/// How many leading folders two absolute paths have in common.
std::size_t nearness(std::string_view a, std::string_view b);

}  // namespace lds
