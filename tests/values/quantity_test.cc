#include "values/quantity.h"

#include <random>
#include <string>

#include "gmock/gmock.h"

namespace kverdict {
namespace {

using ::testing::HasSubstr;

std::string Refusal(absl::string_view text, Scale scale = Scale::kOne) {
  return std::string(ParseQuantity(text, scale).status().message());
}

TEST(Quantity, ReadsExactlyAndRoundsUp) {
  const struct {
    const char* text;
    Scale scale;
    int64_t count;
  } rows[] = {
      {"250m", Scale::kMilli, 250},
      {"+.5", Scale::kMilli, 500},
      {"2.", Scale::kMilli, 2000},
      {"1n", Scale::kMilli, 1},
      {"1001u", Scale::kMilli, 2},
      {"-0", Scale::kMilli, 0},
      {"1e-1", Scale::kMilli, 100},
      {"1E3", Scale::kOne, 1000},
      {"1.1Gi", Scale::kOne, 1181116007},
      {"1181116006400m", Scale::kOne, 1181116007},
      {"0.001E", Scale::kOne, 1000000000000000},
      {"0.0078125Ei", Scale::kOne, kMaxQuantity},
      {"8Pi", Scale::kOne, kMaxQuantity},
      {"1.000000000000000000000000000000000000000000000000000001", Scale::kOne, 2},
      {"0e99999999999999999999999", Scale::kOne, 0},
      {"1e-99999999999999999999999", Scale::kOne, 1},
  };
  for (const auto& row : rows) {
    EXPECT_EQ(ParseQuantity(row.text, row.scale).value_or(-1), row.count) << row.text;
  }
}

// A sign takes the text past the short way for usual quantities.
TEST(Quantity, ReadsTheSameWithAPlusSign) {
  for (const char* digits :
       {"0", "007", "1500", "8388608", "8388609", "9007199254740", "9007199254741",
        "999999999999999", "9007199254740992", "9007199254740993"}) {
    for (const char* suffix : {"", "m", "Ki", "Mi", "Gi", "M", "mi", "Gib"}) {
      const std::string text = std::string(digits) + suffix;
      for (const Scale scale : {Scale::kMilli, Scale::kOne}) {
        EXPECT_EQ(ParseQuantity(text, scale).value_or(-1),
                  ParseQuantity("+" + text, scale).value_or(-1))
            << text;
      }
    }
  }
}

TEST(Quantity, RefusesWhatKubernetesNeverPrints) {
  for (const char* text : {"", ".", "Mi", " 1", "1 ", "1K", "1mi", "1MB", "1e", "1e1.5", "+-1"}) {
    EXPECT_THAT(Refusal(text), HasSubstr("is not a quantity")) << text;
  }
  EXPECT_THAT(Refusal("-1n"), HasSubstr("is negative"));
}

TEST(Quantity, StopsAtTwoToThe53) {
  EXPECT_EQ(Refusal("9007199254740992"), "");
  EXPECT_THAT(Refusal("9007199254740992.1"), HasSubstr("above 2^53"));
  EXPECT_THAT(Refusal("9007199254741", Scale::kMilli), HasSubstr("above 2^53"));
  EXPECT_THAT(Refusal("1e99999999999999999999"), HasSubstr("above 2^53"));
  EXPECT_THAT(Refusal("8193Ti"), HasSubstr("above 2^53"));
  EXPECT_THAT(Refusal("999999999999999999Ki"), HasSubstr("above 2^53"));
  EXPECT_EQ(ParseQuantity("9Ei", Scale::kOne, AboveMax::kSaturate).value_or(-1), kMaxQuantity);
}

TEST(Quantity, PrintsTheShortestForm) {
  EXPECT_EQ(QuantityText(0, Scale::kMilli), "0");
  EXPECT_EQ(QuantityText(1500, Scale::kMilli), "1500m");
  EXPECT_EQ(QuantityText(2000, Scale::kMilli), "2");
  EXPECT_EQ(QuantityText(3000000, Scale::kMilli), "3k");
  EXPECT_EQ(QuantityText(int64_t{1536} << 20, Scale::kOne), "1536Mi");
  EXPECT_EQ(QuantityText(2000000000, Scale::kOne), "2G");
  EXPECT_EQ(QuantityText(1181116007, Scale::kOne), "1181116007");
  EXPECT_EQ(QuantityText(1024000, Scale::kOne), "1024k");
  EXPECT_EQ(QuantityText(int64_t{875} * 1024, Scale::kOne), "896k");
  EXPECT_EQ(QuantityText(int64_t{125} << 20, Scale::kOne), "125Mi");
}

TEST(Quantity, ReadsBackWhatItPrints) {
  std::mt19937_64 random(1);
  for (int i = 0; i < 5000; ++i) {
    auto count = static_cast<int64_t>(random() % 5000);
    for (uint64_t steps = random() % 5; steps > 0; --steps) count *= random() % 2 ? 1000 : 1024;
    for (const Scale scale : {Scale::kMilli, Scale::kOne}) {
      ASSERT_EQ(ParseQuantity(QuantityText(count, scale), scale).value_or(-1), count);
    }
  }
}

}  // namespace
}  // namespace kverdict
