#include "reports/files/output_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/case_conv.hpp>
#include <fstream>
#include <regex>

#include "core/usage_error.hpp"
#include "reports/files/atomic_file.hpp"
#include "reports/files/read.hpp"

// Tells what an existing file holds, refuses outputs that would lose it, and writes the others.

namespace cubscope {
namespace {

namespace fs = std::filesystem;

std::string opening_of(const fs::path& path) {
  std::string text(1024, '\0');
  std::ifstream file(path, std::ios::binary);
  text.resize(static_cast<std::size_t>(file.read(text.data(), std::ssize(text)).gcount()));
  return text;
}

/// By how every release has begun them.
bool is_our_page(const std::string& opening) {
  const std::string title =
      "cubscope(( report(: .*)?)| comparison| history|'s reference report.*|&#39;s reference .*)";
  static const std::regex ours(
      R"(<!DOCTYPE html>\n<html lang="en"><head>[\s\S]*<title>)" + title + "</title>|## " + title +
      R"(\n\n|<\?xml.*\n<testsuites name="cubscope">)"
      R"(|\{\s*"\$schema":.*\s*"version":.*\s*"runs":[\s[{]*"tool":[\s{]*"driver":[\s{]*"name": "cubscope")"
      "|name,family,variant,status,reason,run,|name,severity,rule,api,|id,api,file,line,"
      "|name,before_us,after_us,|name,verdict,fails,|gpu,name,runs,latest_us,");
  return std::regex_search(opening, ours, std::regex_constants::match_continuous);
}

bool is_summary(const std::string& opening) {
  static const std::regex summary(R"re(\{\s*"cubscope_summary":\s*"(comparison|history)")re");
  return std::regex_search(opening, summary, std::regex_constants::match_continuous);
}

}  // namespace

std::optional<std::string> Holdings::loss_if_replaced_by(const Holdings& incoming) const {
  if (contents.contains(Content::unknown)) {
    return "it holds something other than results or a page of cubscope's";
  }
  if (times > incoming.times) {
    return fmt::format("it has times{}, and the new file would have none",
                       times == Times::with_gpu ? " from a GPU" : "");
  }
  constexpr std::array names{"benchmarks", "a check",
                             "diagnoses",  "a profile",
                             "tunings",    "a summary by compare or history",
                             "a page",     "the results of another harness"};
  for (const Content content : contents) {
    if (!incoming.contents.contains(content)) {
      return fmt::format("it holds {}, and the new file would be of another kind",
                         names.at(static_cast<std::size_t>(content)));
    }
  }
  if (has_result && !incoming.has_result) {
    return "it has results, and the new file would have none";
  }
  return std::nullopt;
}

Holdings holdings_of(const Results& results) {
  Holdings holdings{.has_result = results.has_result()};
  const bool is_more = results.check || results.diagnoses || results.profile || results.tunings;
  for (const auto& [content, is_held] :
       {std::pair(Content::benchmarks, !results.entries.empty() || !is_more),
        {Content::check, results.check.has_value()},
        {Content::diagnoses, results.diagnoses.has_value()},
        {Content::profile, results.profile.has_value()},
        {Content::tunings, results.tunings.has_value()},
        {Content::other_harness, results.context.origin != Origin::cubscope}}) {
    if (is_held) {
      holdings.contents.insert(content);
    }
  }
  const auto has_time = [](const Entry& entry) { return entry.measurement.has_value(); };
  if (std::ranges::any_of(results.entries, has_time) ||
      std::ranges::any_of(results.site_entries(), has_time)) {
    holdings.times = results.context.gpu ? Times::with_gpu : Times::without_gpu;
  }
  return holdings;
}

Holdings holdings_at(const fs::path& path) {
  if (std::error_code absent; !fs::is_regular_file(path, absent) || fs::is_empty(path, absent)) {
    return {};
  }
  const std::string opening = opening_of(path);
  if (is_our_page(opening) || is_summary(opening)) {
    return {{is_summary(opening) ? Content::summary : Content::page}};
  }
  try {
    return holdings_of(read_results({path}, Detail::medians).front().results);
  } catch (const UsageError&) {
    return {{Content::unknown}};
  }
}

void refuse_to_replace_inputs(const fs::path& output, const std::vector<std::string>& inputs) {
  for (const std::string& input : inputs) {
    if (std::error_code absent; fs::equivalent(output, input, absent)) {
      refuse_to_write(output, "it is one of the inputs");
    }
  }
}

void refuse_to_lose(const fs::path& output, const Holdings& incoming) {
  if (const std::optional<std::string> loss = holdings_at(output).loss_if_replaced_by(incoming)) {
    refuse_to_write(output, *loss + "; choose another name, or delete it");
  }
}

std::optional<Format> format_of(const std::filesystem::path& path) {
  return from_name<Format>(boost::to_lower_copy(path.extension().string().erase(0, 1)));
}

std::vector<OutputFile> output_files(const std::vector<std::string>& paths,
                                     const std::vector<Format>& offered) {
  std::vector<std::string_view> names(offered.size());
  std::ranges::transform(offered, names.begin(), name_of<Format>);
  std::vector<OutputFile> files;
  for (const std::string& path : paths) {
    const std::optional<Format> format = format_of(path);
    if (!format || std::ranges::count(offered, *format) == 0) {
      refuse_to_write(path, fmt::format("the name must end in .{}", fmt::join(names, ", .")));
    }
    files.push_back({writable_path(path), *format});
  }
  return files;
}

void refuse_to_overwrite(const std::vector<OutputFile>& files, const std::string& input) {
  for (const OutputFile& file : files) {
    refuse_to_replace_inputs(file.path, {input});
  }
}

void refuse_to_lose(const std::vector<OutputFile>& files, const Holdings& in_json) {
  for (const OutputFile& file : files) {
    refuse_to_lose(file.path, file.format == Format::json ? in_json : Holdings{{Content::page}});
  }
}

std::string write_files(const std::vector<OutputFile>& files,
                        const std::function<std::string(Format)>& render) {
  std::vector<std::string> texts(files.size());
  std::ranges::transform(files, texts.begin(), render, &OutputFile::format);
  std::string lines;
  for (std::size_t i = 0; i < files.size(); ++i) {
    replace_file(files[i].path, texts[i]);
    lines += fmt::format("Wrote {}\n", files[i].path.string());
  }
  return lines;
}

}  // namespace cubscope
