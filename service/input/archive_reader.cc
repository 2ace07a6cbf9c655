#include "input/archive_reader.h"

#include <archive.h>
#include <archive_entry.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <memory>
#include <new>
#include <optional>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "input/text.h"
#include "values/errors.h"

namespace kverdict::cli {
namespace {

class Archive {
 public:
  Archive(std::string name, absl::string_view head, Buffer::Source rest)
      : name_(std::move(name)), head_(head), rest_(rest), archive_(archive_read_new()) {
    if (archive_ == nullptr) throw std::bad_alloc();
  }

  absl::Status ReadMembers(InputBudget& budget, const FileHandler& handle) {
    archive_read_support_filter_gzip(get());
    archive_read_support_filter_xz(get());
    archive_read_support_filter_bzip2(get());
    archive_read_support_filter_zstd(get());
    archive_read_support_format_tar(get());
    archive_read_support_format_zip_streamable(get());
    archive_read_support_format_raw(get());
    if (archive_read_open(get(), this, nullptr, &Supply, nullptr) != ARCHIVE_OK) return Damaged();
    while (true) {
      archive_entry* entry = nullptr;
      const int result = archive_read_next_header(get(), &entry);
      if (result == ARCHIVE_EOF) return ReportUnmatchedStandIns(handle);
      // A warning is about a name that the locale cannot spell.
      if (result != ARCHIVE_OK && result != ARCHIVE_WARN) return Damaged();
      KVERDICT_RETURN_IF_ERROR(ReadMember(entry, budget, handle));
    }
  }

 private:
  struct Free {
    void operator()(archive* reader) const { archive_read_free(reader); }
  };

  // A member that is not read, and is no loss if the archive has the file that it stands for.
  struct StandIn {
    std::string name;
    std::string original;  // By `Key`.
    absl::Status otherwise;
  };

  static std::string Key(absl::string_view name) {
    return std::filesystem::path(std::string(name)).lexically_normal().string();
  }

  archive* get() const { return archive_.get(); }

  static la_ssize_t Supply(archive* reader, void* context, const void** data) {
    Archive& self = *static_cast<Archive*>(context);
    if (!self.head_.empty()) {
      *data = self.head_.data();
      return static_cast<la_ssize_t>(std::exchange(self.head_, {}).size());
    }
    *data = self.block_.data();
    const absl::StatusOr<size_t> count = self.rest_(self.block_.data(), self.block_.size());
    if (count.ok()) return static_cast<la_ssize_t>(*count);
    archive_set_error(reader, EIO, "%s", std::string(count.status().message()).c_str());
    return -1;
  }

  absl::Status Damaged() const {
    const char* const reason = archive_error_string(get());
    return absl::DataLossError(absl::StrCat(name_, ": the archive is damaged or was cut off: ",
                                            reason == nullptr ? "no reason given" : reason));
  }

  std::string MemberName(archive_entry* entry) const {
    const char* stored = archive_entry_pathname(entry);
    if (stored == nullptr) stored = archive_entry_pathname_utf8(entry);
    // Should the name be unreadable, the content may still be evidence.
    return absl::StrCat(name_, "/", absl::StripPrefix(stored == nullptr ? "?.yaml" : stored, "./"));
  }

  absl::StatusOr<size_t> ReadData(char* into, size_t room) const {
    const la_ssize_t count = archive_read_data(get(), into, room);
    if (count < 0) return Damaged();
    return static_cast<size_t>(count);
  }

  // A zip member may not state its size, so what is skipped is counted as it passes.
  absl::Status SkipRest(size_t paid_for, InputBudget& budget) {
    std::vector<char> discarded(size_t{16} << 10);
    while (true) {
      const absl::StatusOr<size_t> count = ReadData(discarded.data(), discarded.size());
      if (!count.ok() || *count == 0) return count.status();
      const size_t covered = std::min(paid_for, *count);
      paid_for -= covered;
      KVERDICT_RETURN_IF_ERROR(InFile(name_, budget.Spend(*count - covered)));
    }
  }

