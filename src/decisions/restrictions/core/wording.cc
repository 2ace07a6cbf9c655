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

// One allocation for the whole sentence, whose subject comes in pieces.
template <typename... Pieces>
std::string Sentence(const Evaluation& run, absl::string_view reason, absl::string_view wanted,
                     absl::string_view allowed, const Pieces&... subject) {
  if (run.automated) {
    return absl::StrCat(reason, ", so automation will not set ", subject..., " to ", wanted,
                        "; it allows ", allowed, ".");
  }
  return absl::StrCat(reason, ", so the advice for ", subject..., " is ", allowed, " instead of ",
                      wanted, ".");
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
  return Sentence(run, "", wanted, allowed, subject);
}

std::string FieldMessage(const Evaluation& run, absl::string_view reason,
                         const Container& container, Field field, Amount wanted, Amount allowed) {
  const absl::string_view name = Echo(container.name());
  if (wanted && allowed) {
    std::string wanted_text = ValueText(field, wanted);
    std::string allowed_text = ValueText(field, allowed);
    if (wanted_text == allowed_text) {
      wanted_text = AmountText(ResourceOf(field), wanted);
      allowed_text = AmountText(ResourceOf(field), allowed);
    }
    return Sentence(run, reason, wanted_text, allowed_text, "the ", NameOf(field),
                    " of container \"", name, "\"");
  }
  const std::string subject = absl::StrCat("the ", NameOf(field), " of container \"", name, "\"");
  const absl::string_view refusal =
      run.automated ? ", so automation will not " : ", so the advice is not to ";
  if (!wanted) {
    return absl::StrCat(reason, refusal, "remove ", subject, "; it stays ",
                        ValueText(field, allowed), ".");
  }
  return absl::StrCat(reason, refusal, "set ", subject, " to ", ValueText(field, wanted),
                      "; it stays unset.");
}

std::string KeptOutcome(const Evaluation& run, absl::string_view owner, Resource resource,
                        const Values& wanted, const Values& current) {
  return Outcome(run, absl::StrCat("the ", NameOf(resource), " of ", owner),
                 PairText(resource, wanted), PairText(resource, current));
}

}  // namespace kverdict::restrictions
