# The production stack: a current gRPC and the compiler that matches it.
channels: [conda-forge, nodefaults]
dependencies:
  - gxx=14
  - cmake
  - ninja
  - ccache
  - pkg-config
  - libgrpc=1.83
  - libprotobuf
  - libabseil
  - prometheus-cpp
  - simdjson=4
  - yaml
  - libarchive=*=lgpl*
  - cli11
  - openssl
  - zlib
  # Tests, benchmarks and packaging
  - gtest
  - gmock
  - benchmark
  - patchelf
  - python=3.11
  - grpcio
  - protobuf
  - pytest
  - pyyaml
