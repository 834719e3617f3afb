#include "tools/compare_command.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <utility>

#include "core/usage_error.hpp"
#include "reports/atomic_file.hpp"
#include "reports/document/escape.hpp"
#include "reports/input/read.hpp"
#include "reports/pages/comparison_page.hpp"
#include "reports/result_file.hpp"
#include "tools/alternate.hpp"
#include "tools/exit_status.hpp"

namespace cubscope {
namespace {

using Pair = std::array<NamedResults, 2>;

NamedResults read_side(const std::string& path, const std::vector<OutputFile>& outs) {
  std::vector<NamedResults> parts = read_results({path}, Detail::medians);
  for (const NamedResults& part : parts) {
    refuse_to_overwrite(outs, part.name);
  }
  refuse_repeats(parts);
  return {valid_utf8(path), merge(std::move(parts))};
}

/// Made before any work, so that a folder that cannot be written costs no GPU time.
std::vector<ResultFile> files_to_keep(const std::filesystem::path& folder) {
  if (std::error_code error; !create_directories(folder, error) && error) {
    refuse_to_write(folder, error.message());
  }
  return {ResultFile(folder / "base.json"), ResultFile(folder / "new.json")};
}

Pair run_both(const CompareArguments& arguments) {
  const std::vector<ResultFile> files =
      arguments.keep ? files_to_keep(*arguments.keep) : std::vector<ResultFile>{};
  Pair runs =
      alternate({arguments.base, arguments.latest}, arguments.run_options, arguments.rounds);
  for (std::size_t i = 0; i < files.size(); ++i) {
    fmt::print("Results: {}\n", files[i].save(runs.at(i).results).string());
  }
  return runs;
}

}  // namespace

int compare_command(const CompareArguments& arguments) {
  const std::vector<OutputFile> outs = output_files(arguments.outs, all_formats());
  Pair runs;
  try {
    runs = arguments.exec
               ? run_both(arguments)
               : Pair{read_side(arguments.base, outs), read_side(arguments.latest, outs)};
  } catch (const Abandoned& abandoned) {
    fmt::print(stderr, "cubscope: {}\n", abandoned.what());
    return abandoned.status;
  }
  const Comparison comparison = compare(runs[0], runs[1], arguments.gate);
  // A shard may have had nothing to do.
  const bool is_idle_shard = comparison.cases.empty() && runs[1].results.context.shard;
  if (!comparison.has_ratio() && !comparison.fails() && !is_idle_shard) {
    throw UsageError(
        fmt::format("nothing to compare: no configuration has a time in both '{}' and "
                    "'{}' ({})",
                    arguments.base, arguments.latest, count_rulings(comparison)));
  }
  fmt::print("{}", render_text(comparison_document(comparison)));
  write_files(outs, [&](Format format) { return render_comparison(comparison, format); });
  return comparison.fails() ? exit_status::failure : exit_status::success;
}

}  // namespace cubscope
