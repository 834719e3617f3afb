#include "reports/files/read.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <deque>
#include <fstream>
#include <future>
#include <set>
#include <system_error>

#include "core/usage_error.hpp"
#include "generated/reference_texts.hpp"
#include "reports/document/escape.hpp"
#include "reports/files/foreign.hpp"
#include "reports/files/json.hpp"
#include "reports/files/json_text.hpp"

// Loads results from files and folders, tells which harness wrote each, and refuses what makes no
// sense. The compiled-in references are here too.

namespace cubscope {
namespace {

namespace fs = std::filesystem;

/// What `compare` or `history` wrote, which may well lie among results.
struct NotARun : std::runtime_error {
  using std::runtime_error::runtime_error;
};

void check_measurement(const Measurement& measured) {
  if (measured.rounds.empty()) {
    throw std::runtime_error("it has no rounds");
  }
  check_time("real_time", measured.real_time);
  for (const Round& round : measured.rounds) {
    check_time("a round's median", round.median);
    // A net time is a difference, so a single one may be below zero.
    if (measured.timing_mode != "net" &&
        std::ranges::any_of(round.samples, [](double sample) { return sample < 0; })) {
      throw std::runtime_error("a sample is negative");
    }
  }
  for (const KernelRecord& kernel : measured.kernels.value_or(std::vector<KernelRecord>{})) {
    if (kernel.gpu_us != 0) {
      check_time("a kernel's gpu_us", kernel.gpu_us);
    }
  }
  for (const double rate : {measured.items_per_second, measured.bytes_per_second,
                            measured.bandwidth_share.value_or(0)}) {
    if (rate < 0 || rate > 1e30) {
      throw std::runtime_error(fmt::format("{} is not a possible rate", rate));
    }
  }
}

void check_results(const Results& results) {
  std::set<std::string_view> names;
  const std::vector<Entry> sites = results.site_entries();
  const auto check_entry = [&](const Entry& entry) {
    if (!names.insert(entry.name).second) {
      throw std::runtime_error(fmt::format("duplicate name \"{}\"", entry.name));
    }
    if (const auto& measured = entry.measurement) {
      reading([&] { return concat('"', entry.name, '"'); }, [&] { check_measurement(*measured); });
    }
  };
  std::ranges::for_each(results.entries, check_entry);
  std::ranges::for_each(sites, check_entry);
  for (const Site& site : results.profile ? results.profile->sites : std::vector<Site>()) {
    if (site.calls == 0) {
      throw std::runtime_error(fmt::format("\"{}\": it has no calls", site.id));
    }
    if (const double allocating = site.allocating_us.value_or(0); allocating != 0) {
      check_time("a site's allocating_us", allocating);
    }
    for (const double total : site.totals) {
      if (total != 0) {
        check_time("a site's total", total);
      }
    }
  }
  for (const Tuning& tuning : results.tunings.value_or(std::vector<Tuning>{})) {
    std::vector<std::optional<double>> times{tuning.before_us, tuning.after_us};
    std::ranges::transform(tuning.candidates, std::back_inserter(times), &TriedPolicy::time_us);
    std::ranges::transform(tuning.peers, std::back_inserter(times), &Peer::time_us);
    for (const OtherInput& other : tuning.elsewhere) {
      times.insert(times.end(), {other.before_us, other.after_us});
    }
    for (const std::optional<double> time : times) {
      check_time("a tuning's time", time.value_or(1));
    }
  }
  for (const Diagnosis& diagnosis : results.diagnoses.value_or(std::vector<Diagnosis>{})) {
    const auto& table = diagnosis.investigation;
    if (table && !table->cells.empty() &&
        table->cells.size() != table->rows.size() * table->columns.size()) {
      throw std::runtime_error(
          fmt::format("\"{}\": the cells do not fill the rows and columns", diagnosis.name));
    }
  }
}

Results decode_any(const Json& document) {
  if (document.contains("schema_version")) {
    return decode_results(document);
  }
  if (document.contains("cubscope_summary")) {
    throw NotARun("it is a summary by compare or history, not a run");
  }
  const auto benchmarks = document.find("benchmarks");
  if (benchmarks != document.end()) {
    const bool has_states =
        benchmarks->is_array() && !benchmarks->empty() && benchmarks->front().contains("states");
    return has_states || document.contains("devices") ? decode_nvbench(document)
                                                      : decode_google_benchmark(document);
  }
  throw std::runtime_error("it is not the JSON of cubscope, Google Benchmark or NVBench");
}

/// Also reads a pipe, whose size is not known.
std::string read_text(const fs::path& path) {
  const auto check_size = [](std::size_t bytes) {
    if (bytes > max_file_bytes) {
      throw std::runtime_error(fmt::format("it is larger than {} GiB", max_file_bytes >> 30));
    }
    return bytes;
  };
  std::string text;
  text.reserve(fs::is_regular_file(path) ? check_size(fs::file_size(path)) : 0);
  std::ifstream file(path, std::ios::binary);
  for (std::array<char, 1 << 16> buffer{}; file;) {
    file.read(buffer.data(), buffer.size());
    check_size(text.append(buffer.data(), static_cast<std::size_t>(file.gcount())).size());
  }
  if (!file.eof()) {
    throw std::system_error(errno, std::generic_category());
  }
  return text;
}

[[noreturn]] void refuse(const fs::path& path, const std::string& cause) {
  throw UsageError(printable(fmt::format("cannot read '{}': {}", path.string(), cause)));
}

std::optional<NamedResults> read_file(const fs::path& path, Detail detail, bool in_folder) {
  try {
    return NamedResults{valid_utf8(path.string()), parse_results(read_text(path), detail)};
  } catch (const NotARun& error) {
    if (in_folder) {
      return std::nullopt;
    }
    refuse(path, error.what());
  } catch (const std::bad_alloc&) {
    refuse(path, "it does not fit in memory");
  } catch (const std::runtime_error& error) {
    refuse(path, error.what());
  }
}

std::vector<fs::path> files_under(const fs::path& folder) {
  std::vector<fs::path> files;
  try {
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
      const fs::path& path = entry.path();
      if (strcasecmp(path.extension().c_str(), ".json") == 0 && entry.is_regular_file() &&
          !path.filename().string().starts_with('.')) {
        files.push_back(path);
      }
    }
  } catch (const fs::filesystem_error& error) {
    refuse(folder, error.code().message());
  }
  // run9 comes before run10.
  std::ranges::sort(files, [](const fs::path& left, const fs::path& right) {
    return strverscmp(left.c_str(), right.c_str()) < 0;
  });
  return files;
}

}  // namespace

