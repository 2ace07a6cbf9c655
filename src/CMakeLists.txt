# One target a layer. Each can include only what it links: see cmake/layers.cmake.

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

kverdict_layer(values PATHS values
  PUBLIC kverdict_messages absl::cord absl::flat_hash_map absl::flat_hash_set absl::function_ref
         absl::inlined_vector absl::int128 absl::span absl::status absl::statusor absl::str_format
         absl::strings absl::time)
# A released target, which programs may name.
add_library(kverdict_rules INTERFACE)
target_link_libraries(kverdict_rules INTERFACE kverdict_values)

kverdict_layer(objects PATHS objects PUBLIC kverdict_values PRIVATE simdjson::simdjson)
kverdict_optimise_for_tests(kverdict_objects)
kverdict_layer(descriptor
  PATHS decisions/descriptor.h decisions/descriptor.cc decisions/summary.h decisions/summary.cc
        decisions/typed_core.h decisions/versions.h decisions/versions.cc
  PUBLIC kverdict_objects)

# A decision is two layers: its core, which sees no object, and the rest of its folder. Code that
# uses simdjson must link it, since the definitions of that target change the layout of its parser.
file(GLOB descriptors CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} decisions/*/decision.h)
foreach(descriptor IN LISTS descriptors)
  get_filename_component(folder ${descriptor} DIRECTORY)
  get_filename_component(name ${folder} NAME)
  # As one source, a core's many small steps are inlined into each other.
  kverdict_layer(${name} JOINED PATHS ${folder}/rules.h ${folder}/core PUBLIC kverdict_values)
  kverdict_files(files ${folder})
  list(REMOVE_ITEM files ${folder}/rules.h)
  kverdict_layer(${name}_decision PATHS ${files} ${folder}/reader
    PUBLIC kverdict_${name} kverdict_descriptor PRIVATE OpenSSL::Crypto simdjson::simdjson)
  list(APPEND decisions kverdict_${name}_decision)
endforeach()

kverdict_layer(registry PATHS decisions/registry.h decisions/registry.cc
  PUBLIC kverdict_descriptor PRIVATE ${decisions})
kverdict_layer(causes PATHS causes
  PUBLIC kverdict_descriptor PRIVATE ${decisions} simdjson::simdjson)
kverdict_layer(kube PATHS library PUBLIC kverdict_registry kverdict_causes PRIVATE OpenSSL::Crypto)
add_library(kverdict::kverdict ALIAS kverdict_kube)
