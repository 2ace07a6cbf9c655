# One target a layer, so that the linker refuses a dependency that points the wrong way.

kverdict_protoc(message_sources
  ROOT ${KVERDICT_PROTO_DIR} OUT ${KVERDICT_GENERATED_DIR} PROTOS ${KVERDICT_PROTOS}
  SUFFIXES .pb.cc .pb.h OPTIONS --cpp_out=${KVERDICT_GENERATED_DIR})
add_custom_target(kverdict_generated DEPENDS ${message_sources})
kverdict_precompile(kverdict_common_headers
  HEADERS ${KVERDICT_COMMON_HEADERS} LIBRARIES protobuf::libprotobuf absl::strings)

add_library(kverdict_messages STATIC ${message_sources})
add_dependencies(kverdict_messages kverdict_generated)
target_include_directories(kverdict_messages
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
         $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_include_directories(kverdict_messages
  SYSTEM PUBLIC $<BUILD_INTERFACE:${KVERDICT_GENERATED_DIR}>)
target_link_libraries(kverdict_messages PUBLIC protobuf::libprotobuf)
kverdict_reuse_headers(kverdict_messages kverdict_common_headers)
target_compile_features(kverdict_messages PUBLIC cxx_std_20)

kverdict_library(values DIRECTORY values
  PUBLIC kverdict_messages absl::cord absl::flat_hash_map absl::flat_hash_set absl::function_ref
         absl::inlined_vector absl::int128 absl::span absl::status absl::statusor absl::str_format
         absl::strings absl::time)
kverdict_library(rules DIRECTORY rules PUBLIC kverdict_messages absl::span absl::strings)

foreach(decision remediation mcm phase restrictions)
  kverdict_library(${decision} RECURSE DIRECTORY ${decision} PUBLIC kverdict_rules kverdict_values)
endforeach()

kverdict_library(kube RECURSE DIRECTORY kube
  PUBLIC kverdict_remediation kverdict_mcm kverdict_phase kverdict_restrictions
  PRIVATE simdjson::simdjson OpenSSL::Crypto)
add_library(kverdict::kverdict ALIAS kverdict_kube)
