# cmake -DINPUT=descriptors.binpb -DOUTPUT=descriptors.cc -P embed_descriptors.cmake
#
# Defines ProtoDescriptors of http/openapi.h.
file(READ ${INPUT} bytes HEX)
file(SIZE ${INPUT} size)
string(REGEX REPLACE "(..)" "\\\\x\\1" bytes ${bytes})
file(WRITE ${OUTPUT} "#include \"http/openapi.h\"\n
absl::string_view kverdict::server::http::ProtoDescriptors() { return {\"${bytes}\", ${size}}; }\n")
