#pragma once

#include <cstdint>
#include <fstream>
#include <functional>
#include <map>
#include <sstream>
#include <string>
#include <vector>

#include "profiler/runtime/recorder.hpp"

// Gives a `Recorder` the launches and times that a process on a GPU wrote to
// CUBSCOPE_PROFILE_TRACE.

namespace cubscope::testing {

struct TracedLaunch {
  std::uint32_t correlation = 0;
  std::uintptr_t stream = 0;
  std::uint32_t blocks = 0;
  std::string symbol;
  std::vector<std::size_t> sizes;
  std::vector<std::uint64_t> words;  ///< The first of each parameter.
  std::vector<std::vector<std::uint64_t>> more_words;
};

class TracePlayer {
 public:
  explicit TracePlayer(Recorder& recorder) : recorder_(recorder) {}

  void play(const std::string& path) {
    std::ifstream file(path);
    if (!file) {
      throw std::runtime_error("cannot read " + path);
    }
    for (std::string line; std::getline(file, line);) {
      std::istringstream words(line);
      play_line(words);
    }
  }

  /// For a test to change what was recorded.
  std::function<void(TracedLaunch&)> edit_launch = [](TracedLaunch& /*launch*/) {};
  std::function<Nanoseconds(Nanoseconds)> edit_time = std::identity();
  std::vector<LaunchData> launches;

 private:
  void play_line(std::istream& words) {
    std::string event;
    words >> event;
    if (event == "launching") {
      return play_launch(words);
    }
    if (event == "ran" || event == "own") {
      KernelRun run;
      words >> run.correlation >> run.graph_node >> run.stream >> run.start >> run.end;
      run.start = edit_time(run.start);
      run.end = edit_time(run.end);
      if (event == "own") {
        recorder_.ran_own(run);
      } else if (!recorder_.ran(run)) {
        recorder_.ran_other("other", run);
      }
      return;
    }
    std::uint64_t first = 0;
    std::uint64_t second = 0;
    words >> first >> second;
    if (event == "launched") {
      recorder_.launched(first != 0, edit_time(second));
    } else if (event == "node") {
      first == 0 ? recorder_.node_created(second) : recorder_.node_cloned(first, second);
    }
  }

  void play_launch(std::istream& words) {
    TracedLaunch launch;
    words >> launch.correlation >> launch.stream >> launch.blocks >> launch.symbol;
    for (std::uint64_t size = 0, word = 0; words >> size >> word;) {
      launch.sizes.push_back(size);
      launch.words.push_back(word);
      launch.more_words.emplace_back();
      while (words.peek() == ':' && words.ignore() >> word) {
        launch.more_words.back().push_back(word);
      }
    }
    edit_launch(launch);
    std::vector<const void*> parameters;
    parameters.reserve(launch.words.size());
    for (std::size_t i = 0; i < launch.words.size(); ++i) {
      std::vector<std::uint64_t>& all = launch.more_words[i];
      all.insert(all.begin(), launch.words[i]);
      parameters.push_back(all.data());
    }
    const LibraryKernel& kernel =
        kernels_
            .try_emplace(launch.symbol,
                         identify_kernel(launch.symbol, launch.sizes).value_or(LibraryKernel{}))
            .first->second;
    launches.push_back(recorder_.launching(launch.correlation, kernel,
                                           kernel.read(parameters.data(), launch.blocks),
                                           launch.stream, launch.blocks));
  }

  Recorder& recorder_;
  std::map<std::string, LibraryKernel> kernels_;
};

}  // namespace cubscope::testing
