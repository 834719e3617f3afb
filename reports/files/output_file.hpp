#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/text.hpp"
#include "reports/files/output_guard.hpp"

namespace cubscope {

enum class Format : std::uint8_t { html, md, csv, xml, json };

template <>
struct EnumNames<Format> {
  static constexpr std::array values{"html", "md", "csv", "xml", "json"};
};

/// Where a report goes. Its extension chooses the format.
struct OutputFile {
  std::filesystem::path path;
  Format format = Format::html;
};

inline std::vector<Format> all_formats() {
  return {Format::html, Format::md, Format::csv, Format::xml, Format::json};
}

/// By its extension, in any letter case.
std::optional<Format> format_of(const std::filesystem::path& path);

/// Throws `UsageError` for a format that is not offered, or a path that cannot be written.
std::vector<OutputFile> output_files(const std::vector<std::string>& paths,
                                     const std::vector<Format>& offered);

/// Throws `UsageError` if one of `files` would take the place of `input`.
void refuse_to_overwrite(const std::vector<OutputFile>& files, const std::string& input);

/// The same if one would take the place of a file that must stay. `in_json` is what JSON will hold.
void refuse_to_lose(const std::vector<OutputFile>& files, const Holdings& in_json);

/// For `compare` and `history`, whose JSON is a summary.
inline void refuse_to_lose_times(const std::vector<OutputFile>& files, Times in_json) {
  refuse_to_lose(files, {{Content::summary}, in_json});
}

/// Writes none unless all can be rendered. Returns a line for each, to print.
[[nodiscard]] std::string write_files(const std::vector<OutputFile>& files,
                                      const std::function<std::string(Format)>& render);

}  // namespace cubscope
