set(KVERDICT_PROTO_DIR ${PROJECT_SOURCE_DIR}/proto)
set(KVERDICT_GENERATED_DIR ${PROJECT_BINARY_DIR}/generated)
file(GLOB KVERDICT_PROTOS CONFIGURE_DEPENDS ${KVERDICT_PROTO_DIR}/kverdict/v1/*.proto)

# kverdict_protoc(<outputs variable> ROOT <dir> OUT <dir> PROTOS <files>... SUFFIXES <suffixes>...
#                 OPTIONS <protoc options>...)
# Runs protoc once over PROTOS, which lie under ROOT, and names the files that it writes to OUT.
function(kverdict_protoc outputs_variable)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "ROOT;OUT" "PROTOS;SUFFIXES;OPTIONS")
  set(outputs)
  foreach(proto IN LISTS arg_PROTOS)
    file(RELATIVE_PATH relative ${arg_ROOT} ${proto})
    string(REGEX REPLACE "\\.proto$" "" stem ${relative})
    foreach(suffix IN LISTS arg_SUFFIXES)
      list(APPEND outputs ${arg_OUT}/${stem}${suffix})
    endforeach()
  endforeach()
  file(MAKE_DIRECTORY ${arg_OUT})
  add_custom_command(
    OUTPUT ${outputs}
    COMMAND protobuf::protoc -I ${arg_ROOT} ${arg_OPTIONS} ${arg_PROTOS}
    DEPENDS ${arg_PROTOS}
    VERBATIM)
  set(${outputs_variable} ${outputs} PARENT_SCOPE)
endfunction()
