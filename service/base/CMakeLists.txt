# What the parts of the server share: locks, a ticker, memory, addresses and the version.
kverdict_layer(base PATHS base PUBLIC kverdict_values)
# For every target that can include base/mutex.h.
target_compile_options(kverdict_base PUBLIC $<$<CXX_COMPILER_ID:Clang>:-Wthread-safety>)
target_compile_definitions(kverdict_base PRIVATE KVERDICT_VERSION="${PROJECT_VERSION}")
