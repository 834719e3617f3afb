#include "bench/run/shrink.hpp"

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>

#include "bench/input/key_file.hpp"
#include "bench/input/npy.hpp"
#include "bench/run/configuration_runner.hpp"
#include "bench/run/process.hpp"
#include "reports/files/atomic_file.hpp"

// `run --shrink`: the search for a small input on which a variant is still wrong.

namespace cubscope {
namespace {

enum class Cut : std::uint8_t { rows, places };

class Search {
 public:
  Search(KeyList keys, const std::function<bool(const KeyList&)>& still_fails)
      : best_(std::move(keys)), still_fails_(still_fails) {}

  KeyList run() && {
    for (const Cut cut : {Cut::rows, Cut::places}) {
      cut_ = cut;
      drop_ends();
      drop_from_within();
    }
    return std::move(best_);
  }

 private:
  [[nodiscard]] std::size_t length() const {
    return cut_ == Cut::rows ? best_.rows : best_.size() / best_.rows;
  }

  /// A fault that needs only some size, or some few keys, is found in logarithmic time.
  void drop_ends() {
    for (std::size_t count = length() / 2; count != 0;) {
      if (count >= length() || !(try_without(length() - count, count) || try_without(0, count))) {
        count /= 2;
      }
    }
  }

  void drop_from_within() {
    int tries_left = 1000;
    for (std::size_t count = length() / 2; count != 0; count /= 2) {
      for (std::size_t first = 0;
           first + count <= length() && count < length() && tries_left-- > 0;) {
        first += try_without(first, count) ? 0 : count;
      }
    }
  }

  bool try_without(std::size_t first, std::size_t count) {
    const std::size_t lines = cut_ == Cut::rows ? 1 : best_.rows;
    const std::size_t line_bytes = best_.bytes.size() / lines;
    const std::size_t unit = line_bytes / length();
    KeyList smaller(best_.type, best_.size() / length() * (length() - count));
    smaller.rows = best_.rows - (cut_ == Cut::rows ? count : 0);
    std::uint8_t* out = smaller.bytes.data();
    for (std::size_t line = 0; line < lines; ++line) {
      const std::uint8_t* in = best_.bytes.data() + (line * line_bytes);
      out = std::copy(in, in + (first * unit), out);
      out = std::copy(in + ((first + count) * unit), in + line_bytes, out);
    }
    const bool fails = still_fails_(smaller);
    if (fails) {
      best_ = std::move(smaller);
    }
    return fails;
  }

  KeyList best_;
  const std::function<bool(const KeyList&)>& still_fails_;
  Cut cut_ = Cut::rows;
};

/// Larger lists are not worth a write at every step.
constexpr std::size_t most_bytes_saved_early = std::size_t{16} << 20;

Configuration on_keys(const Configuration& original, KeyList keys) {
  Params params = original.params;
  for (auto& [axis, value] : params.values) {
    value = axis == "rows" ? std::to_string(keys.rows) : value;
  }
  return configure(*original.family, *original.variant, std::move(params),
                   std::make_shared<const KeyList>(std::move(keys)));
}

KeyList keys_of(const Configuration& configuration, Executor executor, std::uint64_t seed) {
  Workspace workspace(executor, seed, 0);
  const auto problem = make_problem(configuration, workspace);
  const Array input = workspace.first_input();
  KeyList keys(input.type, input.size);
  executor.copy(keys.bytes.data(), input.data, input.bytes());
  executor.synchronize();
  if (configuration.family->find_axis("rows") != nullptr) {
    keys.rows = configuration.params.count("rows");
  }
  return keys;
}

/// Sends the keys' type after each save.
void search(const Configuration& invalid, RunOptions options, const Context& context,
            const std::filesystem::path& path, const Process::Send& send) {
  const auto gpu =
      invalid.variant->space == Space::device ? std::make_unique<Gpu>(options.device) : nullptr;
  const auto broken_rule = [&](const KeyList& keys) {
    const Outcome outcome = run_configuration(on_keys(invalid, keys), options, context, gpu.get());
    const Finding* error = first_error(outcome.findings);
    return error != nullptr ? std::optional(error->rule) : std::nullopt;
  };
  const auto save = [&](const KeyList& keys) {
    replace_file(path, to_npy(keys));
    send(concat(name_of(keys.type), '\n'));
  };

  KeyList keys = keys_of(invalid, executor_of(gpu.get()), options.seed);
  // One launch is quickest, but some faults show only in a later one.
  options.profile = true;
  std::optional<Rule> rule = broken_rule(keys);
  if (!rule) {
    options.profile = false;
    options.stopping.time_limit = {};
    rule = broken_rule(keys);
  }
  if (rule && keys.size() != 0) {
    save(find_smaller_keys(std::move(keys), [&](const KeyList& smaller) {
      const bool fails = broken_rule(smaller) == rule;
      if (fails && smaller.bytes.size() <= most_bytes_saved_early) {
        save(smaller);
      }
      return fails;
    }));
  }
}

}  // namespace

KeyList find_smaller_keys(KeyList keys, const std::function<bool(const KeyList&)>& still_fails) {
  return Search(std::move(keys), still_fails).run();
}

std::optional<Configuration> shrink(const Configuration& invalid, RunOptions options,
                                    const Context& context, const std::filesystem::path& path,
                                    const Interrupts& interrupts) {
  Process worker([&](const Process::Send& send) { search(invalid, options, context, path, send); });
  std::optional<KeyType> type;
  const Stopwatch stopwatch;
  Process::News news{Process::Event::lines};
  while (news.event == Process::Event::lines && stopwatch.elapsed() < options.timeout) {
    news = worker.receive(options.timeout - stopwatch.elapsed(), interrupts);
    type = news.lines.empty() ? type : from_name<KeyType>(news.lines.back());
  }
  worker.end();
  return type ? std::optional(on_keys(invalid, read_keys({path, type}).keys)) : std::nullopt;
}

}  // namespace cubscope
