#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <string_view>
#include <vector>

#include "reports/model/merge.hpp"
#include "reports/model/results.hpp"

// Reads the results of cubscope, Google Benchmark and NVBench into one model.

namespace cubscope {

constexpr std::size_t max_file_bytes = std::size_t{1} << 30;
constexpr std::size_t max_nesting = 64;
constexpr std::size_t max_members = 1000;

/// Samples are most of a file, and only a merge needs them all. The gate needs each round's least.
enum class Detail : std::uint8_t { samples, least_samples, medians };

/// Throws `std::runtime_error` with the cause. Names are unique, and times are positive.
Results parse_results(std::string_view text, Detail detail);

/// Gives `take` the file, or each `.json` under the folder in the order of their names. Throws
/// `UsageError` with the file and the cause.
void read_results(const std::filesystem::path& path, Detail detail,
                  const std::function<void(NamedResults)>& take);

std::vector<NamedResults> read_results(const std::vector<std::string>& paths, Detail detail);

/// The results in reports/reference/, which are compiled in. Each is named for its card: "H100".
const std::vector<NamedResults>& reference_results();

}  // namespace cubscope