void check_time(const char* what, double microseconds) {
  if (microseconds < 1e-9 || microseconds > 1e15) {
    throw std::runtime_error(fmt::format("{} is {} us, which is {}", what, microseconds,
                                         microseconds < 0 ? "negative" : "not a possible time"));
  }
}

Results parse_results(std::string_view text, Detail detail) {
  Results results = decode_any(parse_json(text, detail));
  check_results(results);
  return results;
}

void read_results(const fs::path& path, Detail detail,
                  const std::function<void(NamedResults)>& take) {
  std::error_code left_to_the_reading;
  const bool is_folder = fs::is_directory(path, left_to_the_reading);
  const std::vector<fs::path> files = is_folder ? files_under(path) : std::vector{path};

  // Few enough that memory stays small.
  constexpr std::size_t files_at_once = 4;
  std::deque<std::future<std::optional<NamedResults>>> under_way;
  bool found = false;
  for (auto next = files.begin(); next != files.end() || !under_way.empty();) {
    for (; next != files.end() && under_way.size() < files_at_once; ++next) {
      under_way.push_back(std::async(std::launch::async, read_file, *next, detail, is_folder));
    }
    if (std::optional<NamedResults> run = under_way.front().get()) {
      take(std::move(*run));
      found = true;
    }
    under_way.pop_front();
  }
  if (!found) {
    refuse(path, "the folder has no .json file of results");
  }
}

std::vector<NamedResults> read_results(const std::vector<std::string>& paths, Detail detail) {
  std::vector<NamedResults> runs;
  for (const std::string& path : paths) {
    read_results(path, detail, [&](NamedResults run) { runs.push_back(std::move(run)); });
  }
  return runs;
}

const std::vector<NamedResults>& reference_results() {
  static const std::vector<NamedResults> references{
      {"H100", results_from_json(reference_texts::h100)},
      {"H200", results_from_json(reference_texts::h200)}};
  return references;
}

}  // namespace cubscope
