// The command line's grammar. The binary is also kubectl's plugin, under the name kubectl-kverdict.

#include <CLI/CLI.hpp>
#include <cstdio>
#include <exception>
#include <new>
#include <string>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/version.h"
#include "cli/commands.h"
#include "cli/names.h"
#include "grammar/arguments.h"
#include "grammar/help.h"
#include "objects/undeclared_reads.h"
#include "report/formats.h"
#include "serve/flags.h"
#include "serve/serve.h"
#include "terminal/exit_status.h"
#include "terminal/terminal.h"
#include "unary_rpcs.h"

namespace kverdict::cli {
namespace {

constexpr const char* kExitStatuses =
    "Exit status:\n"
    "  0  all decided\n"
    "  1  a subject or an item has an error, or there is none\n"
    "  2  wrong usage, unreadable input or an unreachable server\n"
    "  3  a rule of --fail-on or --fail-on-severity fired";

// An empty value is most often an unset shell variable, and must not pass for "not given".
template <typename Value>
CLI::Option* AddValue(CLI::App& command, const std::string& name, const std::string& placeholder,
                      Value& value, const std::string& description) {
  const auto not_empty = [](const std::string& text) -> std::string {
    return text.empty() ? "the value is empty" : "";
  };
  return command.add_option(name, value, description)->type_name(placeholder)->check(not_empty);
}

void AddRemoteFlags(CLI::App& command, RemoteOptions& options) {
  const auto add = [&command](const char* name, const char* placeholder, const char* variable,
                              std::string& value, const char* description) {
    AddValue(command, name, placeholder, value, description)->envname(variable)->group("Server");
  };
  add("--server", "ADDR", "KVERDICT_SERVER", options.server,
      "Decide on the kverdict server at HOST:PORT or unix:PATH");
  add("--timeout", "DURATION", "KVERDICT_TIMEOUT", options.timeout,
      "How long to wait for the server (default: 1m)");
  command.add_flag("--tls", options.tls, "Use TLS; each flag below implies it")
      ->envname("KVERDICT_TLS")
      ->group("Server");
  add("--tls-ca", "FILE", "KVERDICT_TLS_CA", options.tls_ca,
      "Trust these CAs instead of the system's");
  add("--tls-cert", "FILE", "KVERDICT_TLS_CERT", options.tls_cert, "The client's certificate");
  add("--tls-key", "FILE", "KVERDICT_TLS_KEY", options.tls_key, "That certificate's key");
  add("--tls-server-name", "NAME", "KVERDICT_TLS_SERVER_NAME", options.tls_server_name,
      "Expect this name in the server's certificate");
}

void AddOutputFlag(CLI::App& command, ExplainOptions& options) {
  std::vector<std::string> formats;
  for (const report::Format& format : report::Formats()) formats.emplace_back(format.name);
  AddValue(command, "-o,--output", "FORMAT", options.output,
           absl::StrCat("One of ", absl::StrJoin(formats, ", "), " (default: text)"))
      ->check(CLI::IsMember(formats));
}

void AddFailFlags(CLI::App& command, ExplainOptions& options) {
  AddValue(command, "--fail-on-severity", "LEVEL", options.fail_on_severity,
           "Exit with 3 if a finding is this severe or worse: note, warning or error");
  AddValue(command, "--fail-on", "RULE", options.fail_on,
           "Exit with 3 if such a rule fires; a pattern such as 'mcm.*' works too")
      ->delimiter(',');
}

void AddNowFlag(CLI::App& command, ExplainOptions& options) {
  AddValue(command, "--now", "TIME", options.now,
           "Judge as of an RFC 3339 time, 'latest' (the newest time in the input) or an offset "
           "such as +10m (default: a must-gather's time, else the clock)");
}

void AddFilterFlags(CLI::App& command, ExplainOptions& options) {
  AddValue(command, "--decision", "NAME", options.decisions, "Only these of " + DecisionNames())
      ->delimiter(',');
  AddValue(command, "--name", "NAME", options.names, "Only subjects with these names")
      ->delimiter(',');
}

void AddStuckFlags(CLI::App& command, ExplainOptions& options) {
  AddValue(command, "--stuck-after", "DURATION", options.stuck_after,
           "A Machine that has waited this long is stuck (default: 1h)");
  AddValue(command, "--deletion-stuck-after", "DURATION", options.deletion_stuck_after,
           "A deletion that has taken this long is stuck (default: 6h)");
}

void AddDumpFlags(CLI::App& command, ExplainOptions& options) {
  AddValue(command, "-n,--namespace", "NAME", options.namespaces,
           "Only subjects in these namespaces")
      ->delimiter(',');
  command.add_flag("--nodes-complete", options.nodes_complete,
                   "The input holds every Node, so an absent one was deleted");
}

// Those that `what-if` and `diff` share.
void AddComparisonFlags(CLI::App& command, ExplainOptions& options) {
  AddOutputFlag(command, options);
  command.add_flag("-v,--verbose", options.verbose, "List every change");
  AddStuckFlags(command, options);
  AddFailFlags(command, options);
  AddRemoteFlags(command, options.remote);
}

// Those that `explain` and the plugin share.
void AddReportFlags(CLI::App& command, ExplainOptions& options) {
  AddNowFlag(command, options);
  AddOutputFlag(command, options);
  command.add_flag("-v,--verbose", options.verbose,
                   "Also show the findings of healthy subjects, and patches");
  AddFilterFlags(command, options);
  command.add_flag("--all-subjects", options.all_subjects,
                   "Also decide further kinds of subject, as formats for people always do");
  AddStuckFlags(command, options);
  AddFailFlags(command, options);
  AddValue(command, "--write-patches", "DIR", options.write_patches,
           "Write the workloads' patches there, as a kustomize component");
  AddRemoteFlags(command, options.remote);
}

struct Invocation {
  server::ServeOptions serve;
  ExplainOptions explain;
  ExplainOptions lint;
  WhatIfOptions what_if;
  DiffOptions diff;
  ClusterOptions cluster;
  CallOptions call;
  RulesOptions rules;
};

void AddClusterFlags(CLI::App& app, Invocation& given) {
  ClusterOptions& cluster = given.cluster;
  CLI::Option* const one = AddValue(app, "-n,--namespace", "NAME", cluster.namespace_name,
                                    "The subjects' namespace (default: the context's)");
  app.add_flag("-A,--all-namespaces", cluster.all_namespaces, "Every namespace")->excludes(one);
  AddValue(app, "--context", "NAME", cluster.context, "As for kubectl");
  AddValue(app, "--kubeconfig", "FILE", cluster.kubeconfig, "As for kubectl");
  AddValue(app, "--request-timeout", "DURATION", cluster.request_timeout, "As for kubectl");
  AddValue(app, "--cluster", "NAME", cluster.cluster, "As for kubectl");
  AddValue(app, "--user", "NAME", cluster.user, "As for kubectl");
  AddValue(app, "--as", "USER", cluster.as, "As for kubectl");
  AddValue(app, "--as-group", "GROUP", cluster.as_groups, "As for kubectl")
      ->allow_extra_args(false);
  app.add_flag("--insecure-skip-tls-verify", cluster.insecure_skip_tls_verify, "As for kubectl");
  AddValue(app, "--workload-kubeconfig", "[CLUSTER=]FILE", cluster.workload_kubeconfigs,
           "The cluster that has the Nodes and Pods of Cluster API's Machines; may be repeated")
      ->allow_extra_args(false);
  AddValue(app, "-f,--filename", "PATH", given.explain.files,
           "Further objects that the cluster lacks, such as Recommendations or KRR's report");
}

void AddServe(CLI::App& app, server::ServeOptions& options) {
  CLI::App& command =
      *app.add_subcommand("serve", "Answer over gRPC and HTTP until SIGTERM or SIGINT");
  server::AddServeFlags(command, options);
  command.footer(
      "Example:\n"
      "  kverdict serve --listen 0.0.0.0:50051 --tls-cert tls.crt --tls-key tls.key");
}

void AddExplain(CLI::App& app, ExplainOptions& options) {
  CLI::App& command =
      *app.add_subcommand("explain", "Decide about Kubernetes objects, and say why");
  AddValue(command, "-f,--filename", "PATH", options.files,
           "JSON or YAML: a file, a directory, an archive, or - for standard input")
      ->required();
  AddDumpFlags(command, options);
  AddReportFlags(command, options);
  command.footer(absl::StrCat(
      "Examples:\n"
      "  kverdict explain -f must-gather.tar.gz\n"
      "  kubectl get machinehealthchecks,machines,nodes -A -o yaml | kverdict explain -f -\n"
      "  kverdict explain -f dump/ --now latest+10m --fail-on 'remediation.too-many-*'\n\n",
      kExitStatuses));
}

void AddLint(CLI::App& app, ExplainOptions& options) {
  CLI::App& command = *app.add_subcommand("lint", "Review health checks from their manifests");
  options.decisions = {"policy"};
  options.fail_on_severity = "error";
  AddValue(command, "-f,--filename", "PATH", options.files,
           "JSON or YAML: a file, a directory, an archive, or - for standard input")
      ->required();
  AddValue(command, "-n,--namespace", "NAME", options.namespaces,
           "Only subjects in these namespaces")
      ->delimiter(',');
  AddValue(command, "--name", "NAME", options.names, "Only subjects with these names")
      ->delimiter(',');
  AddOutputFlag(command, options);
  command.add_flag("-v,--verbose", options.verbose, "List every pool, and every subject's file");
  AddFailFlags(command, options);
  command.get_option("--fail-on-severity")->default_str(options.fail_on_severity);
  AddRemoteFlags(command, options.remote);
  command.footer(absl::StrCat(
      "Examples:\n"
      "  kverdict lint -f clusters/prod/\n"
      "  kustomize build overlays/prod | kverdict lint -f - --fail-on-severity warning\n\n",
      kExitStatuses));
}

void AddWhatIf(CLI::App& app, Invocation& given, bool live) {
  CLI::App& command = *app.add_subcommand("what-if", "Show what an outage or an edit would change");
  if (live) {
    AddClusterFlags(command, given);
  } else {
    AddValue(command, "-f,--filename", "PATH", given.explain.files, "As for explain")->required();
    AddDumpFlags(command, given.explain);
  }
  WhatIfOptions& options = given.what_if;
  AddValue(command, "--fail-zone", "ZONE", options.zones, "These zones' Nodes become unreachable")
      ->delimiter(',');
  AddValue(command, "--fail-node", "NAME", options.nodes, "These Nodes become unreachable")
      ->delimiter(',');
  AddValue(command, "--with", "FILE", options.edits, "Merge these partial objects over the input");
  AddValue(command, "--after", "DURATION", options.after,
           "Show only that much later (default: a timeline, until the last timer has run out)");
  AddNowFlag(command, given.explain);
  AddComparisonFlags(command, given.explain);
  command.footer(absl::StrCat("Example:\n  ", app.get_name(), " what-if ", live ? "-A" : "-f dump/",
                              " --fail-zone us-east-1b\n\n", kExitStatuses, " anew"));
}

void AddDiff(CLI::App& app, Invocation& given) {
  CLI::App& command = *app.add_subcommand("diff", "Show how the answers to two dumps differ");
  AddValue(command, "OLD", "", given.diff.old_path, "A file, a directory, an archive or -")
      ->required();
  AddValue(command, "NEW", "", given.diff.new_path, "Likewise")->required();
  AddValue(command, "--now", "TIME", given.explain.now,
           "Judge both as of this time (default: each as of its own newest time)");
  AddDumpFlags(command, given.explain);
  AddFilterFlags(command, given.explain);
  AddComparisonFlags(command, given.explain);
  command.footer(
      absl::StrCat("Example:\n  kverdict diff before/ after/ --fail-on-severity warning\n\n",
                   kExitStatuses, " anew"));
}

void AddCall(CLI::App& app, CallOptions& options) {
  CLI::App& command = *app.add_subcommand("call", "Answer one typed request, as JSON");
#define KVERDICT_QUOTED(Rpc) #Rpc,
  const std::string unary = absl::StrJoin({KVERDICT_UNARY_RPCS(KVERDICT_QUOTED)}, ", ");
  AddValue(command, "RPC", "", options.rpc, unary + " or DecideObjects")->required();
  AddValue(command, "-f,--filename", "FILE", options.file,
           "The request in JSON or YAML, or - for standard input")
      ->required();
  AddRemoteFlags(command, options.remote);
  command.footer(
      "Example:\n"
      "  echo '{\"hibernationEnabled\": true}' | kverdict call ComputeMcmReplicas -f -");
}

void AddRulesAndVersion(CLI::App& app, RulesOptions& options) {
  CLI::App& command = *app.add_subcommand("rules", "List the rules, with their remedies");
  AddValue(command, "ID", "", options.pattern, "Only this rule, or a pattern such as 'mcm.*'");
  AddValue(command, "-o,--output", "FORMAT", options.output, "text (the default), json or markdown")
      ->check(CLI::IsMember({"text", "json", "markdown"}));
  command.footer("Example:\n  kverdict rules remediation.too-many-unhealthy");
  app.add_subcommand("version", "Print the version")->footer("");
}

void DefineCommands(CLI::App& app, Invocation& given) {
  app.name("kverdict");
  app.description("Decides about Kubernetes machines and workloads, and says why.");
  AddServe(app, given.serve);
  AddExplain(app, given.explain);
  AddLint(app, given.lint);
  AddWhatIf(app, given, /*live=*/false);
  AddDiff(app, given);
  AddCall(app, given.call);
  AddRulesAndVersion(app, given.rules);
  app.footer(absl::StrCat("For a live cluster, run kubectl kverdict.\n\n", kExitStatuses));
}

void DefinePlugin(CLI::App& app, Invocation& given) {
  app.name("kubectl kverdict");
  app.description("Explains the machines and workloads of a live cluster. It only reads.");
  AddClusterFlags(app, given);
  AddReportFlags(app, given.explain);
  AddWhatIf(app, given, /*live=*/true);
  AddRulesAndVersion(app, given.rules);
  app.footer(
      absl::StrCat("Examples:\n"
                   "  kubectl kverdict -n openshift-machine-api\n"
                   "  kubectl kverdict -n fleet --workload-kubeconfig prod.kubeconfig\n\n",
                   kExitStatuses));
}

int Dispatch(const std::string& command, const Invocation& given, bool plugin) {
  if (command == "serve") return server::Serve(given.serve);
  if (command == "explain") return Explain(given.explain);
  if (command == "lint") return Explain(given.lint);
  if (command == "what-if")
    return WhatIf(given.explain, given.what_if, plugin ? &given.cluster : nullptr);
  if (command == "diff") return Diff(given.explain, given.diff);
  if (command == "call") return Call(given.call);
  if (command == "rules") return ListRules(given.rules);
  PrintResult(absl::StrCat("kverdict ", service::Version(), "\n"));
  return kExitDecided;
}

int Run(int argc, char** argv) {
  const bool plugin = absl::EndsWith(argv[0], "kubectl-kverdict");
  Invocation given;
  CLI::App app;
  app.formatter_fn(Help);
  app.require_subcommand(0, 1);
  (plugin ? DefinePlugin : DefineCommands)(app, given);
  app.set_version_flag("--version", absl::StrCat("kverdict ", service::Version()),
                       "Print the version");
  const auto command = [&app] {
    return app.get_subcommands().empty() ? "" : app.get_subcommands().front()->get_name();
  };
  try {
    app.parse(Arguments(app, argc, argv));
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    PrintError(absl::StrCat(error.what(), "; see ", app.get_name(), command().empty() ? "" : " ",
                            command(), " --help"));
    return kExitFailed;
  }
  if (!command().empty()) return Dispatch(command(), given, plugin);
  if (plugin) return ExplainCluster(given.explain, given.cluster);
  PrintDiagnostic(app.help());
  return kExitFailed;
}

}  // namespace
}  // namespace kverdict::cli

int main(int argc, char** argv) {
  namespace cli = kverdict::cli;
  try {
    // Commands read objects themselves too, to suppose an outage or to find a workload cluster.
    const kverdict::kube::UndeclaredReads undeclared;
    const int status = cli::Run(argc, argv);
    if (!undeclared.status().ok()) {
      kverdict::PrintError(undeclared.status().message());
      return kverdict::kExitFailed;
    }
    if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return status;
    std::fputs("kverdict: the result could not be written\n", stderr);
  } catch (const std::bad_alloc&) {
    std::fputs("kverdict: out of memory\n", stderr);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "kverdict: %s\n", error.what());
  }
  return kverdict::kExitFailed;
}
