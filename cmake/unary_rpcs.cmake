# The target kverdict_unary_rpcs, whose header lists the service's unary RPCs for the preprocessor.
set(service_proto ${KVERDICT_PROTO_DIR}/kverdict/v1/service.proto)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${service_proto})
file(STRINGS ${service_proto} unary_rpcs REGEX "^ *rpc [A-Za-z0-9]+\\([A-Z]")
list(TRANSFORM unary_rpcs REPLACE "^ *rpc ([A-Za-z0-9]+).*" "each(\\1)")
list(JOIN unary_rpcs " " unary_rpcs)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/listed/unary_rpcs.h
  CONTENT "#pragma once\n#define KVERDICT_UNARY_RPCS(each) ${unary_rpcs}\n")
add_library(kverdict_unary_rpcs INTERFACE)
target_include_directories(kverdict_unary_rpcs INTERFACE ${PROJECT_BINARY_DIR}/listed)
