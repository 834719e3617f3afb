#include "bench/compile/cache.hpp"

#include <gtest/gtest.h>

#include <fstream>

#include "tools/cli/temporary_file.hpp"

namespace cubscope {
namespace {

TEST(VariantCache, WhatWasUsedLongestAgoGoesFirstAndALibraryCountsOnce) {
  namespace fs = std::filesystem;
  const TemporaryFolder folder;
  const fs::path cache = folder.path();
  const auto age = [&](const char* name, int hours) {
    last_write_time(cache / name, fs::file_time_type::clock::now() - std::chrono::hours(hours));
  };
  for (const char* name : {"old.so", "new.so"}) {
    std::ofstream(cache / name) << std::string(100, 'x');
  }
  create_hard_link(cache / "new.so", cache / "its_twin.so");
  create_directory(cache / "job-running");
  create_directory(cache / "job-killed");
  age("old.so", 2);
  age("job-killed", 25);

  trim_cache(cache, 200);
  EXPECT_TRUE(exists(cache / "old.so") && exists(cache / "job-running"));
  EXPECT_FALSE(exists(cache / "job-killed"));
  trim_cache(cache, 199);
  EXPECT_FALSE(exists(cache / "old.so"));
  EXPECT_TRUE(exists(cache / "new.so") && exists(cache / "its_twin.so"));
}

}  // namespace
}  // namespace cubscope
