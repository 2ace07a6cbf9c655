// The flags of each command, as they were given. docs/command-line.md describes them.
#pragma once

#include <string>
#include <vector>

#include "live/cluster_options.h"

namespace kverdict::cli {

struct RemoteOptions {
  std::string server;  // Empty: decide in-process.
  bool tls = false;    // Any of the four below implies it.
  std::string tls_ca;
  std::string tls_cert;
  std::string tls_key;
  std::string tls_server_name;
  std::string timeout = "1m";
};

struct ExplainOptions {
  std::vector<std::string> files;
  std::string now;
  bool nodes_complete = false;
  std::string output = "text";
  bool verbose = false;
  std::vector<std::string> decisions;
  std::vector<std::string> namespaces;
  std::vector<std::string> names;
  bool all_subjects = false;
  std::string stuck_after;
  std::string deletion_stuck_after;
  std::vector<std::string> fail_on;
  std::string fail_on_severity;
  std::string write_patches;
  RemoteOptions remote;
};

struct WhatIfOptions {
  std::vector<std::string> zones;
  std::vector<std::string> nodes;
  std::vector<std::string> edits;
  std::string after;
};

struct DiffOptions {
  std::string old_path;
  std::string new_path;
};

struct CallOptions {
  std::string rpc;
  std::string file;
  RemoteOptions remote;
};

struct RulesOptions {
  std::string pattern = "*";
  std::string output = "text";
};

}  // namespace kverdict::cli
