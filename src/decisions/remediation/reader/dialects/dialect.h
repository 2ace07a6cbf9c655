// How each family of controllers spells its health checks and Machines.
#pragma once

#include <vector>

#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "kverdict/v1/remediation.pb.h"
#include "objects/field.h"
#include "objects/health_check/layout.h"
#include "objects/health_check/settings.h"
#include "objects/reader.h"
#include "values/health_check/dialect.h"

namespace kverdict::kube::remediation {

// What a Machine says about its Node.
struct NodeReference {
  absl::string_view name;  // Empty if there is no Node to look for.
  absl::string_view provider_id;
  bool reported_gone = false;  // Its controller has seen the Node, or the instance, disappear.
};

class DialectReader {
 public:
  explicit DialectReader(const core::Dialect& rules) : rules_(rules) {}
  DialectReader(const DialectReader&) = delete;
  DialectReader& operator=(const DialectReader&) = delete;
  virtual ~DialectReader() = default;

  const core::Dialect& rules() const { return rules_; }

  // What it reads besides health checks and Nodes.
  virtual std::vector<KindUse> Kinds() const = 0;

  void RequireVersion(Reading& reading) const { remediation::RequireVersion(reading, rules_); }
  virtual const Layout& LayoutOf(const Object& health_check) const = 0;

  // What only this dialect's health checks have, once the common settings are read.
  virtual void ReadSettings(Reading& reading, HealthCheck& check) const = 0;

  virtual bool IsExempt(const Field& metadata) const = 0;
  // Whether this controlling owner would replace its Machine.
  virtual bool Replaces(const Field& owner) const = 0;
  virtual void ReadState(Reading& reading, v1::RemediationMachine& machine,
                         NodeReference& node) const = 0;
  virtual void ReadStartupTimes(const Field& root, v1::RemediationMachine& machine) const = 0;
  // The part of a Machine's status with the conditions that machine checks watch.
  virtual Field WatchedStatus(Reading& machine) const = 0;

 private:
  const core::Dialect& rules_;
};

// Each is defined in the file of its name.
const DialectReader& ClusterApiDialect();
const DialectReader& OpenShiftDialect();

absl::Span<const DialectReader* const> Dialects();

// `group` must be that of a dialect.
const DialectReader& DialectOf(absl::string_view group);

}  // namespace kverdict::kube::remediation
