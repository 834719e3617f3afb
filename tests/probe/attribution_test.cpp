#include "probe/attribution.hpp"

#include <gmock/gmock.h>

#include "probe/library_files.hpp"

namespace cubscope {
namespace {

SourceFrame in_app(const std::string& symbol, const std::string& file = "", int line = 0) {
  return {symbol, file, line, "/opt/app"};
}

std::vector<SourceFrame> launch_under(std::vector<SourceFrame> frames) {
  frames.insert(frames.begin(), {{.symbol = "cuLaunchKernel", .module = "/lib/libcuda.so.1"},
                                 in_app("cudaLaunchKernel")});
  frames.push_back({.symbol = "__libc_start_main", .module = "/lib/libc.so.6"});
  return frames;
}

TEST(Attribution, TheSiteIsTheFirstFrameOutsideTheLibraries) {
  const Attribution found = attribute(launch_under({
      in_app("Invoke", "/cuda/include/cub/device/dispatch/dispatch_radix_sort.cuh", 9),
      in_app("_ZN2my3cub15DeviceRadixSort8SortKeysIjEEvv"),
      in_app("_ZN4Grid4sortEv.cold", "/src/grid.cu", 88),
      in_app("operator()", "/usr/include/c++/12/bits/std_function.h", 591),
      in_app("main", "/src/main.cu", 7),
  }));
  EXPECT_EQ(found.place, (CodePlace{"/src/grid.cu", 88, "Grid::sort", "/opt/app"}));
  EXPECT_THAT(found.callers,
              ::testing::ElementsAre(CodePlace{"/src/main.cu", 7, "main", "/opt/app"}));
  EXPECT_EQ(found.api, "cub::DeviceRadixSort");
  EXPECT_EQ(found.thrust_call, "");
}

TEST(Attribution, ALaunchIsAtItsOwnLineAndNotTheKernels) {
  const SourceFrame stub = in_app("_Z24__device_stub__Z5scalePiPi", "/tmp/a.cudafe1.stub.c", 1);
  const SourceFrame caller = in_app("_Z4scalv", "/src/a.cu", 20);
  EXPECT_EQ(
      attribute(launch_under({stub, in_app("_Z5scalePi", "/src/a.cu", 3), caller})).place.line, 20);
  EXPECT_EQ(attribute(launch_under({stub, caller})).place.line, 20);
}

TEST(Attribution, ACallOfThrustHasTheNameThatTheUserWrote) {
  const auto under = [](const std::string& inner, int line) {
    return attribute(launch_under({
        in_app(inner),
        in_app("_ZN6thrust23THRUST_300001_SM_900_NS11sort_by_keyIPjS2_EEvT_S3_T0_"),
        in_app("main", "/src/main.cu", line),
    }));
  };
  const Attribution sort = under("_ZN3cub15DeviceRadixSort9SortPairsIjEEvv", 7);
  EXPECT_EQ(sort.api, "thrust::sort_by_key");
  const SourceFrame of_later_thrust = in_app("_ZN6thrust16_V_300500_SM_9006reduceIPjEEvT_S3_");
  EXPECT_EQ(attribute(launch_under({of_later_thrust, in_app("main")})).api, "thrust::reduce");
  EXPECT_EQ(sort.thrust_call, under("cudaMalloc", 7).thrust_call);
  EXPECT_NE(sort.thrust_call, under("cudaMalloc", 8).thrust_call);
}

TEST(Attribution, AContainerTakesNoPolicy) {
  const auto under = [](const char* symbol) {
    return attribute(launch_under({in_app(symbol), in_app("main")}));
  };
  EXPECT_TRUE(under("_ZN6thrust6detail11vector_baseIiE6resizeEm").bars_policy);
  EXPECT_FALSE(under("_ZN6thrust6reduceIPjEEvT_S3_").bars_policy);
}

TEST(Attribution, ACopyThatAllocatesTakesNoPolicy) {
  const auto under = [](const char* symbol) {
    return attribute(launch_under({in_app(symbol), in_app("main")}));
  };
  EXPECT_TRUE(under("_ZN6thrust4copyIPjS1_EET0_T_S3_S2_").bars_policy);
  EXPECT_TRUE(under("_ZN6thrust7scatterIPjEEvT_S3_").bars_policy);
  EXPECT_FALSE(under("_ZN6thrust7copy_ifIPjEEvT_S3_").bars_policy);
}

TEST(Attribution, UnderPythonOnlyALibraryWithLinesIsTheUsersOwn) {
  const auto is_in_package = [](const char* module, int line) {
    return attribute(launch_under({in_app("train", "a.cu", line), {.module = module}}))
        .is_in_package;
  };
  EXPECT_TRUE(is_in_package("/env/bin/python3.12", 0));
  EXPECT_TRUE(is_in_package("/env/lib/libpython3.12.so.1.0", 0));
  EXPECT_FALSE(is_in_package("/env/bin/python3.12", 7));
  EXPECT_FALSE(is_in_package("/python3/pythonic", 0));
}

TEST(Attribution, OnlyAPackagesCallIsPutAtItsLineOfPython) {
  const std::vector<CodePlace> python{{"/home/a.py", 3, "step"}, {"/home/a.py", 9, "<module>"}};
  const Attribution packages = attribute(launch_under({in_app("train")}), python);
  EXPECT_EQ(packages.place, python[0]);
  EXPECT_THAT(packages.callers, ::testing::ElementsAre(python[1]));
  EXPECT_EQ(attribute(launch_under({in_app("train", "a.cu", 7)}), python).place.file, "a.cu");
}

TEST(Attribution, AnExampleInThrustsFolderIsAUsersProgram) {
  EXPECT_EQ(attribute(launch_under({in_app("main", "/cccl/thrust/examples/sum.cu", 3)})).place.line,
            3);
}

TEST(LibraryFiles, ExamplesAndTestsAreUsersPrograms) {
  for (const char* path : {"/i/thrust/detail/vector_base.inl", "/i/thrust/sort.h",
                           "thrust/thrust/system/cuda/detail/cub/device/sort.h"}) {
    EXPECT_EQ(library_of_file(path), Library::thrust) << path;
  }
  for (const char* path : {"/i/cub/device/device_scan.cuh", "cub/block/block_scan.cuh",
                           "/i/cub/cub/util_device.cuh"}) {
    EXPECT_EQ(library_of_file(path), Library::cub) << path;
  }
  for (const char* path :
       {"cccl/thrust/examples/sort.cu", "cub/examples/device/x.cu", "my/thrust/app.cu", "app.h",
        "/i/mycub/device/scan.cuh", "/i/cub/test/util_test.cuh",
        "/i/thrust/testing/unittest/util.h", "src/cub/util_kernels.cuh", "src/thrust/helpers.h",
        "src/cub/block/my_scan.cuh", "src/cub/device/sorter.cuh", "src/thrust/ort.h"}) {
    EXPECT_EQ(library_of_file(path), std::nullopt) << path;
  }
}

TEST(Attribution, ARecursionIsOneCaller) {
  const SourceFrame recursion = in_app("_Z5splitv", "/src/tree.cu", 20);
  const SourceFrame site = in_app("_Z5splitv", "/src/tree.cu", 10);
  EXPECT_THAT(attribute(launch_under({site, recursion, recursion, recursion})).callers,
              ::testing::SizeIs(1));
}

TEST(Attribution, AStrippedProgramIsKnownByItsModule) {
  const SourceFrame nameless{.module = "/opt/app"};
  EXPECT_EQ(attribute(launch_under({nameless, nameless})).place.describe(), "somewhere in app");
  EXPECT_EQ(attribute(launch_under({})).place.describe(), "an unknown place");
}

}  // namespace
}  // namespace cubscope
