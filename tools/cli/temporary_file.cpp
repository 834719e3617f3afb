#include "tools/cli/temporary_file.hpp"

#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <sstream>

#include "bench/run/interrupts.hpp"
#include "core/usage_error.hpp"

namespace cubscope {
namespace {

[[noreturn]] void refuse(const std::string& what, std::error_code error) {
  throw UsageError(
      concat("cannot make ", what, ": ", error.message(), "; set TMPDIR to another folder"));
}

std::string temporary_pattern() {
  std::error_code error;
  const std::filesystem::path folder = std::filesystem::temp_directory_path(error);
  if (error) {
    refuse("a temporary file", error);
  }
  return absolute(folder) / "cubscope-XXXXXX";
}

}  // namespace

TemporaryFile::TemporaryFile() : path_(temporary_pattern()) {
  if (const FileDescriptor file(mkstemp(path_.data())); file.get() < 0) {
    refuse(path_, {errno, std::generic_category()});
  }
}

TemporaryFile::~TemporaryFile() { unlink(path_.c_str()); }

std::string TemporaryFile::read() const {
  std::ostringstream text;
  text << std::ifstream(path_).rdbuf();
  return text.str();
}

TemporaryFolder::TemporaryFolder() : path_(temporary_pattern()) {
  if (mkdtemp(path_.data()) == nullptr) {
    refuse(path_, {errno, std::generic_category()});
  }
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace cubscope
