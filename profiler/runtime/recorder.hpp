#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <thread>
#include <tuple>
#include <unordered_map>
#include <utility>
#include <vector>

#include "probe/call_stacks.hpp"
#include "profiler/runtime/observed_call.hpp"
#include "profiler/runtime/signatures.hpp"

// Groups launches into calls, joins them with their times, and sums them up by call stack. It makes
// no CUDA call, and takes no lock.

namespace cubscope {

/// What there is to see of users' data at a launch.
struct LaunchData {
  std::shared_ptr<ObservedCall> call;
  bool has_input = false;  ///< Before the launch, as the caller gave it.
  /// After the launch all the keys are here: a merge sort's in their order.
  std::optional<std::uint64_t> keys_after;
};

struct KernelRun {
  std::uint32_t correlation = 0;
  std::uint64_t graph_node = 0;  ///< 0 outside a graph.
  std::uint32_t stream = 0;
  Nanoseconds start = 0;  ///< Both are 0 for a kernel that never ended.
  Nanoseconds end = 0;
};

class Recorder {
 public:
  /// Gives the same object for the same stack. Its argument is what is being called.
  using FindStack = std::function<const CallStack&(const void* callee)>;
  /// Likewise, as `PythonStacks` does.
  using FindPythonStack = std::function<const std::string&()>;

  Recorder(ProfileTable& table, FindStack find_stack, FindPythonStack find_python_stack = {})
      : table_(table),
        find_stack_(std::move(find_stack)),
        find_python_stack_(std::move(find_python_stack)) {}

  /// Before the driver takes a launch of this thread. `kernel` outlives the recorder.
  LaunchData launching(std::uint32_t correlation, const LibraryKernel& kernel,
                       const Arguments& arguments, std::uintptr_t stream, std::uint32_t blocks);
  /// Between those two, if the launch goes into a graph.
  void node_created(std::uint64_t node);
  /// After it.
  void launched(bool has_succeeded, Nanoseconds now);
  void node_cloned(std::uint64_t original, std::uint64_t clone);

  /// False if it was no launch that this was told of.
  bool ran(const KernelRun& run);
  /// A kernel of CUB's that came into a graph in another way than by capture.
  void ran_unannounced(const LibraryKernel& kernel, const KernelRun& run);
  void ran_other(std::string_view symbol, const KernelRun& run);
  void ran_own(const KernelRun& run) { own_ends_[run.stream] = run.end; }

  /// `is_in_stream` is for `cudaMallocAsync` and `cudaFreeAsync`.
  void allocated(std::uintptr_t address, std::size_t bytes, Nanoseconds begin, Nanoseconds end,
                 bool is_in_stream = false);
  void released(std::uintptr_t address, Nanoseconds begin, Nanoseconds end,
                bool is_in_stream = false);
  void waited(Nanoseconds begin, Nanoseconds end);

 private:
  struct Launch {
    std::shared_ptr<ObservedCall> call;
    StackRecord::Kernel* kernel = nullptr;
    bool is_first = false;
    std::uint32_t correlation = 0;
    bool gave_count = false;
    Nanoseconds queued_at = 0;
  };

  /// One that a call has for scratch tells of that call's cost even where Thrust was inlined past
  /// recognition, and for CUB's two phases too.
  struct Allocation {
    std::uintptr_t address = 0;
    std::size_t bytes = 0;
    Nanoseconds took = 0;
    bool is_in_stream = false;
    bool precedes_call = false;   ///< The thread's latest.
    StackRecord* user = nullptr;  ///< The first whose kernel showed it as its scratch.

    [[nodiscard]] bool holds(std::optional<std::uint64_t> place) const {
      return place && *place - address < bytes;
    }
    [[nodiscard]] bool is_unshown_scratch_of(const ObservedCall& call) const;
  };

  struct Thread {
    std::shared_ptr<ObservedCall> call;  ///< Its latest.
    std::optional<Launch> launch;
    std::vector<Allocation> allocations;  ///< Its latest that are not freed.
    /// A Thrust call waits at most this often after its last launch.
    int waits_to_record = 0;
  };

  bool joins_call(const Thread& thread, const LibraryKernel& kernel, const Arguments& arguments,
                  std::uintptr_t stream);
  void open_call(Thread& thread, const LibraryKernel& kernel, std::uintptr_t stream);
  void name_call(ObservedCall& call, const LibraryKernel& kernel);
  void await(Launch launch, Nanoseconds queued_at);
  void await_if_under_way(const KernelRun& run);
  StackRecord* record_of_host();
  StackRecord* record_for(const CallStack& stack, const LibraryKernel* first_kernel,
                          const std::string* python_stack = nullptr);
  StackRecord::Kernel* slot_for(std::span<StackRecord::Kernel> kernels, std::string_view name);
  void add_time(const Launch& launch, const KernelRun& run);

  ProfileTable& table_;
  FindStack find_stack_;
  FindPythonStack find_python_stack_;
  std::unordered_map<std::thread::id, Thread> threads_;
  std::map<std::tuple<const CallStack*, const LibraryKernel*, const std::string*>, StackRecord*>
      records_;
  std::map<std::string, StackRecord::Kernel*, std::less<>> other_kernels_;  ///< By symbol.
  std::size_t host_records_ = 0;
  std::map<std::uint64_t, Launch> awaited_;  ///< By correlation.
  std::map<std::uint64_t, Launch> nodes_;
  std::map<std::uint32_t, Nanoseconds> own_ends_;  ///< By stream.
};

}  // namespace cubscope
