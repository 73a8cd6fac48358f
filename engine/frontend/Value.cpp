#include "frontend/Value.h"

#include "support/Error.h"

#include <llvm/IR/Type.h>

#include <algorithm>

namespace lanework::frontend {

const Option* Value::find(Tag tag) const {
  auto found = std::ranges::find(options, tag, &Option::tag);
  return found == options.end() ? nullptr : &*found;
}

bool Value::operator==(const Value&) const = default;

bool widen(Shape& shape, const Value& value) {
  if (shape.type == Type::Void) shape.type = value.type;
  require(shape.type == value.type, "values of two types meet");
  bool grew = false;
  for (const Option& option : value.options) {
    auto known = std::ranges::lower_bound(shape.options, option.tag, {}, &Option::tag);
    if (known == shape.options.end() || known->tag != option.tag) {
      known = shape.options.insert(known, {option.tag, std::vector<Shape>(option.parts.size())});
      grew = true;
    }
    for (size_t i = 0; i < option.parts.size(); ++i) grew |= widen(known->parts.at(i), option.parts[i]);
  }
  return grew;
}

void forEachOption(const Value& value, llvm::function_ref<void(const Option&)> visit) {
  for (const Option& option : value.options) {
    visit(option);
    for (const Value& part : option.parts) forEachOption(part, visit);
  }
}

Value primitive(llvm::Value* bits) {
  const llvm::Type* type = bits->getType();
  if (type->isFloatingPointTy()) return {type->isFloatTy() ? Type::Float : Type::Double, bits};
  return {type->isIntegerTy(64) ? Type::Long : Type::Int, bits};
}

} // namespace lanework::frontend
