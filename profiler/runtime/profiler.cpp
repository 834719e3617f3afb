#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <exception>
#include <fstream>
#include <iomanip>
#include <map>
#include <mutex>
#include <thread>

#include "probe/call_stacks.hpp"
#include "probe/driver_calls.hpp"
#include "probe/python_stacks.hpp"
#include "profiler/runtime/input_watch.hpp"
#include "profiler/runtime/kernel_times.hpp"

// The library that the driver loads into a program under `cubscope profile`.

namespace cubscope {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using Meaning = DriverCall::Meaning;

struct DriverLaunch {
  CUfunction function = nullptr;
  CUstream stream = nullptr;
  void** parameters = nullptr;
  std::uint32_t blocks = 0;

  explicit DriverLaunch(const DriverCall::Arguments& given)
      : function(static_cast<CUfunction>(given.object)),
        stream(given.stream),
        parameters(static_cast<void**>(given.source)),
        blocks(static_cast<std::uint32_t>(given.amount)) {}
};

/// From the start of a driver's function to its end.
struct DriverCallState {
  bool is_own = false;  ///< The profiler itself is calling the driver.
  Nanoseconds began = 0;
  LaunchData* launch_data = nullptr;
};

// Has no destructor, since a thread may call CUDA from its other variables'.
thread_local DriverCallState state;

/// What a function of the driver's is to a profile.
enum class Role : std::uint8_t {
  none,
  launch,
  allocation,
  release,
  wait,
  hold,  ///< Other work that can keep a stream waiting for the host.
  end_of_context,
};

Role role_of(Meaning meaning) {
  switch (meaning) {
    case Meaning::launch:
      return Role::launch;
    case Meaning::allocate:
    case Meaning::allocate_async:
    case Meaning::allocate_otherwise:
      return Role::allocation;
    case Meaning::free:
    case Meaning::free_async:
      return Role::release;
    case Meaning::finish_stream:
    case Meaning::finish_event:
    case Meaning::finish_device:
    case Meaning::copy_and_finish:
      return Role::wait;
    case Meaning::hold_stream:
    case Meaning::launch_graph:
      return Role::hold;
    case Meaning::end_context:
      return Role::end_of_context;
    default:
      return Role::none;
  }
}

/// At once, so that nobody waits for a long run in vain.
void say_not_profiled(const std::exception& cause) {
  std::fprintf(stderr, "cubscope: '%s' runs without being profiled: %s\n",
               program_invocation_short_name, cause.what());
}

bool is_set(const char* variable) { return std::getenv(variable) != nullptr; }

/// The profiler of this process, which is never destroyed. No lock on the recorder is held during
/// a call of the driver, since the driver calls back with its own locks held.
class Profiler {
 public:
  explicit Profiler(const char* folder)
      : file_(TableFile::create_in(folder)),
        recorder_(
            file_.table(),
            [this](const void* callee) -> const CallStack& { return stacks_.current(callee); },
            [this]() -> const std::string& { return python_stacks_.current(); }),
        watch_(file_, is_set(variables::profile_surveys), is_set(variables::profile_copies)) {
    ProfileTable& table = file_.table();
    table.interpreter = table.strings.add(python_stacks_.interpreter());
    table.unknown_python = table.strings.add(python_stacks_.unknown_version());
    if (const char* path = std::getenv(variables::profile_trace)) {
      trace_.open(path, std::ios::app);
    }
  }

  void start() {
    try {
      subscribe();
      start_timing_kernels();
    } catch (const std::runtime_error& error) {
      file_.table().failure = file_.table().strings.add(error.what());
      say_not_profiled(error);
      has_ended_ = true;
      return;
    }
    // The program's signals are not for this thread.
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    std::thread([this] {
      for (state.is_own = true; !has_ended_; std::this_thread::sleep_for(50ms)) {
        collect(Collection::whole);
      }
    }).detach();
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
  }

  void finish() {
    if (getpid() == process_ && !has_ended_) {
      state.is_own = true;
      await_times();
      collect(Collection::last);
    }
  }

 private:
  enum class Collection : std::uint8_t { quick, whole, last };

  struct KnownKernel {
    std::optional<LibraryKernel> kernel;
    std::vector<std::size_t> sizes;
  };

  void subscribe() {
    CUpti_SubscriberHandle subscriber = nullptr;
    const char* action = "following launches";
    check_cupti(cupti().subscribe(&subscriber, on_callback, this), action);
    for (const DriverCall& call : driver_calls()) {
      if (role_of(call.meaning) != Role::none && cupti().driver_function(call.id) != nullptr) {
        check_cupti(cupti().enable_callback(1, subscriber, CUPTI_CB_DOMAIN_DRIVER_API, call.id),
                    action);
      }
    }
    for (const auto id :
         {CUPTI_CBID_RESOURCE_GRAPHNODE_CREATED, CUPTI_CBID_RESOURCE_GRAPHNODE_CLONED,
          CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING}) {
      check_cupti(cupti().enable_callback(1, subscriber, CUPTI_CB_DOMAIN_RESOURCE, id), action);
    }
  }

