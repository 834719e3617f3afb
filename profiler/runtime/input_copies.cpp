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

const void* address_of(const ObservedCall& call, Argument array) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel's argument.
  return reinterpret_cast<const void*>(call.arguments[array].value_or(0));
}

void require_on_device(const void* input) {
  cudaPointerAttributes attributes{};
  check_cuda(cudaPointerGetAttributes(&attributes, input), "looking up an input");
  // A copy within the host's memory would wait for the stream.
  if (attributes.type != cudaMemoryTypeDevice && attributes.type != cudaMemoryTypeManaged) {
    throw NoCopy(State::unreadable);
  }
}

std::size_t bytes_of_offsets(const ObservedCall& call) {
  return call.size() * byte_width(call.record->types.offset.value_or(KeyType::i32));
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
  bool has_like = false;
  for (CopiedInput& kept : record.copies) {
    if (is_about(kept.size, call.size())) {
      has_like = true;
      // So that not every later call tries again.
      kept.made_at_call = std::max(kept.made_at_call, record.calls);
    }
  }
  if (!has_like) {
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
  const Worth worth = worth_of_copying(*call, sizes);
  if (worth == Worth::no) {
    return;
  }
  call->follows_copy = true;
  std::list<Copy> one;
  Copy& copy = one.emplace_back(Copy{.call = call,
                                     .made_at_call = call->record->calls,
                                     .launches_before = call->launches,
                                     .asked_bytes = stack.needed_bytes});
  try {
    // Most of the limit is kept for the first copies of other sites.
    prepare(copy, worth == Worth::yes ? max_copied_bytes : max_copied_bytes / 4);
    start(copy, stream);
    stack.under_way.splice(stack.under_way.end(), one);
  } catch (const NoCopy& refusal) {
    release_buffers(copy);
    if (worth == Worth::yes) {
      enter_failure(*call, refusal.state);
    }
  } catch (const CudaError& error) {
    check_release(error.status());
    abandoned_.splice(abandoned_.end(), one);
    enter_failure(
        *call, error.status() == cudaErrorMemoryAllocation ? State::no_memory : State::unreadable);
  }
}

void InputCopies::release_buffers(Copy& copy) {
  for (Buffer* buffer : {&copy.keys, &copy.offsets}) {
    if (buffer->memory) {
      idle_.emplace(buffer->bytes, std::move(*buffer));
    }
  }
}

InputCopies::Buffer InputCopies::take_buffer(std::size_t bytes, std::size_t limit) {
  const bool may_pin = bytes <= limit - std::min(pinned_bytes_, limit);
  // One that is far too large would be missed by the next call of its own size.
  if (const auto fit = idle_.lower_bound(bytes);
      fit != idle_.end() && (fit->first / 4 <= bytes || !may_pin)) {
    return std::move(idle_.extract(fit).mapped());
  }
  if (!may_pin) {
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

void InputCopies::prepare(Copy& copy, std::size_t limit) {
  const ObservedCall& call = *copy.call;
  const bool has_segments = call.arguments[Argument::segments].has_value();
  for (const Argument array : {Argument::keys_in, Argument::begins, Argument::ends}) {
    if (has_segments || array == Argument::keys_in) {
      require_on_device(address_of(call, array));
    }
  }
  copy.key_bytes =
      has_segments
          ? bytes_for_segments(call.arguments[Argument::keys_in].value_or(0), copy.asked_bytes)
          : call.size() * byte_width(call.record->types.key.value_or(KeyType::u8));
  copy.keys = take_buffer(copy.key_bytes, limit);
  if (has_segments) {
    copy.offsets = take_buffer(2 * bytes_of_offsets(call), limit);
  }
}

void InputCopies::start(const Copy& copy, cudaStream_t stream) {
  const ObservedCall& call = *copy.call;
  const Executor executor = Executor::device(stream);
  if (std::uint8_t* const offsets = copy.offsets.memory.get()) {
    const std::size_t bytes = bytes_of_offsets(call);
    executor.copy(offsets, address_of(call, Argument::begins), bytes);
    executor.copy(offsets + bytes, address_of(call, Argument::ends), bytes);
  }
  executor.copy(copy.keys.memory.get(), address_of(call, Argument::keys_in), copy.key_bytes);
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
      release_buffers(copy);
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
  const Arguments& arguments = copy.call->arguments;
  const CopiedInput saved{State::none,
                          copy.call->size(),
                          items,
                          copy.made_at_call,
                          arguments[Argument::row_length].value_or(0),
                          arguments[Argument::k].value_or(0)};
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
