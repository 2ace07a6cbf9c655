#include <string>

#include "kverdict/error.h"
#include "values/errors.h"

namespace kverdict {

v1::Error ToError(const absl::Status& status) {
  v1::Error error;
  error.set_code(status.raw_code());
  error.set_message(std::string(status.message()));
  error.set_field(FieldOf(status));
  error.set_remedy(RemedyOf(status));
  return error;
}

}  // namespace kverdict
