#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <string>
#include <vector>

#include "core/finding.hpp"
#include "gpu/array.hpp"

namespace cubscope {

inline bool gpu_present() {
  int count = 0;
  return cudaGetDeviceCount(&count) == cudaSuccess && count > 0;
}

/// Runs each test once on the host and once on the GPU, if there is one.
class OnBoth : public testing::TestWithParam<Space> {
 protected:
  void SetUp() override {
    if (GetParam() == Space::device && !gpu_present()) {
      ASSERT_EQ(std::getenv("CUBSCOPE_REQUIRE_GPU"), nullptr) << "there is no GPU";
      GTEST_SKIP() << "no GPU";
    }
  }

  static Executor executor() {
    return GetParam() == Space::device ? Executor::device(nullptr) : Executor::host();
  }

  /// It lives as long as the test.
  Array allocate(const char* name, KeyType type, std::size_t size) {
    return {name, type, memory_.emplace_back(executor(), size * byte_width(type)).as(), size};
  }

  template <class T>
  Array upload(const char* name, const std::vector<T>& items) {
    const Array array = allocate(name, key_type_of<T>(), items.size());
    executor().copy(array.data, items.data(), array.bytes());
    executor().synchronize();
    return array;
  }

  template <class T>
  static std::vector<T> download(Array array) {
    std::vector<T> items(array.bytes() / sizeof(T));
    executor().copy(items.data(), array.data, array.bytes());
    executor().synchronize();
    return items;
  }

 private:
  std::vector<Memory> memory_;
};

inline std::string space_name(const testing::TestParamInfo<Space>& info) {
  return info.param == Space::device ? "gpu" : "host";
}

#define CUBSCOPE_ON_BOTH(suite) \
  INSTANTIATE_TEST_SUITE_P(, suite, testing::Values(Space::host, Space::device), space_name)

inline std::ostream& operator<<(std::ostream& out, const Finding& finding) {
  return out << to_string(finding);
}

/// Matches a finding of `rule` whose message has `text` in it.
inline testing::Matcher<const Finding&> breaks(Rule rule, const std::string& text) {
  return testing::AllOf(testing::Field("rule", &Finding::rule, rule),
                        testing::Field("message", &Finding::message, testing::HasSubstr(text)),
                        testing::Field("fix", &Finding::fix, testing::Ne("")));
}

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

using Words = std::vector<std::uint32_t>;

}  // namespace cubscope
