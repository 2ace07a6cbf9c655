#include "objects/undeclared_reads.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "values/text.h"

namespace kverdict::kube {
namespace {

thread_local UndeclaredReads* current = nullptr;

}  // namespace

UndeclaredReads::UndeclaredReads() : outer_(std::exchange(current, this)) {}

UndeclaredReads::~UndeclaredReads() { current = outer_; }

void UndeclaredReads::Note(absl::string_view key) {
  if (current == nullptr || !current->status_.ok()) return;
  current->status_ = absl::InternalError(absl::StrCat(Quoted(key), " is read but not declared"));
}

}  // namespace kverdict::kube
