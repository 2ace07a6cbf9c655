#include "restrictions/wording.h"

#include <array>
#include <charconv>

#include "values/text.h"

namespace kverdict::restrictions {
namespace {

std::string PairText(Resource resource, const Values& values) {
  const Field request = RequestOf(resource);
  const Field limit = LimitOf(resource);
  return absl::StrCat("request ", ValueText(request, values[request]), " and limit ",
                      ValueText(limit, values[limit]));
}

}  // namespace

std::string NumberText(double number) {
  std::array<char, 400> text;  // The longest double takes 327 characters without an exponent.
  const auto written =
      std::to_chars(text.data(), text.data() + text.size(), number, std::chars_format::fixed);
  return {text.data(), written.ptr};
}

absl::string_view NameOf(Resource resource) { return resource == kCpu ? "CPU" : "memory"; }

absl::string_view NameOf(Field field) {
  return PerField<absl::string_view>{"CPU request", "CPU limit", "memory request",
                                     "memory limit"}[field];
}

std::string NameOf(const Container& container) {
  return absl::StrCat("container \"", Echo(container.name()), "\"");
}

std::string ValueText(Field field, Amount amount) {
  return amount ? AmountText(ResourceOf(field), amount) : "none";
}

absl::string_view OriginOr(absl::string_view origin, absl::string_view unnamed) {
  return origin.empty() ? unnamed : Echo(origin);
}

std::string Outcome(const Evaluation& run, absl::string_view subject, absl::string_view wanted,
                    absl::string_view allowed) {
  if (run.automated) {
    return absl::StrCat(", so automation will not set ", subject, " to ", wanted, "; it allows ",
                        allowed, ".");
  }
  return absl::StrCat(", so the advice for ", subject, " is ", allowed, " instead of ", wanted,
                      ".");
}

std::string KeptOutcome(const Evaluation& run, absl::string_view owner, Resource resource,
                        const Values& wanted, const Values& current) {
  return Outcome(run, absl::StrCat("the ", NameOf(resource), " of ", owner),
                 PairText(resource, wanted),
                 absl::StrCat("the current ", PairText(resource, current)));
}

}  // namespace kverdict::restrictions
