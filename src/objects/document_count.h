#pragma once

#include <cstdint>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"

namespace kverdict::kube {

// DATA_LOSS unless as many documents arrived as the caller says that it sent.
inline absl::Status CheckDocumentCount(int64_t stated, int64_t received) {
  if (stated == received) return absl::OkStatus();
  return absl::DataLossError(absl::StrCat("document_count: is ", stated, " but ", received,
                                          " arrived, so nothing was decided; send the dump again"));
}

}  // namespace kverdict::kube
