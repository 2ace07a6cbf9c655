# Only the headers are needed, and Debian's package of those has no package file.
find_path(KVERDICT_BOOST_INCLUDE_DIR boost/beast/http/basic_parser.hpp REQUIRED)
find_package(ZLIB REQUIRED)

# HTTP/1.1 over sockets and TLS. It knows no route and no engine.
kverdict_layer(http_wire PATHS http/wire
  PUBLIC kverdict_telemetry kverdict_tls PRIVATE kverdict_codec OpenSSL::SSL absl::random_random)
target_include_directories(kverdict_http_wire SYSTEM PRIVATE ${KVERDICT_BOOST_INCLUDE_DIR})

# Carries the engine's calls and the metrics over it.
file(GLOB files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/service *.h *.cc)
kverdict_layer(http PATHS ${files} http/explain
  PUBLIC kverdict_engine kverdict_http_wire
  PRIVATE kverdict_codec kverdict_input kverdict_question kverdict_report ZLIB::ZLIB)

# The descriptors that are compiled in lack the comments, which the OpenAPI document needs.
set(descriptors ${KVERDICT_GENERATED_DIR}/descriptors)
add_custom_command(OUTPUT ${descriptors}.cc BYPRODUCTS ${descriptors}.binpb
  COMMAND protobuf::protoc -I ${KVERDICT_PROTO_DIR} --include_imports --include_source_info
          --descriptor_set_out=${descriptors}.binpb ${KVERDICT_PROTO_DIR}/kverdict/v1/service.proto
  COMMAND ${CMAKE_COMMAND} -DINPUT=${descriptors}.binpb -DOUTPUT=${descriptors}.cc
          -P ${PROJECT_SOURCE_DIR}/cmake/embed_descriptors.cmake
  DEPENDS ${KVERDICT_PROTOS} ${PROJECT_SOURCE_DIR}/cmake/embed_descriptors.cmake
  VERBATIM)
# A target of its own, so that a fuzzer's copy of the layer needs no rule to generate it.
add_library(proto_descriptors STATIC ${descriptors}.cc)
target_include_directories(proto_descriptors PRIVATE ${PROJECT_SOURCE_DIR}/service)
target_link_libraries(proto_descriptors PRIVATE absl::strings)
target_link_libraries(kverdict_http PRIVATE proto_descriptors)
