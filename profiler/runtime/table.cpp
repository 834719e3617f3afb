#include "profiler/runtime/table.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <system_error>
#include <utility>

namespace cubscope {

TextOffset ProfileTable::add_text(std::string_view words) {
  // The first byte stays the empty string.
  const TextOffset offset = std::max<TextOffset>(text_bytes, 1);
  if (offset + words.size() >= text.size()) {
    return 0;
  }
  words.copy(&text.at(offset), words.size());
  text_bytes = offset + static_cast<TextOffset>(words.size()) + 1;
  return offset;
}

std::string_view ProfileTable::text_at(TextOffset offset) const {
  return {&text.at(offset), strnlen(&text.at(offset), text.size() - offset)};
}

TableFile TableFile::create_in(const std::filesystem::path& folder) {
  std::string path = folder / "XXXXXX";
  const int file = mkostemp(path.data(), O_CLOEXEC);
  // A write to a hole would end the program once the disk is full.
  const int error = file < 0 ? errno : posix_fallocate(file, 0, sizeof(ProfileTable));
  close(file);
  if (error != 0) {
    throw std::system_error(error, std::generic_category(), "making " + path);
  }
  std::filesystem::rename(path, path + extension);
  return TableFile(path + extension);
}

TableFile::TableFile(std::filesystem::path path) : path_(std::move(path)) {
  if (file_size(path_) != sizeof(ProfileTable)) {
    throw std::system_error(EINVAL, std::generic_category(), "reading " + path_.string());
  }
  const int file = open(path_.c_str(), O_RDWR | O_CLOEXEC);
  void* memory = mmap(nullptr, sizeof(ProfileTable), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  const int error = errno;
  close(file);
  if (memory == MAP_FAILED) {
    throw std::system_error(error, std::generic_category(), "mapping " + path_.string());
  }
  table_.reset(static_cast<ProfileTable*>(memory));
}

std::filesystem::path TableFile::keys_path(const StackRecord& record) const {
  return std::filesystem::path(path_).replace_extension(
      concat(&record - table_->records.data(), ".keys"));
}

std::filesystem::path TableFile::lengths_path(const StackRecord& record) const {
  return keys_path(record).replace_extension("lengths");
}

void TableFile::Unmap::operator()(ProfileTable* table) const {
  munmap(table, sizeof(ProfileTable));
}

}  // namespace cubscope
