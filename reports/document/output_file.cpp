#include "reports/document/output_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>

#include "reports/atomic_file.hpp"

namespace cubscope {

std::vector<OutputFile> output_files(const std::vector<std::string>& paths,
                                     const std::vector<Format>& offered) {
  std::vector<std::string_view> names(offered.size());
  std::ranges::transform(offered, names.begin(), name_of<Format>);
  std::vector<OutputFile> files;
  for (const std::string& path : paths) {
    std::string extension = std::filesystem::path(path).extension().string().erase(0, 1);
    std::ranges::transform(extension, extension.begin(),
                           [](unsigned char letter) { return std::tolower(letter); });
    const std::optional<Format> format = from_name<Format>(extension);
    if (!format || std::ranges::count(offered, *format) == 0) {
      refuse_to_write(path, fmt::format("the name must end in .{}", fmt::join(names, ", .")));
    }
    files.push_back({writable_path(path), *format});
  }
  return files;
}

void refuse_to_overwrite(const std::vector<OutputFile>& files, const std::string& input) {
  for (const OutputFile& file : files) {
    if (std::error_code absent; std::filesystem::equivalent(file.path, input, absent)) {
      refuse_to_write(file.path, "it is one of the inputs");
    }
  }
}

void write_files(const std::vector<OutputFile>& files,
                 const std::function<std::string(Format)>& render) {
  std::vector<std::string> texts(files.size());
  std::ranges::transform(files, texts.begin(), render, &OutputFile::format);
  for (std::size_t i = 0; i < files.size(); ++i) {
    replace_file(files[i].path, texts[i]);
    fmt::print("Wrote {}\n", files[i].path.string());
  }
}

}  // namespace cubscope
