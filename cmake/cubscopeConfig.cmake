include(CMakeFindDependencyMacro)
find_dependency(CUDAToolkit 13.0)
find_dependency(Threads)
find_dependency(benchmark)
find_dependency(fmt)

include("${CMAKE_CURRENT_LIST_DIR}/CudaStandard.cmake")
cubscope_allow_cuda_20()
include("${CMAKE_CURRENT_LIST_DIR}/cubscopeTargets.cmake")
