#include "probe/profile/input_copies.hpp"

#include <algorithm>
#include <chrono>
#include <fstream>
#include <stdexcept>
#include <thread>
#include <utility>

#include "gpu/array.hpp"

namespace cubscope {
namespace {

using State = CopiedInput::State;

struct NoCopy : std::runtime_error {
  explicit NoCopy(State why) : std::runtime_error("no copy"), state(why) {}

  State state;
};

void copy_to_host(void* target, std::uint64_t source, std::size_t bytes, cudaStream_t stream) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel's argument.
  Executor::device(stream).copy(target, reinterpret_cast<const void*>(source), bytes);
}

/// Its queue may be long. But the program may also be holding it until this launch returns.
void wait_a_while_for(cudaStream_t stream) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(5);
  cudaError_t status = cudaSuccess;
  while ((status = cudaStreamQuery(stream)) == cudaErrorNotReady &&
         std::chrono::steady_clock::now() < deadline) {
    std::this_thread::yield();
  }
  check_cuda(status, "reading the segments");
}

}  // namespace

bool is_worth_copying(const ObservedCall& call, std::uint64_t copied_at_call) {
  const StackRecord& record = *call.record;
  const bool has_segments = call.arguments[Argument::segments].has_value();
  if (!record.types.key || call.size() == 0 || (has_segments && !record.types.offset)) {
    return false;
  }
  switch (record.algorithm) {
    case Algorithm::other:
      return false;
    case Algorithm::reduce:
    case Algorithm::scan:
      // All that there is to gain is Thrust's allocation, which the data does not bear on.
      return record.types.is_sum && record.allocating_calls != 0 &&
             record.copy.state == State::none;
    case Algorithm::segmented_reduce:
      if (!record.types.is_sum) {
        return false;
      }
      [[fallthrough]];
    default:
      // A program's first call often has data unlike the later ones.
      constexpr std::uint64_t settled = 8;
      return call.size() >= 2 * record.copy.size ||
             (record.copy.state == State::saved && copied_at_call < settled &&
              record.calls >= settled && 2 * call.size() > record.copy.size);
  }
}

void InputCopies::consider(const std::shared_ptr<ObservedCall>& call, cudaStream_t stream) {
  StackRecord& record = *call->record;
  Copy& copy = copies_[&record];
  if (copy.under_way || !is_worth_copying(*call, copy.made_at_call)) {
    return;
  }
  copy.made_at_call = record.calls;
  call->follows_copy = true;
  State failure = State::unreadable;
  try {
    start(copy, *call, stream);
    copy.under_way = call;
    copy.launches_before = call->launches;
    return;
  } catch (const NoCopy& refusal) {
    failure = refusal.state;
  } catch (const CudaError& error) {
    check_release(error.status());
    failure = error.status() == cudaErrorMemoryAllocation ? State::no_memory : failure;
  }
  // A copy of a call of about this size still serves.
  if (call->size() >= 2 * record.copy.size) {
    record.copy = {failure, call->size()};
  }
}

void InputCopies::reserve(Buffer& buffer, std::size_t bytes) {
  if (bytes <= buffer.bytes) {
    return;
  }
  if (bytes > max_copied_bytes - pinned_bytes_) {
    throw NoCopy(State::too_large);
  }
  // The file takes as much again, and the program needs its share.
  if (4 * bytes > Executor::host().available_bytes()) {
    throw NoCopy(State::no_memory);
  }
  void* memory = nullptr;
  check_cuda(cudaHostAlloc(&memory, bytes, cudaHostAllocDefault), "pinning memory");
  pinned_bytes_ += bytes;
  outgrown_.push_back(
      std::exchange(buffer, {Pinned<std::uint8_t>(static_cast<std::uint8_t*>(memory)), bytes}));
}

std::vector<InputCopies::Piece> InputCopies::read_segments(Copy& copy, const ObservedCall& call,
                                                           cudaStream_t stream) {
  const KeyType type = call.record->types.offset.value_or(KeyType::i32);
  const std::size_t bytes = call.size() * byte_width(type);
  reserve(copy.offsets, 2 * bytes);
  const Array begins{"begins", type, copy.offsets.memory.get(), call.size()};
  const Array ends{"ends", type, copy.offsets.memory.get() + bytes, call.size()};
  copy_to_host(begins.data, call.arguments[Argument::begins].value_or(0), bytes, stream);
  copy_to_host(ends.data, call.arguments[Argument::ends].value_or(0), bytes, stream);
  wait_a_while_for(stream);

  std::vector<Piece> pieces(call.size());
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    if (ends.ordered(i) > begins.ordered(i)) {
      if (is_float(type) || begins.raw(i) >= sign_bit(type)) {
        throw NoCopy(State::unreadable);
      }
      pieces[i] = {begins.raw(i), ends.raw(i) - begins.raw(i)};
    }
  }
  return pieces;
}

void InputCopies::start(Copy& copy, const ObservedCall& call, cudaStream_t stream) {
  copy.pieces = call.arguments[Argument::segments] ? read_segments(copy, call, stream)
                                                   : std::vector{Piece{0, call.size()}};
  Span read;
  std::uint64_t items = 0;
  for (const Piece& piece : copy.pieces) {
    read.add(piece.length == 0 ? Span{} : Span{piece.begin, piece.begin + piece.length});
    items += std::min<std::uint64_t>(piece.length, max_copied_bytes);
  }
  const std::size_t width = byte_width(call.record->types.key.value_or(KeyType::u8));
  if (read.empty()) {
    throw NoCopy(State::unreadable);
  }
  if (std::max(items, read.most - read.least) > max_copied_bytes / width) {
    throw NoCopy(State::too_large);
  }
  for (Piece& piece : copy.pieces) {
    piece.begin = piece.length == 0 ? 0 : piece.begin - read.least;
  }
  reserve(copy.keys, (read.most - read.least) * width);
  copy_to_host(copy.keys.memory.get(),
               call.arguments[Argument::keys_in].value_or(0) + (read.least * width),
               (read.most - read.least) * width, stream);
}

void InputCopies::collect() {
  for (auto& [record, copy] : copies_) {
    // The launch that followed the copy has ended.
    if (copy.under_way && copy.under_way->timed_launches > copy.launches_before) {
      save(copy, *record);
      copy.under_way.reset();
      copy.pieces = {};
    }
  }
}

void InputCopies::save(const Copy& copy, StackRecord& record) const {
  record.copy = {State::none, copy.under_way->size()};
  const std::size_t width = byte_width(record.types.key.value_or(KeyType::u8));
  std::ofstream keys(file_.keys_path(record), std::ios::binary);
  std::ofstream lengths(file_.lengths_path(record), std::ios::binary);
  for (const Piece& piece : copy.pieces) {
    keys.write(reinterpret_cast<const char*>(copy.keys.memory.get() + (piece.begin * width)),
               static_cast<std::streamsize>(piece.length * width));
    lengths.write(reinterpret_cast<const char*>(&piece.length), sizeof(piece.length));
  }
  record.copy.state = keys.flush() && lengths.flush() ? State::saved : State::no_memory;
}

}  // namespace cubscope
