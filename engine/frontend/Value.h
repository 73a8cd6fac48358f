// A Java value while it is translated. A primitive is one LLVM value. A reference is never an address: it is a choice
// among *options*, each with an Origin (frontend/Knowledge.h) that says what sort of thing it is, and with the *parts*
// that tell which one. At run time an integer *tag* says which option holds.
#pragma once

#include "classfile/Type.h"

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/IR/Value.h>

namespace lanework::frontend {

using Tag = int32_t;
/// Zeroed memory holds null.
constexpr Tag nullTag = 0;
/// The result of something that could not be compiled, so that the search for more obstacles can go on.
constexpr Tag unknownTag = 1;

struct Option;

struct Value {
  /// Int, Long, Float, Double or Reference; Void for no value.
  Type type = Type::Void;
  /// The primitive, or the tag.
  llvm::Value* bits = nullptr;
  /// In the order of their tags.
  std::vector<Option> options;

  const Option* find(Tag tag) const;
  bool operator==(const Value&) const;
};

struct Option {
  Tag tag;
  std::vector<Value> parts;

  /// The row or instance number of an option that has one.
  llvm::Value* index() const { return parts.front().bits; }
  bool operator==(const Option&) const = default;
};

inline bool isNull(const Option& option) { return option.tag == nullTag; }

/// A Value without bits: the options that a variable or a cell must be able to hold.
using Shape = Value;

/// Adds the options of `value`, at every depth. Returns whether any was new.
bool widen(Shape& shape, const Value& value);

/// Visits the options of `value` and of their parts.
void forEachOption(const Value& value, llvm::function_ref<void(const Option&)> visit);

/// The type that the JVM computes with.
constexpr Type stackType(Type type) { return type >= Type::Boolean && type <= Type::Short ? Type::Int : type; }
constexpr bool takesTwoSlots(Type type) { return type == Type::Long || type == Type::Double; }

Value primitive(llvm::Value* bits);

} // namespace lanework::frontend
