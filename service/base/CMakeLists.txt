# What the parts of the server share: locks, a ticker, an arena, addresses and the version.
kverdict_layer(base PATHS base PUBLIC kverdict_values)
# For every target that can include base/mutex.h.
target_compile_options(kverdict_base PUBLIC $<$<CXX_COMPILER_ID:Clang>:-Wthread-safety>)
set_property(SOURCE version.cc PROPERTY COMPILE_DEFINITIONS KVERDICT_VERSION="${PROJECT_VERSION}")
