#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "reports/model/results.hpp"

// What no command's output may replace. Each `refuse_` throws `UsageError`.

namespace cubscope {

/// The best times that a file holds.
enum class Times : std::uint8_t { none, without_gpu, with_gpu };

/// What a file holds. A merged one may hold several of the first four.
enum class Content : std::uint8_t {
  benchmarks,
  check,
  diagnoses,
  profile,
  summary,        ///< The JSON of `compare` or `history`.
  page,           ///< Our HTML, Markdown, CSV or JUnit.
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

}  // namespace cubscope
