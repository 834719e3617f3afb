#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>

#include "bench/trial.hpp"
#include "core/text.hpp"
#include "reports/results.hpp"

namespace cubscope {

class Gpu;

enum class Cache : std::uint8_t { cold, warm };

template <>
struct EnumNames<Cache> {
  static constexpr std::array values{"cold", "warm"};
};

/// docs/method.md describes each.
enum class TimingMode : std::uint8_t { held, blocking, net, host };

template <>
struct EnumNames<TimingMode> {
  static constexpr std::array values{"held", "blocking", "net", "host"};
};

struct Sample {
  double microseconds = 0;
  double call_microseconds = 0;  ///< How long the host spent in the launch.
  TimingMode mode = TimingMode::host;
};

class Timer {
 public:
  Timer() = default;
  Timer(const Timer&) = delete;
  Timer& operator=(const Timer&) = delete;
  virtual ~Timer() = default;

  /// Runs `prepare` untimed and then `launch` timed, and waits. May run both more than once.
  virtual Sample time(const Action& prepare, const Action& launch) = 0;

  /// What the GPU's clock did while this timer was in use.
  [[nodiscard]] virtual std::optional<Clocks> clocks() { return std::nullopt; }
};

std::unique_ptr<Timer> make_host_timer();

/// Holds the stream unless the launch `blocks`, or turns out to.
std::unique_ptr<Timer> make_gpu_timer(const Gpu& gpu, Cache cache, bool blocks);

}  // namespace cubscope
