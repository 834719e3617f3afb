cubscope_library(kernels INTERFACE PUBLIC cubscope::core)
target_compile_features(cubscope_kernels INTERFACE cuda_std_17)
