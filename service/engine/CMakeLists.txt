# The library with a clock, and errors on the wire: all that the command line needs of this folder.
set(decide engine/decide.h engine/decide.cc engine/status_details.h engine/status_details.cc)
kverdict_layer(decide PATHS ${decide} PUBLIC kverdict::kverdict)

# A call without its transport.
file(GLOB files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/service *.h *.cc)
list(REMOVE_ITEM files ${decide})
kverdict_layer(engine PATHS ${files} engine/messages PUBLIC kverdict_decide kverdict_telemetry)
