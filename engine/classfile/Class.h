// Classes linked to one another, with the JVM's rules for finding members (JVMS 5.4.3 and 5.4.6).
#pragma once

#include "classfile/ClassFile.h"

#include <compare>

namespace lanework {

struct Class;

/// A member and the class that declares it.
struct Declared {
  const Class* owner = nullptr;
  const Member* member = nullptr;

  explicit operator bool() const { return member != nullptr; }
  const Member* operator->() const { return member; }
  Type type() const { return typeOf(member->descriptor); }
  auto operator<=>(const Declared&) const = default;
};
using Field = Declared;
using Method = Declared;

/// One loaded class, interface or array class. There is one object for each, so pointers compare.
struct Class {
  std::string name; ///< "java/lang/String", "[I".
  ClassFile file;   ///< Empty for an array class.
  const Class* super = nullptr;
  std::vector<const Class*> interfaces;
  const Class* component = nullptr; ///< Of an array of references.

  bool isArray() const { return name.starts_with('['); }
  Type elementType() const { return typeOf(std::string_view(name).substr(1)); }
  bool isPrimitiveArray() const { return isArray() && component == nullptr; }

  /// What `instanceof` asks, arrays included.
  bool isSubtypeOf(const Class& other) const;
  /// Whether this class or a superclass has that name.
  bool extends(std::string_view superName) const;
  /// Resolution; empty if there is no such member.
  Field findField(std::string_view fieldName, std::string_view descriptor) const;
  Method findMethod(std::string_view methodName, std::string_view descriptor) const;
  /// The method that a virtual or interface call of `resolved` runs on an instance of exactly this class.
  Method select(Method resolved) const;
  /// Every instance field, superclasses first.
  std::vector<Field> instanceFields() const;
};

class ClassResolver {
public:
  virtual ~ClassResolver() = default;
  /// The class that `name` means in the code of `from`. Throws Unsupported if it cannot be loaded or read.
  virtual const Class& resolve(const Class& from, std::string_view name) = 0;
};

} // namespace lanework
