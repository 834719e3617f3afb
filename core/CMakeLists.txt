add_library(cubscope_core INTERFACE)
add_library(cubscope::core ALIAS cubscope_core)
target_include_directories(cubscope_core INTERFACE "${PROJECT_SOURCE_DIR}")
target_compile_features(cubscope_core INTERFACE cxx_std_17)
