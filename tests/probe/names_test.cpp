#include <gmock/gmock.h>

#include <thread>

#include "probe/call_stacks.hpp"
#include "probe/kernel_names.hpp"
#include "probe/type_names.hpp"

namespace cubscope {
namespace {

using ::testing::ElementsAre;

TEST(TypeNames, AFunctionIsTakenApartAtItsOwnCommas) {
  const TemplateFunction function = parse_template_function(
      "void a::k<P<int, x::(anonymous namespace)::Q>, (O)1>(int const*, R<a, b>)");
  EXPECT_THAT(function.template_arguments,
              ElementsAre("P<int, x::(anonymous namespace)::Q>", "(O)1"));
  EXPECT_THAT(function.parameters, ElementsAre("int const*", "R<a, b>"));
  EXPECT_THAT(parse_template_function("_ZN3cub7TooLong").parameters, ElementsAre());
}

TEST(TypeNames, AFunctionsPlainNameHasNoTypes) {
  EXPECT_EQ(plain_function_name("unsigned int a::Grid<float, 3>::sort<int>(int) const"),
            "a::Grid::sort");
  EXPECT_EQ(
      plain_function_name("(anonymous namespace)::step(bool)::{lambda()#1}::operator()() const"),
      "step::operator");
  EXPECT_EQ(plain_function_name(demangled("f")), "f");
}

TEST(TypeNames, OnlyPointersAndThrustsWrappersOfThemAreFollowed) {
  EXPECT_EQ(pointee_of("unsigned int const*"), "unsigned int");
  EXPECT_EQ(pointee_of("thrust::V::detail::normal_iterator<thrust::V::device_ptr<float const> >"),
            "float");
  EXPECT_EQ(pointee_of("thrust::V::reverse_iterator<float*>"), std::nullopt);
  EXPECT_EQ(pointee_of("thrust::V::detail::normal_iterator<thrust::counting_iterator<int> >"),
            std::nullopt);
  EXPECT_EQ(pointee_of("mine::device_ptr<thrust::pair<int, int> >"), std::nullopt);
}

TEST(KernelNames, AnyKernelHasAShortOne) {
  EXPECT_EQ(short_kernel_name("_ZN3cub6detail4scan16DeviceScanKernelIN6thrust3ptrEEEvv"),
            "cub::DeviceScanKernel");
  EXPECT_EQ(short_kernel_name("_ZN3app12_GLOBAL__N_14blurIfEEvPT_"), "blur");
  EXPECT_EQ(short_kernel_name("_Z4blur5Image"), "blur");
  EXPECT_EQ(short_kernel_name("plain_c"), "plain_c");
}

[[gnu::noinline]] const CallStack* stack_at_depth(CallStacks& stacks, int depth) {
  // Keeps the call from becoming a jump.
  const CallStack* volatile found =
      depth == 0 ? &stacks.current(nullptr) : stack_at_depth(stacks, depth - 1);
  return found;
}

TEST(CallStacks, EachIsUnwoundOnceAndNoneIsTakenForAnother) {
  CallStacks stacks;
  std::vector<const CallStack*> seen;
  // Keeps the loop from being unrolled into several callers.
  const volatile int calls = 30;
  seen.reserve(30);
  for (int i = 0; i < calls; ++i) {
    seen.push_back(stack_at_depth(stacks, i % 3));
  }
  EXPECT_EQ(stacks.times_unwound(), 3);
  for (std::size_t i = 0; i < seen.size(); ++i) {
    EXPECT_EQ(seen[i], seen[i % 3]);
    EXPECT_EQ(seen[i]->size(), seen[0]->size() + (i % 3));
  }
  EXPECT_THAT(seen[0]->front().module, ::testing::EndsWith("unit_tests"));

  const CallStack* of_thread = nullptr;
  std::thread([&] { of_thread = stack_at_depth(stacks, 0); }).join();
  EXPECT_NE(of_thread, seen[0]);
  EXPECT_LE(stack_at_depth(stacks, 200)->size(), max_stack_frames);
}

}  // namespace
}  // namespace cubscope
