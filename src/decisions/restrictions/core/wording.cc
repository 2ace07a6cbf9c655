#include "decisions/restrictions/core/wording.h"

#include <array>
#include <charconv>

#include "values/sizing/totals.h"
#include "values/text.h"

namespace kverdict::restrictions {
namespace {

std::string Readable(Resource resource, Amount amount) {
  return resource == kMemory && amount ? ReadableQuantity(*amount, Scale::kOne)
                                       : AmountText(resource, amount);
}

std::string PairText(Resource resource, const Values& values) {
  const Amount request = values[RequestOf(resource)];
  const Amount limit = values[LimitOf(resource)];
  return absl::StrCat(request ? "request " : "no request", Readable(resource, request),
                      limit ? " and limit " : " and no limit", Readable(resource, limit));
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
  return amount ? Readable(ResourceOf(field), amount) : "none";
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

std::string FieldOutcome(const Evaluation& run, const Container& container, Field field,
                         Amount wanted, Amount allowed) {
  const std::string subject =
      absl::StrCat("the ", NameOf(field), " of container \"", Echo(container.name()), "\"");
  if (wanted && allowed) {
    const std::string wanted_text = ValueText(field, wanted);
    const std::string allowed_text = ValueText(field, allowed);
    if (wanted_text != allowed_text) return Outcome(run, subject, wanted_text, allowed_text);
    const Resource resource = ResourceOf(field);
    return Outcome(run, subject, AmountText(resource, wanted), AmountText(resource, allowed));
  }
  const absl::string_view refusal =
      run.automated ? ", so automation will not " : ", so the advice is not to ";
  if (!wanted) {
    return absl::StrCat(refusal, "remove ", subject, "; it stays ", ValueText(field, allowed), ".");
  }
  return absl::StrCat(refusal, "set ", subject, " to ", ValueText(field, wanted),
                      "; it stays unset.");
}

std::string KeptOutcome(const Evaluation& run, absl::string_view owner, Resource resource,
                        const Values& wanted, const Values& current) {
  return Outcome(run, absl::StrCat("the ", NameOf(resource), " of ", owner),
                 PairText(resource, wanted), PairText(resource, current));
}

}  // namespace kverdict::restrictions
