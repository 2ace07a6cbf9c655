#include "tls/tls_files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "tls/pem.h"
#include "values/errors.h"
#include "values/text.h"

namespace kverdict::server {
namespace {

absl::StatusOr<std::string> ReadPemFile(const char* flag, const std::string& path) {
  constexpr off_t kLargestFile = off_t{1} << 20;
  const auto unreadable = [&](absl::string_view why) {
    return InvalidField(flag, absl::StrCat("cannot read ", Quoted(path), ": ", why));
  };
  // Without O_NONBLOCK, opening a pipe would wait for ever.
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (file < 0) return unreadable(std::generic_category().message(errno));
  const absl::Cleanup close_file = [file] { close(file); };
  struct stat about = {};
  if (fstat(file, &about) != 0 || !S_ISREG(about.st_mode) || about.st_size > kLargestFile) {
    return unreadable("it is not a regular file of at most 1 MiB");
  }
  std::string text(static_cast<size_t>(about.st_size), '\0');
  if (read(file, text.data(), text.size()) != about.st_size) return unreadable("it is incomplete");
  return text;
}

double UnixSeconds(absl::Time time) { return static_cast<double>(absl::ToUnixSeconds(time)); }

}  // namespace

TlsFiles::TlsFiles(const TlsOptions& options, std::vector<TlsUser*> users, Metrics& metrics,
                   Log& log)
    : options_(options), users_(std::move(users)), metrics_(metrics), log_(log) {}

absl::Status TlsFiles::Start() {
  const bool verify_clients = !options_.client_ca.empty();
  sources_.push_back({.name = "server", .load = &TlsFiles::LoadKeyPair});
  if (verify_clients) sources_.push_back({.name = "client_ca", .load = &TlsFiles::LoadClientCa});
  for (const Source& source : sources_) KVERDICT_RETURN_IF_ERROR((this->*source.load)().status());

  ticker_.emplace(absl::Seconds(1), [this] {
    for (Source& source : sources_) Reload(source);
  });
  return absl::OkStatus();
}

absl::StatusOr<bool> TlsFiles::LoadKeyPair() {
  const absl::StatusOr<std::string> chain = ReadPemFile("--tls-cert", options_.cert);
  if (!chain.ok()) return chain.status();
  const absl::StatusOr<std::string> key = ReadPemFile("--tls-key", options_.key);
  if (!key.ok()) return key.status();
  if (*chain == chain_ && *key == key_) return false;

  const absl::StatusOr<absl::Time> expiry = CheckKeyPair(*chain, *key, absl::Now());
  if (!expiry.ok()) return expiry.status();
  for (TlsUser* user : users_) KVERDICT_RETURN_IF_ERROR(user->SetKeyPair(*chain, *key));
  chain_ = *chain;
  key_ = *key;
  metrics_.server_certificate_expiry.Set(UnixSeconds(*expiry));
  return true;
}

absl::StatusOr<bool> TlsFiles::LoadClientCa() {
  const absl::StatusOr<std::string> bundle = ReadPemFile("--tls-client-ca", options_.client_ca);
  if (!bundle.ok()) return bundle.status();
  if (*bundle == client_ca_) return false;

  const absl::StatusOr<absl::Time> expiry = CheckCaBundle(*bundle, absl::Now());
  if (!expiry.ok()) return expiry.status();
  for (TlsUser* user : users_) KVERDICT_RETURN_IF_ERROR(user->SetClientCa(*bundle));
  client_ca_ = *bundle;
  metrics_.client_ca_expiry.Set(UnixSeconds(*expiry));
  return true;
}

void TlsFiles::Reload(Source& source) {
  const absl::StatusOr<bool> changed = (this->*source.load)();
  if (changed.value_or(false)) {
    log_.Write(JsonLine("info", "TLS files reloaded").Text("certificate", source.name));
  }
  // One look may fall between the writes of a certificate and its key, so a fault counts only
  // when the next finds it too.
  if (changed.ok() || changed.status() != source.problem) {
    source.problem = changed.status();
    source.reported = false;
    return;
  }
  metrics_.tls_reload_failures.Increment();
  if (source.reported) return;
  source.reported = true;
  log_.Write(JsonLine("error", "TLS files are unusable; keeping the last good ones")
                 .Text("certificate", source.name)
                 .Text("error", source.problem.message()));
}

}  // namespace kverdict::server