  // Named as `MemberName` would, if the member is a link.
  std::optional<std::string> LinkTarget(archive_entry* entry, const std::string& name) const {
    if (const char* target = archive_entry_hardlink(entry)) return absl::StrCat(name_, "/", target);
    if (archive_entry_filetype(entry) != AE_IFLNK) return std::nullopt;
    const char* const target = archive_entry_symlink(entry);
    if (target == nullptr || target[0] == '/') return "";
    return absl::StrCat(name.substr(0, name.rfind('/') + 1), target);
  }

  absl::Status ReportUnmatchedStandIns(const FileHandler& handle) {
    for (StandIn& each : stand_ins_) {
      if (read_.contains(each.original)) continue;
      KVERDICT_RETURN_IF_ERROR(handle({std::move(each.name), false, std::move(each.otherwise)}));
    }
    return absl::OkStatus();
  }

  absl::Status ReadMember(archive_entry* entry, InputBudget& budget, const FileHandler& handle) {
    constexpr size_t kHeaderBytes = 512;
    const auto size = static_cast<size_t>(archive_entry_size(entry));
    KVERDICT_RETURN_IF_ERROR(InFile(name_, budget.Spend(size + kHeaderBytes)));
    // One compressed file, such as dump.yaml.gz.
    const bool alone = archive_format(get()) == ARCHIVE_FORMAT_RAW;
    std::string name = alone ? name_ : MemberName(entry);
    KVERDICT_RETURN_IF_ERROR(InFile(name_, budget.Spend(name.size())));
    const bool is_file = archive_entry_filetype(entry) == AE_IFREG;
    if (std::optional<std::string> target = LinkTarget(entry, name)) {
      KVERDICT_RETURN_IF_ERROR(InFile(name_, budget.Spend(target->size())));
      if (IsWorthReading(name)) {
        stand_ins_.push_back(
            {name, Key(*target),
             absl::NotFoundError("it links to no file of the archive that is read")});
      }
    } else if (is_file && !alone && IsCompressedText(name)) {
      stand_ins_.push_back({name, Key(UnpackedName(name)), SkippedAsCompressed()});
    } else if (is_file && (alone || IsWorthReading(name))) {
      read_.insert(Key(name));
      absl::StatusOr<Buffer> content = ReadText(
          {}, size, budget, [this](char* into, size_t room) { return ReadData(into, room); });
      if (absl::IsDataLoss(content.status())) return content.status();
      absl::Status status = handle({std::move(name), alone, std::move(content)});
      if (!status.ok() || alone) return status;
    }
    return SkipRest(size, budget);
  }

  std::string name_;
  absl::string_view head_;
  Buffer::Source rest_;
  std::vector<char> block_ = std::vector<char>(size_t{64} << 10);
  std::unique_ptr<archive, Free> archive_;
  absl::flat_hash_set<std::string> read_;  // By `Key`.
  std::vector<StandIn> stand_ins_;
};

}  // namespace

bool IsArchive(absl::string_view head) {
  constexpr absl::string_view kGzip = "\x1F\x8B";
  constexpr absl::string_view kXz = "\3757zXZ";
  constexpr absl::string_view kBzip2 = "BZh";
  constexpr absl::string_view kZstd = "\x28\xB5\x2F\xFD";
  constexpr absl::string_view kZip = "PK\3\4";
  for (const absl::string_view magic : {kGzip, kXz, kBzip2, kZstd, kZip}) {
    if (absl::StartsWith(head, magic)) return true;
  }
  constexpr size_t kTarMagicAt = 257;
  return head.size() > kTarMagicAt && head[kTarMagicAt - 1] == '\0' &&
         absl::StartsWith(head.substr(kTarMagicAt), "ustar");
}

absl::Status ReadArchive(const std::string& name, absl::string_view head, Buffer::Source rest,
                         InputBudget& budget, const FileHandler& handle) {
  return Archive(name, head, rest).ReadMembers(budget, handle);
}

}  // namespace kverdict::cli
