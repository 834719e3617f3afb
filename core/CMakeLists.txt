cubscope_library(core INTERFACE)
target_include_directories(cubscope_core INTERFACE
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>" "$<INSTALL_INTERFACE:${installed_headers}>")
target_compile_features(cubscope_core INTERFACE cxx_std_17)
