# Messages to and from JSON.
kverdict_layer(codec PATHS codec PUBLIC kverdict_values PRIVATE kverdict_objects simdjson::simdjson)
