#include "tools/cli/temporary_file.hpp"

#include <sys/prctl.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "core/usage_error.hpp"
#include "reports/files/atomic_file.hpp"

// Temporary folders, each with a process that removes it should cubscope be killed.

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

void remove_folder(const std::string& path) {
  // A program that is still running may add a file meanwhile.
  std::error_code error;
  for (int tries = 0; tries < 100; ++tries) {
    std::filesystem::remove_all(path, error);
    if (!error) {
      return;
    }
  }
}

/// In a session of its own, so that it outlasts a kill of the whole job.
[[noreturn]] void remove_after_parent(const std::string& path, const Process::Send& send) {
  const pid_t parent = getppid();
  const sigset_t signals = all_signals();
  const BlockedSignals blocked(signals);
  check_system(setsid(), "starting a session");
  check_system(prctl(PR_SET_PDEATHSIG, SIGHUP), "watching the parent");
  set_process_title("tmp-cleaner");
  send("ready\n");
  while (getppid() == parent) {
    sigwaitinfo(&signals, nullptr);
  }
  remove_folder(path);
  _exit(EXIT_SUCCESS);
}

}  // namespace

TemporaryFolder::TemporaryFolder() : path_(temporary_pattern()) {
  if (mkdtemp(path_.data()) == nullptr) {
    refuse(path_, {errno, std::generic_category()});
  }
  try {
    cleaner_.emplace([&](const Process::Send& send) { remove_after_parent(path_, send); })
        .receive(Seconds(30));
  } catch (const std::system_error&) {
    remove_folder(path_);
    throw;
  }
}

TemporaryFolder::~TemporaryFolder() { remove_folder(path_); }

TemporaryFile::TemporaryFile() : path_(folder_.path() + "/file") {
  if (!std::ofstream(path_)) {
    refuse(path_, {errno, std::generic_category()});
  }
}

std::string TemporaryFile::read() const { return read_whole_file(path_); }

}  // namespace cubscope
