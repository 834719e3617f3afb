# A project outside the checkout that links the installed checker. .ci/packages builds it.
cmake_minimum_required(VERSION 3.25)
set(CMAKE_CUDA_ARCHITECTURES 90)
project(app LANGUAGES CXX CUDA)

find_package(cubscope 0.1 REQUIRED)
add_executable(app app.cu)
# A CCCL of its own comes with a plain -I, which must not get ahead of the checked headers.
target_include_directories(app BEFORE PRIVATE "${OWN_CCCL}")
target_link_libraries(app PRIVATE cubscope::check cubscope::kernels)
