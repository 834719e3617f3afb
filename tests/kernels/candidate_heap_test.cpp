#include "kernels/candidate_heap.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <random>
#include <vector>

namespace cubscope {
namespace {

TEST(CandidateHeap, KeepsTheBestForEverySize) {
  std::mt19937 random(6);
  std::vector<Candidate> all(100);
  for (std::uint32_t i = 0; i < all.size(); ++i) {
    all[i] = make_candidate(static_cast<int>(random() % 20) - 10, i);
  }
  std::vector<Candidate> sorted = all;
  std::ranges::sort(sorted, std::greater{});

  for (unsigned k = 1; k <= all.size(); ++k) {
    std::vector<Candidate> heap(k);
    for (const Candidate candidate : all) {
      offer(heap.data(), k, candidate);
    }
    ASSERT_THAT(heap, testing::UnorderedElementsAreArray(sorted.data(), k));
  }
}

TEST(Candidate, RanksByKeyThenByLowerIndex) {
  EXPECT_GT(make_candidate(2.0F, 9), make_candidate(-3.0F, 0));
  EXPECT_GT(make_candidate(2.0F, 0), make_candidate(2.0F, 9));
  EXPECT_GT(make_candidate(0U, INT32_MAX), Candidate{0});
  EXPECT_EQ(index_of(make_candidate(-NAN, 12345)), 12345);
}

}  // namespace
}  // namespace cubscope
