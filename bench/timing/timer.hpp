#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>

#include "bench/trial.hpp"
#include "core/text.hpp"
#include "reports/model/results.hpp"

// The ways to time one launch.

namespace cubscope {

class Gpu;

enum class Cache : std::uint8_t { cold, warm };

template <>
struct EnumNames<Cache> {
  static constexpr std::array values{"cold", "warm"};
};

/// How work that does not block reaches the GPU.
enum class LaunchPath : std::uint8_t { graph, stream };

template <>
struct EnumNames<LaunchPath> {
  static constexpr std::array values{"graph", "stream"};
};

/// docs/method.md describes each.
enum class TimingMode : std::uint8_t { graph, held, blocking, net, host };

template <>
struct EnumNames<TimingMode> {
  static constexpr std::array values{"graph", "held", "blocking", "net", "host"};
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

  /// Runs `prepare` untimed and then the launch timed, and waits. May run both more than once.
  virtual Sample time(const Action& prepare) = 0;

  /// What the GPU's clock did while this timer was in use.
  [[nodiscard]] virtual std::optional<Clocks> clocks() { return std::nullopt; }
};

/// Times `launch` on the host if `gpu` is null. Otherwise in `mode`, or in the next of graph, held
/// and blocking that the launch allows; a graph takes over from the second sample.
std::unique_ptr<Timer> make_timer(const Gpu* gpu, Cache cache, TimingMode mode, Action launch);

}  // namespace cubscope
