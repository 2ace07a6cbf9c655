kverdict_protoc(health_sources
  ROOT ${CMAKE_CURRENT_SOURCE_DIR} OUT ${KVERDICT_GENERATED_DIR}
  PROTOS ${CMAKE_CURRENT_SOURCE_DIR}/grpc/health/v1/health.proto SUFFIXES .pb.cc .pb.h
  OPTIONS --cpp_out=${KVERDICT_GENERATED_DIR})
add_library(kverdict_health_descriptor STATIC ${health_sources})
target_link_libraries(kverdict_health_descriptor PUBLIC kverdict_messages)

kverdict_layer(server PATHS server HEADERS kverdict_grpc_headers
  PUBLIC kverdict_decide kverdict_stubs
  PRIVATE kverdict_health_descriptor gRPC::grpc++_reflection prometheus-cpp::pull OpenSSL::SSL
          CLI11::CLI11 simdjson::simdjson absl::random_random absl::synchronization)
if(TARGET absl::log_initialize)
  target_link_libraries(kverdict_server
    PRIVATE absl::log_globals absl::log_initialize absl::log_sink_registry)
endif()
