#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "core/text.hpp"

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

/// Throws `UsageError` for a format that is not offered, or a path that cannot be written.
std::vector<OutputFile> output_files(const std::vector<std::string>& paths,
                                     const std::vector<Format>& offered);

/// Writes none unless all can be rendered, and prints their names.
void write_files(const std::vector<OutputFile>& files,
                 const std::function<std::string(Format)>& render);

/// Throws `UsageError` if one of `files` would take the place of `input`.
void refuse_to_overwrite(const std::vector<OutputFile>& files, const std::string& input);

}  // namespace cubscope
