kverdict_protoc(health_sources
  ROOT ${PROJECT_SOURCE_DIR}/service OUT ${KVERDICT_GENERATED_DIR}
  PROTOS ${CMAKE_CURRENT_SOURCE_DIR}/health/v1/health.proto SUFFIXES .pb.cc .pb.h
  OPTIONS --cpp_out=${KVERDICT_GENERATED_DIR})
add_library(kverdict_health_descriptor STATIC ${health_sources})
target_link_libraries(kverdict_health_descriptor PUBLIC kverdict_messages)

# Carries the engine's calls over gRPC.
kverdict_layer(grpc PATHS grpc HEADERS kverdict_grpc_headers
  PUBLIC kverdict_engine kverdict_tls kverdict_stubs
  PRIVATE kverdict_health_descriptor kverdict_unary_rpcs gRPC::grpc++_reflection)