  static void on_callback(void* self, CUpti_CallbackDomain domain, CUpti_CallbackId id,
                          const void* data) {
    Profiler& profiler = *static_cast<Profiler*>(self);
    if (profiler.has_ended_ || std::exchange(state.is_own, true)) {
      return;
    }
    try {
      if (domain == CUPTI_CB_DOMAIN_RESOURCE) {
        profiler.on_resource(id, *static_cast<const CUpti_ResourceData*>(data));
      } else {
        profiler.on_driver_call(*driver_call(id), *static_cast<const CUpti_CallbackData*>(data));
      }
    } catch (const std::exception&) {
      // The program goes on. What was not surveyed or timed shows in the counts.
      static_cast<void>(cudaGetLastError());
    }
    state.is_own = false;
  }

  void on_resource(CUpti_CallbackId id, const CUpti_ResourceData& data) {
    if (id == CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING) {
      return watch_.context_ends(data.context);
    }
    const auto id_of = [](CUgraphNode node) {
      std::uint64_t node_id = 0;
      check_cupti(cupti().graph_node_id(node, &node_id), "naming a node");
      return node_id;
    };
    const auto& graph = *static_cast<const CUpti_GraphData*>(data.resourceDescriptor);
    const std::uint64_t node = id_of(graph.node);
    const std::uint64_t original =
        id == CUPTI_CBID_RESOURCE_GRAPHNODE_CLONED ? id_of(graph.originalNode) : 0;
    const std::scoped_lock lock(mutex_);
    original == 0 ? recorder_.node_created(node) : recorder_.node_cloned(original, node);
    if (trace_.is_open()) {
      trace_ << "node " << original << ' ' << node << '\n';
    }
  }

  void on_driver_call(const DriverCall& call, const CUpti_CallbackData& data) {
    const Role role = role_of(call.meaning);
    const bool begins = data.callbackSite == CUPTI_API_ENTER;
    if (begins && (role == Role::launch || role == Role::hold)) {
      watch_.prepare(data.context);
    }
    if (role == Role::hold) {
      return;
    }
    if (role == Role::launch) {
      const DriverLaunch launch(call.arguments(data));
      begins ? before_launch(launch, data) : after_launch(launch, data);
    } else if (role == Role::end_of_context) {
      if (begins) {
        await_times();
      }
    } else if (begins) {
      state.began = cupti_now();
    } else {
      after_host_call(call, data);
    }
  }

  void before_launch(const DriverLaunch& launch, const CUpti_CallbackData& data) {
    const KnownKernel* known = look_up(data.symbolName, launch.function);
    if (known == nullptr || !known->kernel) {
      return;
    }
    const Arguments arguments = known->kernel->read(launch.parameters, launch.blocks);
    {
      const std::scoped_lock lock(mutex_);
      state.launch_data = new LaunchData(
          recorder_.launching(data.correlationId, *known->kernel, arguments,
                              reinterpret_cast<std::uintptr_t>(launch.stream), launch.blocks));
      trace_launch(launch, data, known->sizes);
    }
    watch_.before_launch(*state.launch_data, data.context, launch.stream);
  }

  void after_launch(const DriverLaunch& launch, const CUpti_CallbackData& data) {
    const std::unique_ptr<LaunchData> launch_data(std::exchange(state.launch_data, nullptr));
    if (!launch_data) {
      return;
    }
    const Nanoseconds now = cupti_now();
    {
      const std::scoped_lock lock(mutex_);
      recorder_.launched(has_succeeded(data), now);
      if (trace_.is_open()) {
        trace_ << "launched " << has_succeeded(data) << ' ' << now << '\n';
      }
    }
    if (has_succeeded(data)) {
      watch_.after_launch(*launch_data, data.context, launch.stream);
    }
  }

  void after_host_call(const DriverCall& call, const CUpti_CallbackData& data) {
    const Nanoseconds now = cupti_now();
    const Role role = role_of(call.meaning);
    const auto given = has_succeeded(data) ? call.arguments(data) : DriverCall::Arguments{};
    if (call.meaning == Meaning::copy_and_finish && given.source == nullptr) {
      return;  // An upload waits for no result.
    }
    const auto address = reinterpret_cast<std::uintptr_t>(given.object);
    const bool is_in_stream =
        call.meaning == Meaning::allocate_async || call.meaning == Meaning::free_async;
    if (const std::scoped_lock lock(mutex_); role == Role::allocation) {
      recorder_.allocated(address, given.amount, state.began, now, is_in_stream);
    } else if (role == Role::release) {
      recorder_.released(address, state.began, now, is_in_stream);
    } else {
      recorder_.waited(state.began, now);
    }
    if (role != Role::allocation && !is_in_stream) {
      collect_after_wait();
    }
  }

  /// The program may be about to crash, so take the times now, as far as that costs it little. The
  /// first waits go by their count, since one delay on a busy host would use up a short run's
  /// share.
  void collect_after_wait() {
    constexpr std::uint64_t early_waits = 32;
    const bool is_early = waits_++ < early_waits;
    const Clock::time_point begin = Clock::now();
    if (is_early || Clock::duration(time_collecting_) < 3ms + (begin - started_) / 200) {
      // Never without a limit: this thread may hold a lock of the driver's that the other needs.
      if (const std::unique_lock lock(collecting_, is_early ? 100ms : 0ms); lock) {
        collect_locked(Collection::quick);
      }
      time_collecting_ += (Clock::now() - begin).count();
    }
  }

