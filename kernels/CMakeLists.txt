add_library(cubscope_kernels INTERFACE)
add_library(cubscope::kernels ALIAS cubscope_kernels)
target_link_libraries(cubscope_kernels INTERFACE cubscope::core)
target_compile_features(cubscope_kernels INTERFACE cuda_std_17)
