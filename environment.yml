# The production stack: a current gRPC with its own compiler.
channels: [conda-forge, nodefaults]
dependencies:
  - clangxx=22
  - clang-tools=22
  - compiler-rt=22
  - lld
  - gxx=14  # Clang takes its standard library from here.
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
  - libutf8proc
  - libxslt
  - libxml2-devel
  # Tests, benchmarks and packaging
  - gtest
  - gmock
  - benchmark
  - patchelf
  - python=3.11
  - grpcio
  - protobuf
  - pytest
  - pytest-xdist
  - pyyaml