  /// Null for a kernel that is plainly no library's. Without a `function`, its arguments
  /// stay unknown.
  const KnownKernel* look_up(const char* symbol, CUfunction function) {
    if (symbol == nullptr || !may_be_library_kernel(symbol)) {
      return nullptr;
    }
    auto& kernels = function != nullptr ? launched_kernels_ : other_kernels_;
    {
      const std::scoped_lock lock(mutex_);
      if (const auto found = kernels.find(std::string_view(symbol)); found != kernels.end()) {
        return &found->second;
      }
    }
    KnownKernel known{{},
                      function != nullptr ? parameter_sizes(function) : std::vector<std::size_t>()};
    known.kernel = identify_kernel(symbol, known.sizes);
    const std::scoped_lock lock(mutex_);
    return &kernels.try_emplace(symbol, std::move(known)).first->second;
  }

  void take_time(const char* symbol, std::uint32_t device, const KernelRun& run) {
    std::unique_lock lock(mutex_);
    const bool is_own = std::strstr(symbol, survey_kernel_name) != nullptr;
    if (trace_.is_open()) {
      trace_ << (is_own ? "own " : "ran ") << run.correlation << ' ' << run.graph_node << ' '
             << run.stream << ' ' << run.start << ' ' << run.end << '\n';
    }
    if (is_own) {
      return recorder_.ran_own(run);
    }
    if (recorder_.ran(run)) {
      file_.table().device = device;
      return;
    }
    lock.unlock();
    const KnownKernel* known = look_up(symbol, nullptr);
    lock.lock();
    known != nullptr && known->kernel ? recorder_.ran_unannounced(*known->kernel, run)
                                      : recorder_.ran_other(symbol, run);
  }

  void collect(Collection collection) {
    const std::scoped_lock lock(collecting_);
    collect_locked(collection);
  }

  void collect_locked(Collection collection) {
    if (has_ended_) {
      return;
    }
    collect_kernel_times(collection == Collection::last,
                         [this](const auto&... kernel) { take_time(kernel...); });
    watch_.collect(collection != Collection::quick);
    if (collection == Collection::last) {
      file_.table().has_ended = has_ended_ = true;
      const std::scoped_lock tracing(mutex_);
      trace_.flush();
    }
  }

  /// The program may end without waiting for its kernels, and those may never end.
  void await_times() {
    const Clock::time_point deadline = Clock::now() + 1s;
    for (collect(Collection::whole);
         std::atomic_ref(file_.table().awaited_launches) != 0 && Clock::now() < deadline;
         collect(Collection::whole)) {
      std::this_thread::sleep_for(2ms);
    }
  }

  void trace_launch(const DriverLaunch& launch, const CUpti_CallbackData& data,
                    const std::vector<std::size_t>& sizes) {
    if (!trace_.is_open() || launch.parameters == nullptr) {
      return;
    }
    trace_ << "launching " << data.correlationId << ' '
           << reinterpret_cast<std::uintptr_t>(launch.stream) << ' ' << launch.blocks << ' '
           << data.symbolName;
    for (std::size_t i = 0; i < sizes.size(); ++i) {
      std::vector<std::uint64_t> words((sizes[i] + 7) / 8);
      std::memcpy(words.data(), launch.parameters[i], sizes[i]);
      trace_ << ' ' << sizes[i];
      for (const std::uint64_t& word : words) {
        trace_ << (&word == words.data() ? ' ' : ':') << word;
      }
    }
    trace_ << '\n';
  }

  const pid_t process_ = getpid();
  const Clock::time_point started_ = Clock::now();
  std::atomic<Clock::rep> time_collecting_ = 0;
  std::atomic<std::uint64_t> waits_ = 0;
  std::atomic<bool> has_ended_ = false;
  TableFile file_;
  std::timed_mutex collecting_;
  std::mutex mutex_;  ///< For all that follows but the watch, which has its own.
  CallStacks stacks_;
  PythonStacks python_stacks_;
  Recorder recorder_;
  std::map<std::string, KnownKernel, std::less<>> launched_kernels_;
  std::map<std::string, KnownKernel, std::less<>> other_kernels_;
  std::ofstream trace_;
  InputWatch watch_;
};

Profiler* profiler = nullptr;

}  // namespace
}  // namespace cubscope

// NOLINTNEXTLINE(readability-identifier-naming): the driver's name.
extern "C" int InitializeInjection() {
  using cubscope::profiler;
  try {
    const char* folder = std::getenv(cubscope::variables::profile_folder);
    if (folder != nullptr && profiler == nullptr) {
      profiler = new cubscope::Profiler(folder);
      profiler->start();
      std::atexit([] { profiler->finish(); });
    }
  } catch (const std::exception& error) {
    cubscope::say_not_profiled(error);
  }
  return 1;
}
