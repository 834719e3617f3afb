#include "reports/result_file.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <ctime>
#include <memory>
#include <string>
#include <system_error>

#include "core/usage_error.hpp"
#include "reports/json.hpp"

namespace cubscope {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void throw_errno() { throw std::system_error(errno, std::generic_category()); }

/// A new file in the target's directory, which a rename can put in the target's place.
class Draft {
 public:
  Draft(const fs::path& target, const std::string& text)
      : path_(fs::path(target).replace_filename(fmt::format(".cubscope-{}.tmp", getpid()))) {
    // One left by a killed run goes first; "x" then refuses to follow a link planted here.
    fs::remove(path_);
    const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path_.c_str(), "wx"), std::fclose);
    if (!file || std::fwrite(text.data(), 1, text.size(), file.get()) != text.size() ||
        std::fflush(file.get()) != 0 || fsync(fileno(file.get())) != 0) {
      const int cause = errno;
      discard();
      throw std::system_error(cause, std::generic_category());
    }
  }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() { discard(); }

  void replace(const fs::path& target) const {
    if (fs::exists(target)) {
      fs::permissions(path_, fs::status(target).permissions());
    }
    fs::rename(path_, target);
  }

 private:
  void discard() const {
    std::error_code ignored;
    fs::remove(path_, ignored);
  }

  fs::path path_;
};

fs::path unused_path(const fs::path& directory, const std::string& stem) {
  fs::path path = directory / (stem + ".json");
  for (int number = 2; fs::exists(path); ++number) {
    path = directory / fmt::format("{}-{}.json", stem, number);
  }
  return path;
}

[[noreturn]] void refuse(const fs::path& path, const std::string& cause) {
  throw UsageError(fmt::format("cannot write '{}': {}", path.string(), cause));
}

}  // namespace

ResultFile::ResultFile(const fs::path& path) : path_(path), incomplete_path_(path) {
  try {
    if (!path.has_filename() || (fs::exists(path) && !fs::is_regular_file(path))) {
      refuse(path, "it is not a regular file");
    }
    if (fs::is_symlink(path)) {
      path_ = incomplete_path_ = fs::canonical(path);
    }
    if (fs::exists(path_) && access(path_.c_str(), W_OK) != 0) {
      throw_errno();
    }
    if (fs::exists(path_) && !fs::is_empty(path_)) {
      incomplete_path_ = unused_path(path_.parent_path(), path_.stem().string() + ".partial");
    }
    const Draft trial_write(path_, "{}");
  } catch (const std::system_error& error) {
    refuse(path, error.code().message());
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
    refuse(directory, error.code().message());
  }
}

fs::path ResultFile::save(const Results& results) const {
  const fs::path& target = results.context.complete ? path_ : incomplete_path_;
  try {
    Draft(target, to_json(results)).replace(target);
    if (target != incomplete_path_) {
      fs::remove(incomplete_path_);
    }
  } catch (const std::system_error& error) {
    refuse(target, error.code().message());
  }
  return target;
}

}  // namespace cubscope
