# Metrics, the log and the decision log.
kverdict_layer(telemetry PATHS telemetry
  PUBLIC kverdict_base kverdict::kverdict prometheus-cpp::core
  PRIVATE simdjson::simdjson absl::random_random)
if(TARGET absl::log_initialize)
  target_link_libraries(kverdict_telemetry
    PRIVATE absl::log_globals absl::log_initialize absl::log_sink_registry)
endif()
