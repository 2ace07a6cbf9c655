#include "report/sizing/patch_folder.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <optional>
#include <system_error>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "values/errors.h"
#include "values/text.h"

namespace kverdict::report {
namespace {

namespace fs = std::filesystem;

constexpr absl::string_view kMark =
    "# Written by kverdict, which replaces it unless it is edited: ";

std::string Signed(const std::string& name, absl::string_view text) {
  return absl::StrCat(kMark, Checksum(absl::StrCat(name, "\n", text)), "\n", text);
}

absl::Status Failure(const fs::path& path, const std::error_code& error) {
  return absl::FailedPreconditionError(absl::StrCat(path.string(), ": ", error.message()));
}

// The text after the first line, if kverdict wrote this very file. A link never is its own.
std::optional<std::string> ReadOwn(const fs::path& path) {
  std::error_code error;
  if (!fs::is_regular_file(fs::symlink_status(path, error))) return std::nullopt;
  std::ifstream file(path, std::ios::binary);
  std::string content(kMark.size(), '\0');
  file.read(content.data(), std::ssize(content));
  if (!IsPatchFile(content)) return std::nullopt;
  content.append(std::istreambuf_iterator<char>(file), {});
  std::erase(content, '\r');
  std::string text = content.substr(content.find('\n') + 1);
  if (content != Signed(path.filename().string(), text)) return std::nullopt;
  return text;
}

absl::StatusOr<PatchFiles> OwnFiles(const fs::path& folder) {
  PatchFiles own;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    if (std::optional<std::string> text = ReadOwn(entry->path())) {
      own.emplace(entry->path().filename().string(), *std::move(text));
    }
  }
  if (error) return Failure(folder, error);
  return own;
}

// Whole or not at all, and never through a link.
absl::Status Replace(const fs::path& path, const std::string& content) {
  const fs::path draft = path.parent_path() / absl::StrCat(".kverdict-", getpid());
  std::FILE* file = std::fopen(draft.c_str(), "wx");
  if (file == nullptr) return Failure(draft, {errno, std::generic_category()});
  const bool written = std::fwrite(content.data(), 1, content.size(), file) == content.size();
  if (std::fclose(file) == 0 && written && std::rename(draft.c_str(), path.c_str()) == 0) {
    return absl::OkStatus();
  }
  absl::Status failure = Failure(path, {errno, std::generic_category()});
  std::error_code ignored;
  fs::remove(draft, ignored);
  return failure;
}

std::string Summary(const std::string& folder, const PatchFiles& files, const PatchFiles& earlier) {
  std::string summary =
      absl::StrCat("Wrote ", kKustomization, " and ", Counted(std::ssize(files) - 1, "patch file"),
                   " to ", folder, ".");
  const auto superseded = std::ranges::count_if(earlier, [&files](const auto& file) {
    const auto later = files.find(file.first);
    return file.first != kKustomization && (later == files.end() || later->second != file.second);
  });
  if (superseded == 0) return summary;
  return absl::StrCat(summary, " That replaced or removed ", Counted(superseded, "earlier file"),
                      ". A value that only an earlier patch set falls back to the manifest's, so "
                      "once patches are applied, write the next round to another folder.");
}

}  // namespace

std::string Checksum(absl::string_view text) {
  uint64_t hash = 0xcbf29ce484222325;  // FNV-1a.
  for (const char c : text) {
    if (c != '\r') hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001b3;
  }
  return absl::StrFormat("%016x", hash);
}

bool IsPatchFile(absl::string_view text) { return absl::StartsWith(text, kMark); }

absl::StatusOr<std::string> WritePatchFolder(const std::string& folder, const PatchFiles& files) {
  if (files.empty()) return absl::StrCat("Wrote nothing to ", folder, ": there is no workload.");
  const fs::path root(folder);
  std::error_code error;
  fs::create_directories(root, error);
  if (error) return Failure(root, error);
  const absl::StatusOr<PatchFiles> earlier = OwnFiles(root);
  KVERDICT_RETURN_IF_ERROR(earlier.status());

  const auto check = [&](const std::string& name) {
    if (earlier->contains(name) || !fs::exists(fs::symlink_status(root / name, error))) {
      return absl::OkStatus();
    }
    return absl::FailedPreconditionError(
        absl::StrCat((root / name).string(),
                     " was edited or is not kverdict's, so nothing was "
                     "written; move it, or give another folder"));
  };
  for (const auto& [name, text] : files) KVERDICT_RETURN_IF_ERROR(check(name));
  // Kustomize refuses a folder that has two of its three names.
  KVERDICT_RETURN_IF_ERROR(check("kustomization.yml"));
  KVERDICT_RETURN_IF_ERROR(check("Kustomization"));

  for (const auto& [name, text] : files) {
    if (name != kKustomization) KVERDICT_RETURN_IF_ERROR(Replace(root / name, Signed(name, text)));
  }
  KVERDICT_RETURN_IF_ERROR(
      Replace(root / kKustomization, Signed(kKustomization, files.at(kKustomization))));
  for (const auto& [name, text] : *earlier) {
    if (files.contains(name)) continue;
    fs::remove(root / name, error);
    if (error) return Failure(root / name, error);
  }
  return Summary(folder, files, *earlier);
}

}  // namespace kverdict::report
