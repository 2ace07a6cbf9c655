#include "values/errors.h"

#include <gtest/gtest.h>

#include "kverdict/error.h"
#include "values/from_error.h"

namespace kverdict {
namespace {

TEST(Errors, AParsersCodeIsKeptAtAField) {
  const v1::Error error = ToError(AtField("documents[1]", absl::ResourceExhaustedError("large")));
  EXPECT_EQ(error.code(), static_cast<int>(absl::StatusCode::kResourceExhausted));
  EXPECT_EQ(error.message(), "documents[1]: large");
  EXPECT_EQ(error.field(), "documents[1]");
}

TEST(Errors, FromErrorUndoesToError) {
  for (const absl::Status& status : {InvalidField("a", "b"), MissingEvidence("c", "d")}) {
    EXPECT_EQ(FromError(ToError(status)), status);
  }
}

}  // namespace
}  // namespace kverdict
