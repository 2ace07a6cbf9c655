// The data of a page as an XML tree, which page.xsl turns into HTML.
#pragma once

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "libxml/tree.h"

namespace kverdict::report::html {

// A handle, valid as long as its Tree. All text is made printable.
class Element {
 public:
  explicit Element(xmlNode* node) : node_(node) {}

  // Returns the child.
  Element Add(const char* name, absl::string_view text = "") const;

  // Returns this element. An empty value sets nothing.
  Element Set(const char* name, absl::string_view value) const;

 private:
  xmlNode* node_;
};

class Tree {
 public:
  Tree();

  Element root() const;

  absl::StatusOr<std::string> ToPage() const;

 private:
  std::unique_ptr<xmlDoc, decltype(&xmlFreeDoc)> document_;
};

}  // namespace kverdict::report::html
