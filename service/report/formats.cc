#include "report/formats.h"

#include <array>

#include "report/comparison/render.h"
#include "report/documents/markdown.h"
#include "report/documents/sarif.h"
#include "report/html/html.h"
#include "report/structured.h"
#include "report/text.h"

namespace kverdict::report {
namespace {

absl::StatusOr<std::string> RenderJson(const Report& report, const Terminal& /*terminal*/) {
  if (report.comparison != nullptr) return ComparisonJson(report);
  return ToJson(*report.response);
}

absl::StatusOr<std::string> RenderYaml(const Report& report, const Terminal& /*terminal*/) {
  if (report.comparison != nullptr) return JsonToYaml(ComparisonJson(report));
  return ToYaml(*report.response);
}

constexpr std::array kFormats = {
    Format{"text", "text/plain; charset=utf-8", true, RenderText},
    Format{"json", "application/json", false, RenderJson},
    Format{"yaml", "application/yaml", false, RenderYaml},
    Format{"markdown", "text/markdown; charset=utf-8", true, RenderMarkdown},
    Format{"sarif", "application/sarif+json", true, RenderSarif},
    Format{"html", "text/html; charset=utf-8", true, RenderHtml},
};

}  // namespace

absl::Span<const Format> Formats() { return kFormats; }

const Format* FindFormat(absl::string_view name) {
  for (const Format& format : kFormats) {
    if (format.name == name) return &format;
  }
  return nullptr;
}

}  // namespace kverdict::report
