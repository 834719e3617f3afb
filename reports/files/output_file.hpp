#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/text.hpp"
#include "reports/model/results.hpp"

// The files that commands write, and what none of them may replace. Each `refuse_` throws
// `UsageError`.

namespace cubscope {

/// The best times that a file holds.
enum class Times : std::uint8_t { none, without_gpu, with_gpu };

/// What a file holds. A merged one may hold several of the first five.
enum class Content : std::uint8_t {
  benchmarks,
  check,
  diagnoses,
  profile,
  tunings,
  summary,        ///< The JSON of `compare` or `history`.
  page,           ///< Our HTML, Markdown, CSV, JUnit or SARIF.
  other_harness,  ///< The last two are never replaced.
  unknown,
};

/// As much of a file as decides what may replace it.
struct Holdings {
  std::set<Content> contents;  ///< None for a file that is empty or absent.
  Times times = Times::none;
  bool has_result = false;

  /// "it has times, and the new file would have none", unless nothing is lost.
  [[nodiscard]] std::optional<std::string> loss_if_replaced_by(const Holdings& incoming) const;
};

Holdings holdings_of(const Results& results);

/// Of the file that is there now.
Holdings holdings_at(const std::filesystem::path& path);

/// `inputs` are the files and programs that the command reads, by any name or link.
void refuse_to_replace_inputs(const std::filesystem::path& output,
                              const std::vector<std::string>& inputs);

/// Unless the file that is there may give way to `incoming`.
void refuse_to_lose(const std::filesystem::path& output, const Holdings& incoming);

enum class Format : std::uint8_t { html, md, csv, xml, json, sarif };

template <>
struct EnumNames<Format> {
  static constexpr std::array values{"html", "md", "csv", "xml", "json", "sarif"};
};

/// Where a report goes. Its extension chooses the format.
struct OutputFile {
  std::filesystem::path path;
  Format format = Format::html;
};

/// Those that serve any kind of results.
inline std::vector<Format> all_formats() {
  return {Format::html, Format::md, Format::csv, Format::xml, Format::json};
}

/// For the commands that have findings.
inline std::vector<Format> all_formats_and_sarif() {
  std::vector<Format> formats = all_formats();
  formats.push_back(Format::sarif);
  return formats;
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
