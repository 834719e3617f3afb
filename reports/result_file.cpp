#include "reports/result_file.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>
#include <unistd.h>

#include <ctime>
#include <string>
#include <system_error>

#include "reports/atomic_file.hpp"
#include "reports/json.hpp"

namespace cubscope {
namespace {

namespace fs = std::filesystem;

fs::path unused_path(const fs::path& directory, const std::string& stem) {
  fs::path path = directory / (stem + ".json");
  for (int number = 2; fs::exists(path); ++number) {
    path = directory / fmt::format("{}-{}.json", stem, number);
  }
  return path;
}

}  // namespace

ResultFile::ResultFile(const fs::path& path) : path_(writable_path(path)), incomplete_path_(path_) {
  if (fs::exists(path_) && !fs::is_empty(path_)) {
    incomplete_path_ = unused_path(path_.parent_path(), path_.stem().string() + ".partial");
  }
}

ResultFile ResultFile::dated(const fs::path& directory) {
  try {
    fs::create_directories(directory);
    // The process id keeps apart runs that start in the same second.
    return ResultFile(unused_path(
        directory,
        fmt::format("{:%Y-%m-%dT%H%M%S}Z-{}", fmt::gmtime(std::time(nullptr)), getpid())));
  } catch (const std::system_error& error) {
    refuse_to_write(directory, error.code().message());
  }
}

fs::path ResultFile::save(const Results& results) const {
  const fs::path& target = results.context.complete ? path_ : incomplete_path_;
  replace_file(target, to_json(results));
  if (target != incomplete_path_) {
    fs::remove(incomplete_path_);
  }
  return target;
}

}  // namespace cubscope
