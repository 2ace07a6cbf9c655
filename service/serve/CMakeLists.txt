# `kverdict serve`: its flags, and the parts put together, started and stopped.
kverdict_layer(serve PATHS serve HEADERS kverdict_grpc_headers
  PUBLIC kverdict_engine kverdict_tls PRIVATE kverdict_grpc kverdict_http CLI11::CLI11)
