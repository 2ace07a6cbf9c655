# Checks and reloads certificates, for any transport.
kverdict_layer(tls PATHS tls PUBLIC kverdict_telemetry PRIVATE OpenSSL::SSL)
