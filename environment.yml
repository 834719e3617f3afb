# Everything that building and testing need, for people without root.
name: cubscope
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cuda-version>=13.0,<13.2
  - cuda-nvcc
  - cuda-cudart-static
  - cuda-cupti-dev
  - cuda-nvtx-dev
  - gxx=14
  - cmake>=3.25
  - ninja
  - patchelf
  - benchmark
  - cli11
  - elfutils
  - fmt
  - libboost-devel
  - nlohmann_json
  - gtest
  - gmock
  - pytest
  - jsonschema
