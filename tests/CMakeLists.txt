find_package(GTest CONFIG REQUIRED)

# The code under test keeps its flags; optimising the tests themselves only slows the build.
set(test_options -O0 -fPIC)
kverdict_precompile(kverdict_test_headers
  HEADERS ${KVERDICT_COMMON_HEADERS} <gmock/gmock.h> <google/protobuf/text_format.h>
  LIBRARIES protobuf::libprotobuf absl::strings GTest::gmock OPTIONS ${test_options})

# kverdict_test(<directory> <libraries>...): the program <directory>_test, from its *_test.cc files.
function(kverdict_test directory)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${directory}/*_test.cc)
  set(name ${directory}_test)
  add_executable(${name} ${sources})
  target_include_directories(${name} PRIVATE .)
  target_link_libraries(${name} PRIVATE ${ARGN} GTest::gmock GTest::gtest_main)
  kverdict_compile(${name})
  target_compile_options(${name} PRIVATE ${test_options})
  kverdict_reuse_headers(${name} kverdict_test_headers)
  add_test(NAME ${name} COMMAND ${name})
endfunction()

foreach(layer values remediation mcm phase restrictions)
  kverdict_test(${layer} kverdict_${layer})
endforeach()
kverdict_test(objects kverdict::kverdict)
if(KVERDICT_BUILD_SERVICE)
  kverdict_test(cli kverdict_input simdjson::simdjson)
  kverdict_test(codec kverdict_codec)
  add_executable(compare_codecs codec/compare_codecs.cc)
  target_include_directories(compare_codecs PRIVATE .)
  target_link_libraries(compare_codecs PRIVATE kverdict_codec kverdict_decide GTest::gmock)
  kverdict_compile(compare_codecs)
  target_compile_options(compare_codecs PRIVATE ${test_options})
  kverdict_reuse_headers(compare_codecs kverdict_test_headers)
  kverdict_test(engine kverdict_engine)
  add_subdirectory(threads)
endif()

# Compiled here for the warnings and the linter; tests/e2e builds it as a user would.
add_executable(library_user e2e/library_user/main.cc)
target_link_libraries(library_user PRIVATE kverdict::kverdict)
kverdict_compile(library_user)
target_compile_options(library_user PRIVATE ${test_options})

if(KVERDICT_SANITIZE)
  foreach(fuzzer values_fuzzer files_fuzzer yaml_fuzzer objects_fuzzer krr_fuzzer decisions_fuzzer
                 json_fuzzer http_fuzzer)
    add_executable(${fuzzer} fuzz/${fuzzer}.cc)
    target_include_directories(${fuzzer} PRIVATE .)
    target_link_libraries(${fuzzer} PRIVATE kverdict_input GTest::gmock)
    target_link_options(${fuzzer} PRIVATE -fsanitize=fuzzer)
    target_compile_options(${fuzzer} PRIVATE ${test_options})
    kverdict_compile(${fuzzer})
    kverdict_reuse_headers(${fuzzer} kverdict_test_headers)
  endforeach()
  target_link_libraries(json_fuzzer PRIVATE kverdict_codec)
  target_link_libraries(http_fuzzer PRIVATE kverdict_http simdjson::simdjson)
endif()
