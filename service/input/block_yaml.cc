#include "input/block_yaml.h"

#include "input/block_scanner.h"
#include "input/node_writer.h"

namespace kverdict::cli {
namespace {

// Each method reads its node to the end, and leaves the scanner on the next line with content.
// False declines the whole text. The writer's nesting limit bounds the recursion.
class BlockParser {
 public:
  BlockParser(absl::string_view yaml, ConvertedYaml& converted)
      : scanner_(yaml), writer_(converted) {}

  bool Documents() {
    while (!scanner_.at_end()) {
      if (scanner_.column() == kOutside) {
        if (!scanner_.TakeLast("---")) return false;
        continue;
      }
      if (!Node(kOutside, true) || scanner_.column() != kOutside) return false;
      writer_.EndDocument();
    }
    return true;
  }

 private:
  using Column = BlockScanner::Column;
  using Scalar = BlockScanner::Scalar;
  static constexpr Column kOutside = BlockScanner::kOutside;

  bool Write(const Scalar& scalar) { return writer_.Scalar(scalar.text, scalar.is_plain); }

  // A block collection cannot start on the line of its key.
  bool Node(Column parent, bool may_be_block) {
    const Column column = scanner_.column();
    writer_.SetLine(scanner_.line());
    if (scanner_.At('-')) return may_be_block && Sequence(column);
    if (scanner_.At('?')) {
      return may_be_block && writer_.Open('{') && Entry(column) && EndMapping(column);
    }
    if (scanner_.TakeLast("{}")) return writer_.Open('{') && writer_.Close('}');
    if (scanner_.TakeLast("[]")) return writer_.Open('[') && writer_.Close(']');
    const std::optional<Scalar> scalar = scanner_.TakeScalar(parent);
    if (!scalar.has_value()) return false;
    if (!scalar->is_key) return parent != kOutside && Write(*scalar);
    return may_be_block && writer_.Open('{') && Write(*scalar) && Value(column, false) &&
           EndMapping(column);
  }

  // What starts on a later line than its `-` or `:`.
  bool NodeBelow(Column parent) {
    return scanner_.column() > parent ? Node(parent, true) : writer_.Scalar("", true);
  }

  bool Sequence(Column column) {
    if (!writer_.Open('[')) return false;
    while (scanner_.column() == column && scanner_.Take('-')) {
      if (!(scanner_.EndLine() ? NodeBelow(column) : Node(column, true))) return false;
    }
    return scanner_.column() <= column && writer_.Close(']');
  }

  // The entries after the first.
  bool EndMapping(Column column) {
    while (scanner_.column() == column) {
      if (!Entry(column)) return false;
    }
    return scanner_.column() < column && writer_.Close('}');
  }

  bool Entry(Column column) {
    // kubectl prints a key of over 128 characters after `?`, with the colon on the next line.
    if (scanner_.Take('?')) {
      return !scanner_.EndLine() && Node(column, false) && scanner_.column() == column &&
             scanner_.Take(':') && Value(column, true);
    }
    const std::optional<Scalar> key = scanner_.TakeScalar(column);
    return key.has_value() && key->is_key && Write(*key) && Value(column, false);
  }

  bool Value(Column column, bool may_be_block) {
    if (!scanner_.EndLine()) return Node(column, may_be_block);
    return scanner_.column() == column && scanner_.At('-') ? Sequence(column) : NodeBelow(column);
  }

  BlockScanner scanner_;
  NodeWriter writer_;
};

}  // namespace

std::optional<ConvertedYaml> BlockYamlToJson(absl::string_view yaml) {
  ConvertedYaml converted;
  if (!HasOnlyOrdinaryCharacters(yaml) || !BlockParser(yaml, converted).Documents()) {
    return std::nullopt;
  }
  return converted;
}

}  // namespace kverdict::cli
