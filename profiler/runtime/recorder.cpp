#include "profiler/runtime/recorder.hpp"

#include <algorithm>
#include <bit>

#include "probe/kernel_names.hpp"

namespace cubscope {
namespace {

using enum Argument;

/// Keeps memory bounded where times never come, or graphs are made without end.
template <class Map>
void forget_oldest(Map& launches) {
  constexpr std::size_t most_launches = 1 << 17;
  if (launches.size() > most_launches) {
    launches.erase(launches.begin());
  }
}

/// The part of a `cudaFree` during which the call still ran was a wait.
void settle_release(ObservedCall& call) {
  ObservedCall::Release& release = call.release;
  const Nanoseconds waited = std::clamp(call.last_end, release.begin, release.end) - release.begin;
  for (StackRecord* record : release.records) {
    if (record != nullptr) {
      record->allocating -= waited;
      record->waiting += waited;
    }
  }
  release.begin += waited;
}

/// PyTorch numbers a long row once, and then calls CUB for each row.
void count_rows(StackRecord& record, const ObservedCall& before) {
  if (!before.last_kernel->numbers_rows) {
    record.latest_rows += record.latest_rows != 0 ? 1 : 0;
  } else if (const std::uint64_t earlier = std::exchange(record.latest_rows, 1); earlier != 0) {
    record.rows.add({earlier, earlier});
  }
}

}  // namespace

/// Some calls show their scratch to no kernel, or only among their arrays. It is then known by its
/// size: CUB asks for one byte if it needs none, and else for whole blocks and room to align them.
bool Recorder::Allocation::is_unshown_scratch_of(const ObservedCall& call) const {
  constexpr std::size_t alignment = 256;
  const Arguments& arguments = call.arguments;
  // A segmented radix sort's first output may be in its scratch.
  const bool may_write_scratch = call.last_kernel->step == Step::pass;
  // These use none, and their functors hide what they write, such as a flag of one byte.
  const std::string_view api = call.last_kernel->api;
  const bool is_elementwise = api.ends_with("DeviceFor") || api.ends_with("DeviceTransform");
  return precedes_call && !is_elementwise && !call.shows_scratch &&
         (bytes == 1 || (bytes + 1) % alignment == 0) && !holds(arguments[keys_in]) &&
         !holds(arguments[values_in]) && (may_write_scratch || !holds(arguments[keys_out]));
}

/// An unknown kernel joins a call only where that is certain. Lines may later tell more.
bool Recorder::joins_call(const Thread& thread, const LibraryKernel& kernel,
                          const Arguments& arguments, std::uintptr_t stream) {
  if (!thread.call || thread.call->stream != stream) {
    return false;
  }
  const ObservedCall& call = *thread.call;
  if (kernel.step != Step::unknown) {
    return continues(call, kernel, arguments);
  }
  // From the same stack it is another pass, since a new call would have prepared again.
  return call.last_kernel->is_never_last &&
         (call.unknown_stack == nullptr || call.unknown_stack == &find_stack_(&kernel));
}

void Recorder::open_call(Thread& thread, const LibraryKernel& kernel, std::uintptr_t stream) {
  StackRecord* record = record_for(find_stack_(&kernel), &kernel,
                                   find_python_stack_ ? &find_python_stack_() : nullptr);
  if (record != nullptr && thread.call && kernel.algorithm == Algorithm::radix_sort) {
    count_rows(*record, *thread.call);
  }
  const bool may_interrupt = kernel.step == Step::unknown && thread.call &&
                             thread.call->stream == stream && may_go_on(*thread.call->last_kernel);
  thread.call = std::make_shared<ObservedCall>(
      ObservedCall{.record = record,
                   .interrupted = may_interrupt ? thread.call->record : nullptr,
                   .stream = stream});
  ++(record != nullptr ? record->made_calls : table_.unrecorded_calls);
  for (Allocation& allocation : thread.allocations) {
    allocation.precedes_call = true;
  }
}

/// By its first kernel, or by the next if that one does not tell.
void Recorder::name_call(ObservedCall& call, const LibraryKernel& kernel) {
  StackRecord& record = *call.record;
  const LibraryKernel* last = call.last_kernel;
  const bool is_unknown = kernel.step == Step::unknown;
  record.has_unknown_kernel |= is_unknown;
  record.may_be_steps |= last == nullptr && is_unknown;
  const bool is_unnamed =
      last == nullptr || last->step == Step::set_up || last->step == Step::unknown;
  if (is_unnamed && (record.api.empty() || kernel.step != Step::set_up)) {
    record.api = table_.strings.add(kernel.api);
    record.algorithm = kernel.algorithm;
  }
  if (const StackRecord* before =
          last == nullptr ? nullptr : std::exchange(call.interrupted, nullptr);
      before != nullptr && !before->may_be_steps && before->api == record.api) {
    record.steps_of = static_cast<std::uint32_t>(before - table_.records.data());
  }
}

LaunchData Recorder::launching(std::uint32_t correlation, const LibraryKernel& kernel,
                               const Arguments& arguments, std::uintptr_t stream,
                               std::uint32_t blocks) {
  Thread& thread = threads_[std::this_thread::get_id()];
  const bool is_first = !joins_call(thread, kernel, arguments, stream);
  if (is_first) {
    open_call(thread, kernel, stream);
  }
  ObservedCall& call = *thread.call;
  const bool is_unknown = kernel.step == Step::unknown;
  call.unknown_stack = is_unknown ? &find_stack_(&kernel) : nullptr;
  if (call.record != nullptr) {
    name_call(call, kernel);
  }
  call.last_kernel = is_unknown && !is_first ? call.last_kernel : &kernel;
  if (call.record == nullptr) {
    return {};
  }
  StackRecord& record = *call.record;
  thread.launch = {thread.call, slot_for(record.kernels, kernel.name), is_first, correlation};
  thread.waits_to_record = 3;
  // The input of a reduction's last tile is the caller's, or else the first kernel's results.
  const bool is_last_tile = kernel.step == Step::last_tile;
  if (arguments[scratch] && !(is_last_tile && is_first)) {
    call.shows_scratch = true;
    for (Allocation& allocation : thread.allocations) {
      if (allocation.user == nullptr && allocation.holds(arguments[scratch])) {
        allocation.user = &record;
      }
    }
  }
  if (is_unknown || (is_last_tile && !is_first)) {
    return {};
  }
  thread.launch->gave_count = arguments[count] && !call.arguments[count];
  const bool has_input = arguments[keys_in] && !call.arguments[keys_in];
  add_arguments(call, kernel, arguments);
  return {thread.call, has_input, keys_after(call, arguments, has_input, blocks)};
}

void Recorder::node_created(std::uint64_t node) {
  if (const std::optional<Launch>& launch = threads_[std::this_thread::get_id()].launch) {
    launch->call->is_in_graph = true;
    nodes_[node] = *launch;
    forget_oldest(nodes_);
  }
}

void Recorder::node_cloned(std::uint64_t original, std::uint64_t clone) {
  if (const auto found = nodes_.find(original); found != nodes_.end()) {
    nodes_[clone] = found->second;
    forget_oldest(nodes_);
  }
}

void Recorder::launched(bool has_succeeded, Nanoseconds now) {
  std::optional<Launch> launch =
      std::exchange(threads_[std::this_thread::get_id()].launch, std::nullopt);
  if (launch && has_succeeded && !launch->call->is_in_graph) {
    await(std::move(*launch), now);
  }
}

void Recorder::await(Launch launch, Nanoseconds queued_at) {
  launch.call->record->calls += launch.is_first ? 1U : 0U;
  ++launch.call->launches;
  ++table_.awaited_launches;
  launch.queued_at = std::exchange(launch.call->follows_copy, false) ? UINT64_MAX : queued_at;
  const std::uint32_t correlation = launch.correlation;
  awaited_[correlation] = std::move(launch);
  forget_oldest(awaited_);
}

/// Another thread may collect a kernel's time before its launch has returned.
void Recorder::await_if_under_way(const KernelRun& run) {
  for (auto& [id, thread] : threads_) {
    if (std::optional<Launch>& launch = thread.launch;
        launch && launch->correlation == run.correlation) {
      await(std::move(*launch), run.start);
      launch.reset();
    }
  }
}

bool Recorder::ran(const KernelRun& run) {
  const bool is_replay = run.graph_node != 0;
  auto& launches = is_replay ? nodes_ : awaited_;
  auto found = launches.find(is_replay ? run.graph_node : run.correlation);
  if (!is_replay && found == awaited_.end()) {
    await_if_under_way(run);
    found = awaited_.find(run.correlation);
  }
  if (found == launches.end()) {
    return false;
  }
  const Launch& launch = found->second;
  if (is_replay && launch.is_first) {
    ++launch.call->record->calls;
    ++launch.call->record->graph_calls;
  }
  add_time(launch, run);
  if (!is_replay) {
    --table_.awaited_launches;
    awaited_.erase(found);
  }
  return true;
}

void Recorder::ran_unannounced(const LibraryKernel& kernel, const KernelRun& run) {
  static const CallStack unknown;
  StackRecord* record = record_for(unknown, &kernel);
  if (record == nullptr) {
    ++table_.unrecorded_calls;
    return ran_other(kernel.name, run);
  }
  record->api = table_.strings.add(kernel.api);
  ++record->calls;
  ++record->graph_calls;
  add_time({std::make_shared<ObservedCall>(ObservedCall{record}),
            slot_for(record->kernels, kernel.name), true},
           run);
}

void Recorder::ran_other(std::string_view symbol, const KernelRun& run) {
  auto known = other_kernels_.find(symbol);
  if (known == other_kernels_.end()) {
    known =
        other_kernels_.emplace(symbol, slot_for(table_.other_kernels, short_kernel_name(symbol)))
            .first;
  }
  ++known->second->launches;
  known->second->time += run.end - run.start;
  ++table_.timed_kernels;
  table_.kernel_time += run.end - run.start;
}

void Recorder::add_time(const Launch& launch, const KernelRun& run) {
  if (run.end == 0) {
    return;
  }
  ObservedCall& call = *launch.call;
  StackRecord& record = *call.record;
  // The gap before a kernel is the call's, with its memsets, from when the kernel was queued. With
  // dependent launches a kernel may also start before the one before it ends.
  const Nanoseconds free_from = launch.is_first || call.last_end == 0
                                    ? run.start
                                    : std::max(call.last_end, own_ends_[run.stream]);
  const Nanoseconds from = std::max(free_from, std::min(run.start, launch.queued_at));
  const Nanoseconds time = run.end - std::min(from, run.end);
  record.time_by_size.at(std::bit_width(call.size())) += time;
  record.timed_calls += launch.is_first ? 1 : 0;
  record.timed_items += launch.gave_count ? call.arguments[count].value_or(0) : 0;
  ++launch.kernel->launches;
  launch.kernel->time += std::min(time, run.end - run.start);
  ++table_.timed_kernels;
  table_.kernel_time += time;
  call.last_end = run.end;
  ++call.timed_launches;
  settle_release(call);
}

void Recorder::allocated(std::uintptr_t address, std::size_t bytes, Nanoseconds begin,
                         Nanoseconds end, bool is_in_stream) {
  constexpr std::size_t most_kept = 16;
  std::vector<Allocation>& allocations = threads_[std::this_thread::get_id()].allocations;
  if (allocations.size() == most_kept) {
    allocations.erase(allocations.begin());
  }
  allocations.push_back({address, bytes, end - begin, is_in_stream});
  if (StackRecord* record = record_of_host()) {
    record->allocating += end - begin;
    record->allocates_in_stream |= is_in_stream;
  }
}

void Recorder::released(std::uintptr_t address, Nanoseconds begin, Nanoseconds end,
                        bool is_in_stream) {
  Thread& thread = threads_[std::this_thread::get_id()];
  Allocation freed;
  if (const auto found = std::ranges::find(thread.allocations, address, &Allocation::address);
      found != thread.allocations.end()) {
    freed = *found;
    thread.allocations.erase(found);
  }
  if (freed.user == nullptr && thread.call && freed.is_unshown_scratch_of(*thread.call)) {
    freed.user = thread.call->record;
  }
  StackRecord* record = record_of_host();
  if (record != nullptr) {
    record->allocating += end - begin;
  }
  if (freed.user != nullptr) {
    freed.user->allocating += freed.took + (end - begin);
    ++freed.user->allocating_calls;
    freed.user->allocates_in_stream |= freed.is_in_stream;
  }
  // Only cudaFree waits for the call.
  if (!is_in_stream && thread.call && thread.call->release.end == 0) {
    thread.call->release = {{record, freed.user}, begin, end};
    settle_release(*thread.call);
  }
}

void Recorder::waited(Nanoseconds begin, Nanoseconds end) {
  int& left = threads_[std::this_thread::get_id()].waits_to_record;
  if (StackRecord* record = left != 0 ? record_of_host() : nullptr) {
    --left;
    record->waiting += end - begin;
  }
}

StackRecord* Recorder::record_of_host() { return record_for(find_stack_(this), nullptr); }

StackRecord* Recorder::record_for(const CallStack& stack, const LibraryKernel* first_kernel,
                                  const std::string* python_stack) {
  const auto [found, is_new] = records_.try_emplace({&stack, first_kernel, python_stack});
  // Any code may allocate, and must leave room for CUB's calls.
  if (!is_new || table_.record_count == ProfileTable::max_records ||
      (first_kernel == nullptr && ++host_records_ > ProfileTable::max_records / 2)) {
    return found->second;
  }
  StackRecord& record = table_.records.at(table_.record_count) = {};
  record.stack = table_.strings.add(stack);
  record.python_stack = table_.strings.add(python_stack != nullptr ? *python_stack : "");
  ++table_.record_count;
  return found->second = &record;
}

/// The last has no name, and is for all that find no room.
StackRecord::Kernel* Recorder::slot_for(std::span<StackRecord::Kernel> kernels,
                                        std::string_view name) {
  const StoredText stored = table_.strings.add(name);
  const auto slot = std::find_if(kernels.begin(), kernels.end() - 1, [&](const auto& one) {
    return one.name == stored || one.name.empty();
  });
  slot->name = slot != kernels.end() - 1 ? stored : StoredText{};
  return &*slot;
}

}  // namespace cubscope
