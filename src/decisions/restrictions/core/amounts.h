#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>

#include "kverdict/v1/restrictions.pb.h"
#include "values/quantity.h"

// The two resources, a container's four fields, and the amounts that they hold.
namespace kverdict::restrictions {

enum Resource : uint8_t { kCpu, kMemory };
enum Field : uint8_t { kCpuRequest, kCpuLimit, kMemoryRequest, kMemoryLimit };

inline constexpr std::array kResources = {kCpu, kMemory};
// Each request comes before its limit, which may be scaled from it.
inline constexpr std::array kFields = {kCpuRequest, kCpuLimit, kMemoryRequest, kMemoryLimit};

template <typename T>
using PerResource = std::array<T, kResources.size()>;
template <typename T>
using PerField = std::array<T, kFields.size()>;

// Millicores or bytes. A request of 0 is set, which matters to quotas; a limit is never 0.
using Amount = std::optional<int64_t>;
using Values = PerField<Amount>;

inline constexpr int64_t kMebibyte = int64_t{1} << 20;

constexpr Field RequestOf(Resource resource) {
  return resource == kCpu ? kCpuRequest : kMemoryRequest;
}
constexpr Field LimitOf(Resource resource) { return resource == kCpu ? kCpuLimit : kMemoryLimit; }
constexpr Resource ResourceOf(Field field) { return field <= kCpuLimit ? kCpu : kMemory; }
constexpr bool IsLimit(Field field) { return field == kCpuLimit || field == kMemoryLimit; }
constexpr Scale ScaleOf(Resource resource) {
  return resource == kCpu ? Scale::kMilli : Scale::kOne;
}

// The resource's key in a Kubernetes resource list.
constexpr const char* KeyOf(Resource resource) { return resource == kCpu ? "cpu" : "memory"; }

constexpr v1::Resource ToProto(Resource resource) {
  return resource == kCpu ? v1::RESOURCE_CPU : v1::RESOURCE_MEMORY;
}
constexpr v1::Resource ToProto(Field field) {
  return PerField<v1::Resource>{v1::RESOURCE_CPU_REQUEST, v1::RESOURCE_CPU_LIMIT,
                                v1::RESOURCE_MEMORY_REQUEST, v1::RESOURCE_MEMORY_LIMIT}[field];
}

// What an amount is compared by: an unset request is 0 and an unset limit is infinite.
constexpr int64_t Level(Field field, Amount amount) {
  return amount.value_or(IsLimit(field) ? std::numeric_limits<int64_t>::max() : 0);
}

// The amount as a quantity. Empty when it is unset.
inline std::string AmountText(Resource resource, Amount amount) {
  return amount ? QuantityText(*amount, ScaleOf(resource)) : std::string();
}

inline void WriteText(Field field, const std::string& text, v1::ResourceValues& out) {
  switch (field) {
    case kCpuRequest:
      return out.set_cpu_request(text);
    case kCpuLimit:
      return out.set_cpu_limit(text);
    case kMemoryRequest:
      return out.set_memory_request(text);
    case kMemoryLimit:
      return out.set_memory_limit(text);
  }
}

inline void WriteValues(const Values& values, v1::ResourceValues& out) {
  for (const Field field : kFields) {
    if (values[field]) WriteText(field, AmountText(ResourceOf(field), values[field]), out);
  }
}

}  // namespace kverdict::restrictions
