# The production stack: a current gRPC with its own compiler. Versions are pinned, so that a commit
# builds the same image at any time; raise them together, and run .ci/run.
channels: [conda-forge, nodefaults]
dependencies:
  - clangxx=22.1.0
  - clang-tools=22.1.0
  - compiler-rt=22.1.0
  - lld=22.1.6
  - gxx=14.4.0  # Clang takes its standard library from here.
  - cmake=4.4.4
  - ninja=1.13.2
  - ccache=4.14
  - pkg-config=0.29.2
  - libgrpc=1.83.1
  - libprotobuf=7.35.1
  - libabseil=20260526.0
  - prometheus-cpp=1.3.0
  - simdjson=4.6.11
  - yaml=0.2.5
  - libarchive=3.8.7=lgpl*
  - cli11=2.7.2
  - openssl=3.6.5
  - zlib=1.3.2
  - libutf8proc=2.11.3
  - libxslt=1.1.45
  - libxml2-devel=2.15.4
  - libboost-headers=1.91.0
  # Tests, benchmarks and packaging
  - gtest=1.17.0
  - gmock=1.17.0
  - benchmark=1.9.5
  - patchelf=0.19.2
  - python=3.11.17
  - grpcio=1.83.1
  - protobuf=7.35.1
  - pytest=9.1.1
  - pytest-xdist=3.8.0
  - pyyaml=6.0.3
