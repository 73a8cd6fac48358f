// Strings that are not built. A concatenation stays a template with a few run-time numbers, which is enough to make
// an exception's message on the host. If the kernel looks into such a string, the next round builds strings in earnest,
// with the JDK's code, except on the way to a throw.
#pragma once

#include "frontend/Round.h"

namespace lanework::frontend {

class TextBuilder {
public:
  explicit TextBuilder(Round& round) : round_(round) {}

  TextBuilder& add(std::string_view words);
  /// `type` tells a char or a boolean from an int. What cannot be shown becomes an ellipsis.
  TextBuilder& add(const Value& value, Type type);
  Value finish(std::string_view className = "java/lang/String");

private:
  Round& round_;
  FailureText text_;
  std::vector<Value> details_;
};

/// Whether a string made at this point has its characters.
bool buildsStrings(Round& round);

Value stringLiteral(Round& round, std::string_view text);
/// `value` with the host's own String in place of each literal, for code that looks inside it or compares it.
Value withRealLiterals(Round& round, const Value& value);

/// For StringConcatFactory's call sites.
Value concatenate(Round& round, const Bootstrap& bootstrap, const Signature& signature,
                  llvm::ArrayRef<Value> arguments);
/// For the methods of StringBuilder and String that only make text. Empty for any other.
std::optional<Value> callTextMethod(Round& round, Method method, llvm::ArrayRef<Value> arguments);

} // namespace lanework::frontend
