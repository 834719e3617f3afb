cubscope_library(kernels INTERFACE PUBLIC cubscope::core)
target_compile_features(cubscope_kernels INTERFACE cuda_std_17)

# <cubscope/kernels/...> is the same from a build as from a prefix.
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/include/cubscope")
file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}" "${PROJECT_BINARY_DIR}/include/cubscope/kernels" SYMBOLIC)
target_include_directories(cubscope_kernels INTERFACE
  "$<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>" "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
