#pragma once

#include <string>
#include <vector>

namespace kverdict::cli {

// The flags with which `kubectl kverdict` chooses its clusters.
struct ClusterOptions {
  std::string namespace_name;  // Empty: the context's.
  bool all_namespaces = false;
  std::string context;
  std::string kubeconfig;
  std::vector<std::string> workload_kubeconfigs;  // Each FILE or CLUSTER=FILE.
  std::string request_timeout;
  std::string cluster;
  std::string user;
  std::string as;
  std::vector<std::string> as_groups;
  bool insecure_skip_tls_verify = false;
};

}  // namespace kverdict::cli
