#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "probe/attribution.hpp"
#include "probe/call_stacks.hpp"

namespace cubscope {

/// From return addresses to functions and lines.
class Symbolizer {
 public:
  explicit Symbolizer(const std::vector<CallStack>& stacks);

  /// Of one of those, with the functions that were inlined.
  [[nodiscard]] std::vector<SourceFrame> frames_of(const CallStack& stack) const;

  /// Why some lines could not be looked up.
  [[nodiscard]] const std::set<std::string>& failures() const { return failures_; }

 private:
  void add_lines(const std::string& module, const std::set<std::uint64_t>& addresses);

  std::map<std::string, std::map<std::uint64_t, std::vector<SourceFrame>>> frames_;
  std::set<std::string> failures_;
};

}  // namespace cubscope
