#include "bench/data/allocation_watch.hpp"

#include "gpu/cuda_error.hpp"
#include "gpu/guarded_buffer.hpp"
#include "tests/support/on_both.hpp"

namespace cubscope {
namespace {

using AllocationWatch = OnBoth;
INSTANTIATE_TEST_SUITE_P(, AllocationWatch, testing::Values(Space::device), space_name);

TEST_P(AllocationWatch, CountsOnlyWhatTheLaunchAllocates) {
  const Memory before(executor(), 5000);
  const Allocations seen = watch_allocations(executor(), default_guard_bytes, [] {
    const Memory first(executor(), 100);
    const Memory second(executor(), 23);
  });
  EXPECT_EQ(seen.count, 2);
  EXPECT_EQ(seen.bytes, 123);
  EXPECT_THAT(check_watched_guards(), IsEmpty());
}

TEST_P(AllocationWatch, FindsAnOverrunOfABlockThatIsAlreadyFreed) {
  watch_allocations(executor(), default_guard_bytes, [] {
    const Memory block(executor(), 100);
    executor().fill(block.as(), 0, 101);
  });
  EXPECT_THAT(check_watched_guards(), ElementsAre(breaks(Rule::out_of_bounds, "from index 100")));
}

TEST_P(AllocationWatch, RecognisesRunningOutWhateverTheLaunchThrows) {
  const auto launch = [] {
    void* block = nullptr;
    check_cuda(cudaMalloc(&block, std::size_t{1} << 60), "allocating");
  };
  EXPECT_THROW(watch_allocations(executor(), 0, launch), OutOfMemory);
}

}  // namespace
}  // namespace cubscope
