find_package(benchmark CONFIG REQUIRED)
find_package(prometheus-cpp CONFIG REQUIRED)

# kverdict_bench(<name> <libraries>...): the program bench_<name>, from <name>.cc.
function(kverdict_bench name)
  add_executable(bench_${name} ${name}.cc)
  target_link_libraries(bench_${name} PRIVATE ${ARGN})
  kverdict_compile(bench_${name})
endfunction()

kverdict_bench(bare_parse simdjson::simdjson PkgConfig::yaml)
kverdict_bench(core kverdict::kverdict benchmark::benchmark)
kverdict_bench(floor kverdict_grpc kverdict_http kverdict_serve)
kverdict_order_functions(bench_floor)  # Or kverdict would look nearer to it than it is.
kverdict_reuse_headers(bench_core kverdict_common_headers)
kverdict_reuse_headers(bench_floor kverdict_grpc_headers)
foreach(name core floor)
  target_compile_options(bench_${name} PRIVATE -fPIC)  # As those headers were compiled.
endforeach()

add_custom_target(benchmarks DEPENDS kverdict bench_bare_parse bench_core bench_floor)
