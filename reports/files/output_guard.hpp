#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "reports/model/results.hpp"

// What no command's output may replace. Everything here throws `UsageError`.

namespace cubscope {

/// The best times that a file holds.
enum class Times : std::uint8_t { none, without_gpu, with_gpu };

Times times_in(const Results& results);

/// Of the file that is there now.
Times times_at(const std::filesystem::path& path);

/// "it has times from a GPU, and the new file would have none"
std::string describe_loss(Times present);

/// `inputs` are the files and programs that the command reads, by any name or link.
void refuse_to_replace_inputs(const std::filesystem::path& output,
                              const std::vector<std::string>& inputs);

void refuse_to_lose_times(const std::filesystem::path& output, Times incoming);

/// For JSON that goes to a name of any ending: that may be a slip, and the file a program or data.
void refuse_to_replace_other_file(const std::filesystem::path& output);

}  // namespace cubscope
