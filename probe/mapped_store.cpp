#include "probe/mapped_store.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "core/file_descriptor.hpp"

namespace cubscope {
namespace {

[[noreturn]] void fail(int error, const std::string& action) {
  throw std::system_error(error, std::generic_category(), action);
}

}  // namespace

void Mapping::Unmap::operator()(void* memory) const { munmap(memory, bytes); }

void Mapping::map(int flags, int descriptor) {
  void* memory =
      mmap(nullptr, memory_.get_deleter().bytes, PROT_READ | PROT_WRITE, flags, descriptor, 0);
  if (memory == MAP_FAILED) {
    fail(errno, "mapping memory for the records");
  }
  memory_.reset(memory);
}

Mapping::Mapping(std::size_t bytes) : memory_(nullptr, {bytes}) {
  map(MAP_PRIVATE | MAP_ANONYMOUS, -1);
}

Mapping::Mapping(const std::filesystem::path& path, std::size_t bytes) : memory_(nullptr, {bytes}) {
  const FileDescriptor file(open(path.c_str(), O_RDWR | O_CLOEXEC));
  if (file.get() < 0) {
    const int error = errno;
    fail(error, "opening " + path.string());
  }
  const auto size = static_cast<off_t>(bytes);
  if (const off_t found = lseek(file.get(), 0, SEEK_END); found != 0 && found != size) {
    fail(EINVAL, "reading " + path.string());
  } else if (const int error = found == 0 ? posix_fallocate(file.get(), 0, size) : 0; error != 0) {
    // A write to a hole would end the program once the disk is full.
    fail(error, "making room in " + path.string());
  }
  map(MAP_SHARED, file.get());
}

}  // namespace cubscope
