#include "engine/messages/parsed_size.h"

#include <google/protobuf/arena.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <string>

#include "kverdict/v1/service.pb.h"

namespace kverdict::server {
namespace {

using std::string_literals::operator""s;

std::string Repeated(const std::string& unit) {
  std::string wire;
  for (int i = 0; i < 20'000; ++i) wire += unit;
  return wire;
}

std::string DistinctLabels() {
  v1::ExplainRestrictionsRequest request;
  for (int i = 0; i < 20'000; ++i) (*request.mutable_labels())[std::to_string(i)];
  return request.SerializeAsString();
}

TEST(EstimateParsedSize, CoversWhatParsingTakes) {
  const auto& remediation = v1::EvaluateRemediationRequest::default_instance();
  const auto& restrictions = v1::ExplainRestrictionsRequest::default_instance();
  const auto& batch = v1::BatchDecideRequest::default_instance();
  const auto& objects = v1::DecideObjectsRequest::default_instance();
  const struct {
    const char* name;
    const google::protobuf::Message& type;
    std::string wire;
  } cases[] = {
      {"empty machines", remediation, Repeated("\x3a\x00"s)},
      {"named machines", remediation, Repeated("\x3a\x03\x0a\x01m"s)},
      {"machines with an unknown field", remediation, Repeated("\x3a\x03\xa0\x06\x01"s)},
      {"empty containers", restrictions, Repeated("\x5a\x00"s)},
      {"labels", restrictions, DistinctLabels()},
      {"empty workloads", batch, Repeated("\x0a\x02\x22\x00"s)},
      {"empty documents", objects, Repeated("\x0a\x00"s)},
      {"packed enums", objects, Repeated("\x22\x04\x01\x01\x01\x01"s)},
      {"unknown strings", objects, Repeated("\x7a\x00"s)},
      {"unknown groups", objects, "\x7b" + Repeated("\x7b\x7c") + "\x7c"},
      {"a wrong wire type", remediation, Repeated("\x08\x01"s)},
  };
  for (const auto& [name, type, wire] : cases) {
    google::protobuf::Arena arena;
    google::protobuf::Message& message = *type.New(&arena);
    ASSERT_TRUE(message.ParseFromString(wire)) << name;
    const auto taken =
        static_cast<int64_t>(std::max<size_t>(message.SpaceUsedLong(), arena.SpaceUsed()));
    const int64_t estimate = EstimateParsedSize(wire, *type.GetDescriptor());
    EXPECT_GE(estimate, taken) << name;
    EXPECT_LE(estimate, 10 * taken) << name;
  }
}

TEST(EstimateParsedSize, StopsAtMalformedBytes) {
  const auto& type = *v1::EvaluateRemediationRequest::descriptor();
  for (const std::string& wire :
       {"\x3a\x7f"s, "\x3a\xff\xff\xff\xff\x7f"s, Repeated("\xff"), Repeated("\x00"s)}) {
    EXPECT_LT(EstimateParsedSize(wire, type), 1000);
  }
}

}  // namespace
}  // namespace kverdict::server
