#include "reports/files/atomic_file.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <fstream>
#include <memory>
#include <sstream>
#include <system_error>

#include "core/usage_error.hpp"

// Replaces a file by writing another beside it and renaming that.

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

}  // namespace

void refuse_to_write(const fs::path& path, const std::string& cause) {
  throw UsageError(fmt::format("cannot write '{}': {}", path.string(), cause));
}

fs::path writable_path(const fs::path& path) {
  try {
    if (!path.has_filename() || (fs::exists(path) && !fs::is_regular_file(path))) {
      refuse_to_write(path, "it is not a regular file");
    }
    fs::path target = fs::is_symlink(path) ? fs::canonical(path) : path;
    if (fs::exists(target) && access(target.c_str(), W_OK) != 0) {
      throw_errno();
    }
    const Draft trial_write(target, "{}");
    return target;
  } catch (const std::system_error& error) {
    refuse_to_write(path, error.code().message());
  }
}

std::string read_whole_file(const fs::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return std::move(text).str();
}

void replace_file(const fs::path& path, const std::string& text) {
  try {
    Draft(path, text).replace(path);
  } catch (const std::system_error& error) {
    refuse_to_write(path, error.code().message());
  }
}

}  // namespace cubscope
