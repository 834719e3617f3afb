#include "tools/cli/temporary_file.hpp"

#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <sstream>

#include "bench/run/interrupts.hpp"

namespace cubscope {

TemporaryFile::TemporaryFile()
    : path_(absolute(std::filesystem::temp_directory_path()) / "cubscope-XXXXXX") {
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

}  // namespace cubscope
