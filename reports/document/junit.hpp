#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace cubscope {

enum class TestOutcome : std::uint8_t { passed, failure, error, skipped };

struct TestCase {
  std::string group;
  std::string name;
  TestOutcome outcome = TestOutcome::passed;
  std::string message;
  std::string details;
};

struct TestSuite {
  std::string name;
  std::vector<TestCase> cases;
};

std::string render_junit(const std::vector<TestSuite>& suites);

}  // namespace cubscope
