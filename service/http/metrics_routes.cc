#include "http/metrics_routes.h"

#include <prometheus/text_serializer.h>
#include <zlib.h>

#include <chrono>
#include <filesystem>
#include <initializer_list>
#include <string>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "telemetry/series.h"

namespace kverdict::server::http {
namespace {

// Scrapers may be set to any spelling that release 0.1 took: /metrics/, //metrics, /Metrics/x.
bool IsMetricsPath(absl::string_view path) {
  const std::filesystem::path decoded = "/." + PercentDecoded(path).value_or("");
  return absl::StartsWithIgnoreCase(decoded.lexically_normal().string(), "/metrics");
}

bool AcceptsGzip(absl::string_view accepted) {
  const std::string packed = absl::StrReplaceAll(accepted, {{" ", ""}, {"\t", ""}});
  for (absl::string_view coding : absl::StrSplit(packed, ',')) {
    double weight = 1;
    if (!absl::ConsumePrefix(&coding, "gzip")) continue;
    return !absl::ConsumePrefix(&coding, ";q=") || !absl::SimpleAtod(coding, &weight) || weight > 0;
  }
  return false;
}

// False, with `text` as it was, if zlib has no memory.
bool Gzip(std::string& text) {
  constexpr int kWindowWithGzipHeader = 15 + 16;
  z_stream stream = {};
  if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, kWindowWithGzipHeader,
                   /*memLevel=*/8, Z_DEFAULT_STRATEGY) != Z_OK) {
    return false;
  }
  std::string packed(deflateBound(&stream, text.size()), '\0');
  stream.next_in = reinterpret_cast<Bytef*>(text.data());
  stream.avail_in = static_cast<uInt>(text.size());
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = static_cast<uInt>(packed.size());
  const bool whole = deflate(&stream, Z_FINISH) == Z_STREAM_END;
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  if (whole) text.swap(packed);
  return whole;
}

prometheus::Summary& AddLatencies(prometheus::Registry& registry) {
  return prometheus::BuildSummary()
      .Name("exposer_request_latencies")
      .Help("Latencies of serving scrape requests, in microseconds")
      .Register(registry)
      .Add({}, prometheus::Summary::Quantiles{{0.5, 0.05}, {0.9, 0.01}, {0.99, 0.001}});
}

}  // namespace

MetricsRoutes::MetricsRoutes(const Metrics& metrics)
    : metrics_(metrics),
      bytes_(AddCounter(own_, "exposer_transferred_bytes_total",
                        "Transferred bytes to metrics services")),
      scrapes_(AddCounter(own_, "exposer_scrapes_total", "Number of times metrics were scraped")),
      microseconds_(AddLatencies(own_)) {}

std::unique_ptr<Exchange> MetricsRoutes::Route(Request& request, Response& response) {
  if (!IsMetricsPath(request.path())) {
    response.Fail(absl::NotFoundError("this address serves only /metrics"));
  } else if (request.method() != "GET" && request.method() != "HEAD") {
    response.AddHeader("Allow", "GET, HEAD");
    response.Fail(405, absl::UnimplementedError("use GET"));
  } else {
    Scrape(request, response);
  }
  return nullptr;
}

void MetricsRoutes::Scrape(const Request& request, Response& response) {
  const Clock::time_point start = Clock::now();
  for (const prometheus::Collectable* source :
       std::initializer_list<const prometheus::Collectable*>{&own_, metrics_.registry.get(),
                                                             &process_}) {
    response.body += prometheus::TextSerializer().Serialize(source->Collect());
  }
  response.content_type = kTextType;
  if (AcceptsGzip(request.Header("Accept-Encoding")) && Gzip(response.body)) {
    response.AddHeader("Content-Encoding", "gzip");
  }
  const auto spent = std::chrono::duration_cast<std::chrono::microseconds>(Clock::now() - start);
  microseconds_.Observe(static_cast<double>(spent.count()));
  bytes_.Increment(static_cast<double>(response.body.size()));
  scrapes_.Increment();
}

}  // namespace kverdict::server::http
