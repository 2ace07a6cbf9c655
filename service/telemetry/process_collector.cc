#include "telemetry/process_collector.h"

#include <sys/resource.h>
#include <unistd.h>

#include <ctime>
#include <filesystem>
#include <fstream>
#include <system_error>

namespace kverdict::server {
namespace {

using prometheus::MetricType;

prometheus::MetricFamily Single(MetricType type, const char* name, const char* help, double value) {
  prometheus::ClientMetric metric;
  metric.counter.value = value;
  metric.gauge.value = value;
  return {.name = name, .help = help, .type = type, .metric = {metric}};
}

double CpuSeconds() {
  timespec used = {};
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
  return absl::ToDoubleSeconds(absl::DurationFromTimespec(used));
}

double OpenDescriptors() {
  double count = 0;
  std::error_code error;
  std::filesystem::directory_iterator entry("/proc/self/fd", error);
  for (; entry != std::filesystem::directory_iterator(); entry.increment(error)) ++count;
  return count;
}

double MaxDescriptors() {
  rlimit limit = {};
  getrlimit(RLIMIT_NOFILE, &limit);
  return static_cast<double>(limit.rlim_cur);
}

}  // namespace

std::vector<prometheus::MetricFamily> ProcessCollector::Collect() const {
  double virtual_pages = 0;
  double resident_pages = 0;
  std::ifstream("/proc/self/statm") >> virtual_pages >> resident_pages;
  const auto page_bytes = static_cast<double>(sysconf(_SC_PAGESIZE));
  return {
      Single(MetricType::Counter, "process_cpu_seconds_total", "User and system CPU time.",
             CpuSeconds()),
      Single(MetricType::Gauge, "process_resident_memory_bytes", "Resident memory.",
             resident_pages * page_bytes),
      Single(MetricType::Gauge, "process_virtual_memory_bytes", "Virtual memory.",
             virtual_pages * page_bytes),
      Single(MetricType::Gauge, "process_open_fds", "Open file descriptors.", OpenDescriptors()),
      Single(MetricType::Gauge, "process_max_fds", "Limit on open file descriptors.",
             MaxDescriptors()),
      Single(MetricType::Gauge, "process_start_time_seconds", "Start time, since the Unix epoch.",
             absl::ToDoubleSeconds(start_ - absl::UnixEpoch())),
  };
}

}  // namespace kverdict::server
