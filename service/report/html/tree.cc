#include "report/html/tree.h"

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "libxml/parser.h"
#include "libxslt/security.h"
#include "libxslt/transform.h"
#include "libxslt/xsltInternals.h"
#include "libxslt/xsltutils.h"
#include "report/html/assets.h"
#include "terminal/terminal.h"

namespace kverdict::report::html {
namespace {

template <typename T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

const xmlChar* Xml(const char* text) { return reinterpret_cast<const xmlChar*>(text); }

// The policy admits this text by its hash, so it goes in unchanged.
void AddAsset(xmlNode* root, const char* name, const Asset& asset) {
  xmlNode* node = xmlNewTextChild(root, nullptr, Xml(name), Xml(std::string(asset.text).c_str()));
  Element(node).Set("hash", absl::StrCat("'sha256-", absl::Base64Escape(asset.sha256), "'"));
}

absl::Status Failure() { return absl::InternalError("libxslt could not make the page"); }

Owned<xsltStylesheet> ParseTemplate() {
  xmlDoc* source = xmlReadMemory(kTemplate.text.data(), static_cast<int>(kTemplate.text.size()),
                                 "page.xsl", nullptr, XML_PARSE_NONET);
  // The stylesheet takes the document, unless it fails.
  xsltStylesheet* stylesheet = source == nullptr ? nullptr : xsltParseStylesheetDoc(source);
  if (stylesheet == nullptr) xmlFreeDoc(source);
  return {stylesheet, xsltFreeStylesheet};
}

Owned<xsltSecurityPrefs> ForbidAllAccess() {
  Owned<xsltSecurityPrefs> rules(xsltNewSecurityPrefs(), xsltFreeSecurityPrefs);
  for (const xsltSecurityOption access :
       {XSLT_SECPREF_READ_FILE, XSLT_SECPREF_WRITE_FILE, XSLT_SECPREF_CREATE_DIRECTORY,
        XSLT_SECPREF_READ_NETWORK, XSLT_SECPREF_WRITE_NETWORK}) {
    xsltSetSecurityPrefs(rules.get(), access, xsltSecurityForbid);
  }
  return rules;
}

}  // namespace

Element Element::Add(const char* name, absl::string_view text) const {
  const std::string printable = Printable(text);
  return Element(
      xmlNewTextChild(node_, nullptr, Xml(name), text.empty() ? nullptr : Xml(printable.c_str())));
}

Element Element::Set(const char* name, absl::string_view value) const {
  if (!value.empty()) xmlNewProp(node_, Xml(name), Xml(Printable(value).c_str()));
  return *this;
}

Tree::Tree() : document_(xmlNewDoc(Xml("1.0")), xmlFreeDoc) {
  xmlNode* page = xmlNewDocNode(document_.get(), nullptr, Xml("page"), nullptr);
  xmlDocSetRootElement(document_.get(), page);
  AddAsset(page, "style", kStyle);
  AddAsset(page, "script", kScript);
}

Element Tree::root() const { return Element(xmlDocGetRootElement(document_.get())); }

absl::StatusOr<std::string> Tree::ToPage() const {
  const Owned<xsltStylesheet> stylesheet = ParseTemplate();
  const Owned<xsltSecurityPrefs> rules = ForbidAllAccess();
  if (stylesheet == nullptr || rules == nullptr) return Failure();
  const Owned<xsltTransformContext> context(
      xsltNewTransformContext(stylesheet.get(), document_.get()), xsltFreeTransformContext);
  if (context == nullptr || xsltSetCtxtSecurityPrefs(rules.get(), context.get()) != 0) {
    return Failure();
  }
  const Owned<xmlDoc> page(xsltApplyStylesheetUser(stylesheet.get(), document_.get(), nullptr,
                                                   nullptr, nullptr, context.get()),
                           xmlFreeDoc);
  xmlChar* bytes = nullptr;
  int size = 0;
  if (page == nullptr) return Failure();
  xsltSaveResultToString(&bytes, &size, page.get(), stylesheet.get());
  if (bytes == nullptr) return Failure();
  std::string text(reinterpret_cast<const char*>(bytes), static_cast<size_t>(size));
  xmlFree(bytes);
  return text;
}

}  // namespace kverdict::report::html
