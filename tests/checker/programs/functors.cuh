#pragma once

#include <cstdio>

// What the proof of user_code.cuh must tell apart. test_user_code.py reads the verdicts from ptxas.

namespace scenario::functors {

struct ByTable {
  const int* table;
  bool takes_ties = false;

  __device__ bool operator()(int a, int b) const {
    return table[a] < table[b] || (takes_ties && table[a] == table[b]);
  }
};

struct IsOddInTable {
  const int* table;

  __device__ bool operator()(int index) const { return table[index] % 2 != 0; }
};

struct ByString {
  const char* const* strings;

  __device__ bool operator()(int a, int b) const {
    const char* left = strings[a];
    const char* right = strings[b];
    for (; *left != 0 && *left == *right; ++left, ++right) {
    }
    return *left < *right;
  }
};

struct ChangesItsCopy {
  __device__ bool operator()(int& a, int b) const { return (a -= b) < 0; }
};

struct TakesRvalues {
  // NOLINTNEXTLINE(cppcoreguidelines-rvalue-reference-param-not-moved)
  __device__ bool operator()(int&& a, int&& b) const { return a < b; }
};

struct Adds {
  int* calls;

  __device__ bool operator()(int a, int b) const { return atomicAdd(calls, 1) + a < b; }
};

struct StoresOnATie {
  bool* has_tie;

  __device__ bool operator()(int a, int b) const {
    if (a == b) {
      *has_tie = true;
    }
    return a < b;
  }
};

struct Prints {
  __device__ bool operator()(int a, int b) const {
    printf("%d\n", a);
    return a < b;
  }
};

struct Remembers {
  int last;

  __device__ bool operator()(int a, int b) {
    const bool is_repeat = a == last;
    last = a;
    return a < b && !is_repeat;
  }
};

struct TakesOtherItems {
  __device__ bool operator()(const char* a, const char* b) const { return *a < *b; }
};

}  // namespace scenario::functors
