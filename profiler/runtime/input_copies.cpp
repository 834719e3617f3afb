#include "profiler/runtime/input_copies.hpp"

#include <algorithm>
#include <fstream>
#include <stdexcept>
#include <utility>

#include "gpu/array.hpp"
#include "gpu/driver_api.hpp"
#include "profiler/runtime/copy_choice.hpp"

namespace cubscope {
namespace {

using State = CopiedInput::State;

struct NoCopy : std::runtime_error {
  explicit NoCopy(State why) : std::runtime_error("no copy"), state(why) {}

  State state;
};

void copy_to_host(void* target, std::uint64_t source, std::size_t bytes, cudaStream_t stream) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel's argument.
  const auto* const from = reinterpret_cast<const void*>(source);
  cudaPointerAttributes attributes{};
  check_cuda(cudaPointerGetAttributes(&attributes, from), "looking up an input");
  // A copy within the host's memory would wait for the stream.
  if (attributes.type != cudaMemoryTypeDevice && attributes.type != cudaMemoryTypeManaged) {
    throw NoCopy(State::unreadable);
  }
  Executor::device(stream).copy(target, from, bytes);
}

/// Where segments end is known only once the stream gets there, so their allocation stands in. Of
/// what may be a pool, a part is tried first.
std::size_t bytes_for_segments(std::uint64_t keys, std::size_t needed_before) {
  constexpr std::size_t part_of_pool = std::size_t{64} << 20;
  CUdeviceptr begin = 0;
  std::size_t bytes = 0;
  check_driver(CUBSCOPE_DRIVER(cuMemGetAddressRange)(&begin, &bytes, keys), "looking up an input");
  const bool is_one_array = begin == keys && bytes <= max_copied_bytes / 2;
  const std::size_t rest = begin + bytes - keys;
  return std::min(rest, is_one_array ? rest : std::max(part_of_pool, needed_before));
}

/// A copy of a call of about this size still serves.
void enter_failure(const ObservedCall& call, State failure) {
  StackRecord& record = *call.record;
  const auto is_like = [&](const CopiedInput& kept) { return is_about(kept.size, call.size()); };
  if (std::ranges::none_of(record.copies, is_like)) {
    const CopiedInput failed{failure, call.size()};
    record.copies.at(place_for(record, failed)) = failed;
  }
}

}  // namespace

void InputCopies::consider(const std::shared_ptr<ObservedCall>& call, cudaStream_t stream) {
  OfStack& stack = stacks_[call->record];
  std::vector<std::uint64_t> sizes;
  for (const Copy& copy : stack.under_way) {
    if (copy.call == call) {
      return;
    }
    sizes.push_back(copy.call->size());
  }
  if (!is_worth_copying(*call, sizes)) {
    return;
  }
  call->follows_copy = true;
  State failure = State::unreadable;
  try {
    return start(stack.under_way.emplace_back(Copy{call, call->record->calls, call->launches}),
                 stack.needed_bytes, stream);
  } catch (const NoCopy& refusal) {
    failure = refusal.state;
  } catch (const CudaError& error) {
    check_release(error.status());
    failure = error.status() == cudaErrorMemoryAllocation ? State::no_memory : failure;
  }
  abandoned_.splice(abandoned_.end(), stack.under_way, std::prev(stack.under_way.end()));
  enter_failure(*call, failure);
}

