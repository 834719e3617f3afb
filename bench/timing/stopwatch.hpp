#pragma once

#include <chrono>

namespace cubscope {

using Seconds = std::chrono::duration<double>;

class Stopwatch {
 public:
  [[nodiscard]] Seconds elapsed() const { return std::chrono::steady_clock::now() - start_; }
  [[nodiscard]] double microseconds() const { return elapsed().count() * 1e6; }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace cubscope
