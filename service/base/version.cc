#include "base/version.h"

namespace kverdict::service {

const char* Version() { return KVERDICT_VERSION; }

}  // namespace kverdict::service
