# The code that shares state between threads. It is compiled here again, without protobuf and gRPC:
# ThreadSanitizer cannot see into prebuilt libraries, and reports races there that are none.
set(service ${PROJECT_SOURCE_DIR}/service)
set(sources
  admission_test.cc log_queue_test.cc timers_test.cc worker_pool_test.cc
  ${service}/base/ticker.cc ${service}/engine/admission.cc ${service}/engine/idle_timer.cc
  ${service}/engine/worker_pool.cc ${service}/telemetry/limit_metrics.cc
  ${service}/telemetry/log_queue.cc)
if(KVERDICT_JOIN_SOURCES)
  kverdict_join(sources threads_test)
endif()
add_executable(threads_test ${sources})
target_include_directories(threads_test PRIVATE ${service})
find_package(prometheus-cpp CONFIG REQUIRED)
target_link_libraries(threads_test
  PRIVATE absl::status absl::strings absl::time prometheus-cpp::core GTest::gtest_main)
kverdict_compile(threads_test)
target_compile_options(threads_test PRIVATE -O0 $<$<CXX_COMPILER_ID:Clang>:-Wthread-safety>)
if(KVERDICT_SANITIZE_THREADS)
  target_compile_options(threads_test PRIVATE -fsanitize=thread)
  target_link_options(threads_test PRIVATE -fsanitize=thread)
elseif(NOT KVERDICT_JOIN_SOURCES)
  target_compile_options(threads_test PRIVATE ${test_options})
  kverdict_precompile(kverdict_threads_headers
    HEADERS <functional> <thread> <absl/status/statusor.h> <absl/strings/str_cat.h>
            <absl/time/time.h> <gtest/gtest.h> <prometheus/registry.h>
    LIBRARIES absl::status prometheus-cpp::core GTest::gtest OPTIONS ${test_options})
  kverdict_reuse_headers(threads_test kverdict_threads_headers)
endif()
add_test(NAME threads_test COMMAND threads_test)
# A deadlock shows as a test that never ends.
set_tests_properties(threads_test PROPERTIES TIMEOUT 120)
