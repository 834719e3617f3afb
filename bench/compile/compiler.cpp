#include "bench/compile/compiler.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <regex>
#include <thread>

#include "core/usage_error.hpp"
#include "gpu/executor.hpp"
#include "reports/files/atomic_file.hpp"

namespace cubscope {
namespace {

namespace fs = std::filesystem;

/// What every source may use.
constexpr std::string_view prelude = R"(
template <class T>
T from_word(std::uint64_t word) {
  static_assert(sizeof(T) <= sizeof(word));
  T value;
  std::memcpy(&value, &word, sizeof(T));
  return value;
}
)";

std::size_t usable_cores() {
  double cores = std::thread::hardware_concurrency();
  // A container sees all the host's.
  double quota = 0;
  if (double period = 0; std::ifstream("/sys/fs/cgroup/cpu.max") >> quota >> period) {
    cores = std::min(cores, std::ceil(quota / period));
  }
  constexpr double bytes_a_compiler = 1 << 30;
  cores =
      std::min(cores, static_cast<double>(Executor::host().available_bytes()) / bytes_a_compiler);
  return static_cast<std::size_t>(std::max(cores, 1.0));
}

/// So that trimming takes it last.
bool is_cached(const fs::path& file) {
  std::error_code absent;
  last_write_time(file, fs::file_time_type::clock::now(), absent);
  return !absent;
}

std::string file_of(const std::map<std::string, Source>& batch) {
  std::set<std::string> headers{"cstddef", "cstdint", "cstring"};
  std::string variants;
  for (const auto& [symbol, source] : batch) {
    headers.insert(source.headers.begin(), source.headers.end());
    variants += fmt::format(R"(
namespace in_{0} {{
{1}
extern "C" __attribute__((visibility("default"))) cudaError_t {0}(
    void* scratch, std::size_t& bytes, cudaStream_t stream, const std::uint64_t* words) {{
  return run(scratch, bytes, stream, words);
}}
}}
)",
                            symbol, source.text);
  }
  return concat(include_lines(headers), prelude, variants);
}

}  // namespace

std::string include_lines(const std::set<std::string>& headers) {
  std::string lines;
  for (const std::string& header : headers) {
    lines += concat("#include <", header, ">\n");
  }
  return lines;
}

Compiler::Job::Job(Batch sources, const Toolchain& toolchain, std::vector<std::string> flags)
    : batch(std::move(sources)), nvcc(toolchain, file_of(batch), "cu", std::move(flags)) {}

Compiler::Compiler(Toolchain toolchain, int architecture)
    : toolchain_(std::move(toolchain)), architecture_(architecture), cores_(usable_cores()) {}

/// Each library has its own runtime and hides its own CUB, so that neither meets the harness's.
std::vector<std::string> Compiler::flags() const {
  return {fmt::format("--generate-code=arch=compute_{0},code=sm_{0}", architecture_),
          "-shared",
          "--threads=2",
          "-O1",
          "-DNDEBUG",
          "-DCCCL_DISABLE_NVTX",
          "-Xcompiler=-fPIC,-fvisibility=hidden",
          "-Xlinker=-Bsymbolic"};
}

EntryPoint Compiler::entry_point(const Source& source) const {
  const std::string digest = digest_of(
      fmt::format("{} {}\n{}", toolchain_.identity, flags(), file_of({{"variant", source}})));
  return {toolchain_.cache / (digest + ".so"), "variant_" + digest};
}

void Compiler::submit(const std::vector<Source>& sources, std::size_t per_file) {
  std::vector<std::pair<std::string, Source>> missing;
  for (const Source& source : sources) {
    const auto [library, symbol] = entry_point(source);
    if (outcomes_.try_emplace(symbol).second) {
      if (is_cached(library)) {
        outcomes_[symbol].state = State::ready;
      } else {
        missing.emplace_back(symbol, source);
      }
    }
  }
  // Dealt out in turn, since neighbours take about as long.
  std::vector<Batch> batches((missing.size() + per_file - 1) / per_file);
  for (std::size_t i = 0; i < missing.size(); ++i) {
    batches[i % batches.size()].insert(missing[i]);
  }
  std::ranges::move(batches, std::back_inserter(waiting_));
  poll();
}

