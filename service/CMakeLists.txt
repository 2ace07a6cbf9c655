find_package(gRPC CONFIG REQUIRED)
find_package(CLI11 CONFIG REQUIRED)
find_package(LibArchive REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(prometheus-cpp CONFIG REQUIRED)
pkg_check_modules(yaml REQUIRED IMPORTED_TARGET GLOBAL yaml-0.1)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET GLOBAL libutf8proc)
pkg_check_modules(xslt REQUIRED IMPORTED_TARGET GLOBAL libxslt libxml-2.0)

kverdict_precompile(kverdict_grpc_headers
  HEADERS ${KVERDICT_COMMON_HEADERS} <grpcpp/grpcpp.h> <grpcpp/support/server_callback.h>
  LIBRARIES gRPC::grpc++ protobuf::libprotobuf)

kverdict_protoc(stub_sources
  ROOT ${KVERDICT_PROTO_DIR} OUT ${KVERDICT_GENERATED_DIR}
  PROTOS ${KVERDICT_PROTO_DIR}/kverdict/v1/service.proto SUFFIXES .grpc.pb.cc .grpc.pb.h
  OPTIONS --grpc_out=${KVERDICT_GENERATED_DIR}
          --plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin>)
add_library(kverdict_stubs STATIC ${stub_sources})
target_link_libraries(kverdict_stubs PUBLIC kverdict_messages gRPC::grpc++)
kverdict_reuse_headers(kverdict_stubs kverdict_grpc_headers)

include(../cmake/unary_rpcs.cmake)
foreach(part base codec telemetry tls engine grpc http serve)
  add_subdirectory(${part})
endforeach()

kverdict_layer(terminal PATHS terminal PUBLIC kverdict_base PRIVATE PkgConfig::utf8proc)
kverdict_layer(input PATHS input
  PUBLIC kverdict::kverdict
  PRIVATE kverdict_terminal LibArchive::LibArchive PkgConfig::utf8proc PkgConfig::yaml
          simdjson::simdjson)
kverdict_layer(live PATHS live PUBLIC kverdict_input kverdict_terminal)
kverdict_layer(report PATHS report
  PUBLIC kverdict::kverdict kverdict_terminal
  PRIVATE kverdict_base kverdict_codec kverdict_input PkgConfig::xslt PkgConfig::yaml
          simdjson::simdjson)
set(page_assets ${KVERDICT_GENERATED_DIR}/page_assets.cc)
add_custom_command(OUTPUT ${page_assets}
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${CMAKE_CURRENT_SOURCE_DIR}/report/html -DOUTPUT=${page_assets}
          -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
  DEPENDS report/html/page.xsl report/html/page.css report/html/page.js
          ${PROJECT_SOURCE_DIR}/cmake/embed.cmake)
target_sources(kverdict_report PRIVATE ${page_assets})
# What `explain` shares with POST /v1/explain: the names that users type, and the choice of a time.
set(question cli/evaluation_time.h cli/evaluation_time.cc cli/evidence.h cli/names.h cli/names.cc)
kverdict_layer(question PATHS ${question} PUBLIC kverdict_live)
file(GLOB commands CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} cli/*)
list(REMOVE_ITEM commands ${question})
kverdict_layer(cli PATHS ${commands} HEADERS kverdict_grpc_headers
  PUBLIC kverdict_question kverdict_decide kverdict_input kverdict_live kverdict_report kverdict_stubs
  PRIVATE kverdict_codec simdjson::simdjson)
kverdict_layer(grammar PATHS grammar PUBLIC kverdict_terminal CLI11::CLI11)

add_executable(kverdict main.cc)
target_link_libraries(kverdict PRIVATE kverdict_cli kverdict_grammar kverdict_serve kverdict_unary_rpcs)
set_target_properties(kverdict PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
kverdict_compile(kverdict)
kverdict_optimise_for_tests(kverdict)
# Most of a start goes into looking up symbols, through the libraries in the order of this link.
target_link_options(kverdict PRIVATE LINKER:--as-needed,--gc-sections)
kverdict_order_functions(kverdict)
add_custom_command(TARGET kverdict POST_BUILD
  COMMAND ${CMAKE_COMMAND} -E create_symlink kverdict ${PROJECT_BINARY_DIR}/kubectl-kverdict)

# For the tests that call a server from Python.
if(KVERDICT_BUILD_TESTS)
  set(python_dir ${PROJECT_BINARY_DIR}/python)
  kverdict_protoc(python_stubs
    ROOT ${KVERDICT_PROTO_DIR} OUT ${python_dir} PROTOS ${KVERDICT_PROTOS}
    SUFFIXES _pb2.py _pb2_grpc.py
    OPTIONS --python_out=${python_dir} --grpc_out=${python_dir}
            --plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_python_plugin>)
  add_custom_target(python_stubs DEPENDS ${python_stubs})
  add_dependencies(kverdict python_stubs)
endif()
