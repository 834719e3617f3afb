#pragma once

#include <cstddef>

#include "gpu/loops.cuh"

// A scan for the validators, which must not use CUB's. `State::add` appends a later part of the
// sequence, and a default-constructed `State` is the empty one.
//
// It reduces, then scans. One thread walks each chunk in order, so `add` need not commute, and no
// thread waits for another. Terms are computed twice, and only a state a chunk is stored.

namespace cubscope {
namespace detail {

constexpr std::size_t prefix_chunk = 64;

inline std::size_t chunks_in(std::size_t count) {
  return (count + prefix_chunk - 1) / prefix_chunk;
}

CUBSCOPE_HOST_DEVICE inline std::size_t chunk_end(std::size_t chunk, std::size_t count) {
  const std::size_t end = (chunk + 1) * prefix_chunk;
  return end < count ? end : count;
}

template <class State>
struct Stored {
  const State* states;

  CUBSCOPE_HOST_DEVICE State operator()(std::size_t i) const { return states[i]; }
};

/// For each chunk, the state of all the terms before it.
template <class State, class Term>
static Memory states_before_chunks(Executor executor, std::size_t count, Term term) {
  const std::size_t chunks = chunks_in(count);
  Memory memory(executor, chunks * sizeof(State));
  auto* states = memory.as<State>();
  if (chunks <= 1) {
    for_each_index(executor, chunks,
                   [=] CUBSCOPE_HOST_DEVICE(std::size_t i) { states[i] = State{}; });
    return memory;
  }
  // Reduce each chunk to its own state.
  for_each_index(executor, chunks, [=] CUBSCOPE_HOST_DEVICE(std::size_t chunk) {
    State state;
    for (std::size_t i = chunk * prefix_chunk; i < chunk_end(chunk, count); ++i) {
      state.add(term(i));
    }
    states[chunk] = state;
  });
  // Those states are a shorter sequence: find what precedes each group of them in the same way.
  const Memory coarse = states_before_chunks<State>(executor, chunks, Stored<State>{states});
  const auto* before = coarse.as<State>();
  // From there, replace each chunk's own state by that of all before it.
  for_each_index(executor, chunks_in(chunks), [=] CUBSCOPE_HOST_DEVICE(std::size_t group) {
    State state = before[group];
    // NOLINTNEXTLINE(readability-suspicious-call-argument): a group is a chunk of chunks.
    for (std::size_t i = group * prefix_chunk; i < chunk_end(group, chunks); ++i) {
      const State own = states[i];
      states[i] = state;
      state.add(own);
    }
  });
  return memory;
}

}  // namespace detail

/// Folds `visit(i, before, through)` for every i below `count`, where the last two are the states
/// of the terms before i, and up to and including it.
template <class Total, class State, class Term, class Visit>
static Total fold_prefixes(Executor executor, std::size_t count, Term term, Visit visit) {
  const Memory memory = detail::states_before_chunks<State>(executor, count, term);
  const auto* starts = memory.as<State>();
  const auto walk = [=] CUBSCOPE_HOST_DEVICE(std::size_t chunk) {
    Total total;
    State through = starts[chunk];
    for (std::size_t i = chunk * detail::prefix_chunk; i < detail::chunk_end(chunk, count); ++i) {
      const State before = through;
      through.add(term(i));
      total.add(visit(i, before, through));
    }
    return total;
  };
  return fold<Total>(executor, detail::chunks_in(count), walk);
}

}  // namespace cubscope
