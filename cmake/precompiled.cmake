# Parsing protobuf, Abseil, gRPC and the generated messages takes most of each compilation, so it is
# done once.

# kverdict_precompile(<holder> HEADERS <headers>... LIBRARIES <libraries>... [OPTIONS <options>...])
# Other targets use the result through kverdict_reuse_headers. No header written here goes in.
function(kverdict_precompile holder)
  if(NOT KVERDICT_PRECOMPILE)
    return()
  endif()
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "HEADERS;LIBRARIES;OPTIONS")
  file(CONFIGURE OUTPUT ${holder}.cc CONTENT "")
  add_library(${holder} OBJECT ${CMAKE_CURRENT_BINARY_DIR}/${holder}.cc)
  target_link_libraries(${holder} PRIVATE ${arg_LIBRARIES})
  target_include_directories(${holder} SYSTEM PRIVATE ${KVERDICT_GENERATED_DIR})
  add_dependencies(${holder} kverdict_generated)
  target_compile_options(${holder} PRIVATE ${arg_OPTIONS})
  target_precompile_headers(${holder} PRIVATE ${arg_HEADERS})

  # The result names its own path, so it must not come from ccache, and its bytes must not go into
  # ccache's keys: a .sum file stands in for them (pch_external_checksum).
  set_target_properties(${holder} PROPERTIES CXX_COMPILER_LAUNCHER "")
  set(versions ${Protobuf_VERSION} ${absl_VERSION} ${gRPC_VERSION} ${GTest_VERSION})
  foreach(proto IN LISTS KVERDICT_PROTOS)
    file(SHA256 ${proto} digest)
    list(APPEND versions ${digest})
  endforeach()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${KVERDICT_PROTOS})
  foreach(extension pch gch)
    file(CONFIGURE OUTPUT CMakeFiles/${holder}.dir/cmake_pch.hxx.${extension}.sum
      CONTENT "${arg_HEADERS} ${versions}")
  endforeach()
endfunction()

function(kverdict_reuse_headers target holder)
  if(KVERDICT_PRECOMPILE)
    set_target_properties(${target} PROPERTIES PRECOMPILE_HEADERS_REUSE_FROM ${holder})
  endif()
endfunction()

set(KVERDICT_COMMON_HEADERS
  <algorithm> <deque> <functional> <map> <memory> <memory_resource> <optional> <set> <string>
  <vector> <absl/algorithm/container.h> <absl/container/flat_hash_map.h>
  <absl/container/flat_hash_set.h> <absl/container/inlined_vector.h> <absl/container/node_hash_map.h>
  <absl/status/statusor.h> <absl/strings/str_cat.h> <absl/strings/str_format.h>
  <absl/strings/str_join.h> <absl/strings/str_replace.h> <absl/strings/str_split.h>
  <absl/time/time.h> <google/protobuf/struct.pb.h> <kverdict/v1/service.pb.h>)
