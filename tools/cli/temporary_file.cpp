#include "tools/cli/temporary_file.hpp"

#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <sstream>

#include "bench/run/interrupts.hpp"

namespace cubscope {
namespace {

std::string temporary_pattern() {
  return absolute(std::filesystem::temp_directory_path()) / "cubscope-XXXXXX";
}

}  // namespace

TemporaryFile::TemporaryFile() : path_(temporary_pattern()) {
  if (const FileDescriptor file(mkstemp(path_.data())); file.get() < 0) {
    throw std::system_error(errno, std::generic_category(), "making " + path_);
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
    throw std::system_error(errno, std::generic_category(), "making " + path_);
  }
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace cubscope
