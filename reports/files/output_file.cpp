#include "reports/files/output_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>

#include "reports/files/atomic_file.hpp"

namespace cubscope {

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
