#include "profiler/runtime/table.hpp"

#include <fcntl.h>

#include <cerrno>
#include <cstdlib>
#include <system_error>
#include <utility>

#include "core/file_descriptor.hpp"

namespace cubscope {

TableFile TableFile::create_in(const std::filesystem::path& folder) {
  std::string path = folder / "XXXXXX";
  if (FileDescriptor(mkostemp(path.data(), O_CLOEXEC)).get() < 0) {
    throw std::system_error(errno, std::generic_category(), "making " + path);
  }
  // The command reads only a file that has all its room.
  TableFile file(path);
  std::filesystem::rename(path, file.path_ += extension);
  return file;
}

TableFile::TableFile(std::filesystem::path path)
    : path_(std::move(path)), mapping_(path_, sizeof(ProfileTable)) {}

std::filesystem::path TableFile::keys_path(const StackRecord& record, std::size_t copy) const {
  return std::filesystem::path(path_).replace_extension(
      concat(&record - table().records.data(), '-', copy, ".keys"));
}

std::filesystem::path TableFile::lengths_path(const StackRecord& record, std::size_t copy) const {
  return keys_path(record, copy).replace_extension("lengths");
}

}  // namespace cubscope
