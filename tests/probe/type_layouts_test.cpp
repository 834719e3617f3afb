#include "probe/type_layouts.hpp"

#include <gtest/gtest.h>
#include <vector_types.h>

#include "probe/symbolizer.hpp"

// This file alone is built with -g, and reads its own debug information.

namespace cubscope {
namespace {

struct Base {
  double weight;
};

struct Mixed : Base {
  static constexpr long double unit = 1;
  short parts[5];
};

struct alignas(16) Aligned {
  char letters[17];
};

struct [[gnu::packed]] Packed {
  char tag;
  double weight;
};

// NOLINTNEXTLINE(modernize-use-using): as C has it.
typedef struct {
  float x[3];
} Unnamed;

template <int count>
struct Row {
  int items[count];
};

namespace other {
struct Twice {
  int one;
};
}  // namespace other

struct Twice {
  int two[2];
};

struct Node {
  Node* links[3];
  Node *left, *right, *parent;
  float weight;
};

struct Declared;

[[gnu::used]] Mixed mixed;
[[gnu::used]] Node node;
[[gnu::used]] Aligned aligned;
[[gnu::used]] Packed packed;
[[gnu::used]] Unnamed unnamed;
[[gnu::used]] Row<3> row_of_three;
[[gnu::used]] Row<4> row_of_four;
[[gnu::used]] Twice twice;
[[gnu::used]] other::Twice other_twice;
[[gnu::used]] Declared* declared;

template <class T>
constexpr TypeLayout layout{sizeof(T), alignof(T)};

std::optional<TypeLayout> look_up(const char* name) {
  return layout_in_debug_info(name, symbolize({CallStacks().current(nullptr)}).front());
}

TEST(TypeLayouts, DebugInformationGivesWhatTheCompilerDoes) {
  EXPECT_EQ(look_up("Mixed"), layout<Mixed>);
  EXPECT_EQ(look_up("Node"), layout<Node>);
  EXPECT_EQ(look_up("Aligned"), layout<Aligned>);
  EXPECT_EQ(look_up("Packed"), layout<Packed>);
  EXPECT_EQ(look_up("Unnamed"), layout<Unnamed>);
}

TEST(TypeLayouts, ANameThatFitsTwoTypesOrNoneIsUnknown) {
  for (const char* name : {"Twice", "Row", "Declared", "Absent"}) {
    EXPECT_EQ(look_up(name), std::nullopt) << name;
  }
}

TEST(TypeLayouts, CudasVectorsNeedNoDebugInformation) {
  EXPECT_EQ(layout_of_builtin("float4"), layout<float4>);
  EXPECT_EQ(layout_of_builtin("double3"), layout<double3>);
  EXPECT_EQ(layout_of_builtin("uchar2"), layout<uchar2>);
  EXPECT_EQ(layout_of_builtin("ulonglong2"), layout<ulonglong2>);
  EXPECT_EQ(layout_of_builtin("mine::float4"), std::nullopt);
}

}  // namespace
}  // namespace cubscope
