// OpenSSL's objects, freed when they go out of scope.
#pragma once

#include <openssl/bio.h>

#include <memory>
#include <string>

namespace kverdict::server {

template <typename T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

// `text` must outlive it.
inline Owned<BIO> Reader(const std::string& text) {
  return {BIO_new_mem_buf(text.data(), static_cast<int>(text.size())), BIO_free_all};
}

}  // namespace kverdict::server