void Compiler::poll() {
  running_.remove_if([&](Job& job) {
    const std::optional<bool> succeeded = job.nvcc.wait(Seconds(0));
    if (succeeded) {
      *succeeded ? keep(job) : find_culprits(job);
    }
    return succeeded.has_value();
  });
  for (; !waiting_.empty() && running_.size() < cores_; waiting_.pop_front()) {
    running_.emplace_back(std::move(waiting_.front()), toolchain_, flags());
  }
}

/// A name for each variant, so that it is found again in whatever company it is asked for.
void Compiler::keep(const Job& job) {
  for (const auto& [symbol, source] : job.batch) {
    const fs::path library = entry_point(source).library;
    std::error_code error;
    create_hard_link(job.nvcc.output(), library, error);
    // Another run may have made it meanwhile.
    outcomes_[symbol] = exists(library) ? Outcome{State::ready}
                                        : Outcome{State::failed, "keeping it: " + error.message()};
  }
}

/// An error names the namespace of the variant that has it. Without such, each is tried alone.
void Compiler::find_culprits(const Job& job) {
  const std::string log = job.nvcc.log();
  Batch others = job.batch;
  std::erase_if(others, [&](const auto& one) {
    const bool is_culprit = job.batch.size() == 1 || log.find(one.first) != std::string::npos;
    outcomes_[one.first] =
        is_culprit ? Outcome{State::failed, job.nvcc.error()} : Outcome{State::retried};
    return is_culprit;
  });
  if (others.size() == job.batch.size()) {
    for (const auto& one : others) {
      waiting_.push_back({one});
    }
  } else if (!others.empty()) {
    waiting_.push_back(std::move(others));
  }
}

void Compiler::cancel() {
  waiting_.clear();
  running_.clear();
  std::erase_if(outcomes_, [](const auto& one) {
    return one.second.state == State::compiling || one.second.state == State::retried;
  });
}

Compiler::State Compiler::state_of(const EntryPoint& entry) const {
  const auto found = outcomes_.find(entry.symbol);
  return found != outcomes_.end() ? found->second.state : State::failed;
}

std::string Compiler::error_of(const EntryPoint& entry) const {
  const auto found = outcomes_.find(entry.symbol);
  return found != outcomes_.end() ? found->second.error : "the time for compiling ran out";
}

std::vector<std::int64_t> Compiler::evaluate(const Source& definitions,
                                             const std::vector<std::string>& expressions) const {
  std::string text = concat(include_lines(definitions.headers), definitions.text);
  for (std::size_t i = 0; i < expressions.size(); ++i) {
    text += fmt::format("\n__device__ long long value_{} = {};", i, expressions[i]);
  }
  const fs::path kept = entry_point({{}, text}).library.replace_extension("ptx");
  if (!is_cached(kept)) {
    replace_file(
        kept,
        NvccRun(toolchain_, text, "cu", {"-ptx", concat("-arch=compute_", architecture_)}).text());
  }
  const std::string ptx = read_whole_file(kept);
  std::vector<std::int64_t> values;
  for (std::size_t i = 0; i < expressions.size(); ++i) {
    // A zero has no initialiser.
    std::smatch match;
    if (!std::regex_search(ptx, match, std::regex(concat(" value_", i, "(?: = (-?\\d+))?;")))) {
      throw UsageError(fmt::format("nvcc gave no value for {}", expressions[i]));
    }
    values.push_back(match[1].matched ? static_cast<std::int64_t>(std::stoull(match.str(1))) : 0);
  }
  return values;
}

}  // namespace cubscope