InputCopies::Buffer InputCopies::take_buffer(std::size_t bytes) {
  // One that is far too large would be missed by the next call of its own size.
  if (const auto fit = idle_.lower_bound(bytes); fit != idle_.end() && fit->first / 4 <= bytes) {
    return std::move(idle_.extract(fit).mapped());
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
  return {Pinned<std::uint8_t>(static_cast<std::uint8_t*>(memory)), bytes};
}

void InputCopies::start(Copy& copy, std::size_t needed_bytes, cudaStream_t stream) {
  const ObservedCall& call = *copy.call;
  const OperandTypes& types = call.record->types;
  const std::uint64_t keys = call.arguments[Argument::keys_in].value_or(0);
  copy.key_bytes = call.size() * byte_width(types.key.value_or(KeyType::u8));
  if (call.arguments[Argument::segments]) {
    const std::size_t bytes = call.size() * byte_width(types.offset.value_or(KeyType::i32));
    copy.offsets = take_buffer(2 * bytes);
    std::uint8_t* const offsets = copy.offsets.memory.get();
    copy_to_host(offsets, call.arguments[Argument::begins].value_or(0), bytes, stream);
    copy_to_host(offsets + bytes, call.arguments[Argument::ends].value_or(0), bytes, stream);
    copy.asked_bytes = needed_bytes;
    copy.key_bytes = bytes_for_segments(keys, needed_bytes);
  }
  copy.keys = take_buffer(copy.key_bytes);
  copy_to_host(copy.keys.memory.get(), keys, copy.key_bytes, stream);
}

void InputCopies::collect() {
  for (auto& entry : stacks_) {
    OfStack& stack = entry.second;
    stack.under_way.remove_if([&](Copy& copy) {
      // The launch that followed the copy has ended.
      if (copy.call->timed_launches <= copy.launches_before) {
        return false;
      }
      try {
        save(copy, stack.needed_bytes);
      } catch (const NoCopy& refusal) {
        enter_failure(*copy.call, refusal.state);
      }
      for (Buffer* buffer : {&copy.keys, &copy.offsets}) {
        if (buffer->memory) {
          idle_.emplace(buffer->bytes, std::move(*buffer));
        }
      }
      return true;
    });
  }
}

std::vector<InputCopies::Piece> InputCopies::pieces_of(const Copy& copy, const ObservedCall& call) {
  if (!call.arguments[Argument::segments]) {
    return {{0, call.size()}};
  }
  const KeyType type = call.record->types.offset.value_or(KeyType::i32);
  std::uint8_t* const offsets = copy.offsets.memory.get();
  const Array begins{"begins", type, offsets, call.size()};
  const Array ends{"ends", type, offsets + (call.size() * byte_width(type)), call.size()};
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

void InputCopies::save(const Copy& copy, std::size_t& needed_bytes) const {
  StackRecord& record = *copy.call->record;
  const std::vector<Piece> pieces = pieces_of(copy, *copy.call);
  std::uint64_t end = 0;
  std::uint64_t items = 0;
  for (const Piece& piece : pieces) {
    end = std::max(end, piece.begin + piece.length);
    items += std::min<std::uint64_t>(piece.length, max_copied_bytes);
  }
  const std::size_t width = byte_width(record.types.key.value_or(KeyType::u8));
  if (std::max(items, end) > max_copied_bytes / width) {
    throw NoCopy(State::too_large);
  }
  if (items == 0 || (end * width > copy.key_bytes && copy.asked_bytes > copy.key_bytes)) {
    throw NoCopy(State::unreadable);
  }
  if (end * width > copy.key_bytes) {
    // For the next call.
    needed_bytes = end * width;
    return;
  }
  const CopiedInput saved{State::none, copy.call->size(), items, copy.made_at_call};
  const std::size_t place = place_for(record, saved);
  record.copies.at(place) = saved;
  std::ofstream keys(file_.keys_path(record, place), std::ios::binary);
  std::ofstream lengths(file_.lengths_path(record, place), std::ios::binary);
  for (const Piece& piece : pieces) {
    keys.write(reinterpret_cast<const char*>(copy.keys.memory.get() + (piece.begin * width)),
               static_cast<std::streamsize>(piece.length * width));
    lengths.write(reinterpret_cast<const char*>(&piece.length), sizeof(piece.length));
  }
  record.copies.at(place).state = keys.flush() && lengths.flush() ? State::saved : State::no_memory;
}

}  // namespace cubscope
