#include "laneworkc/InventedHeap.h"

#include <bit>

namespace lanework {
namespace {

/// Small enough for a @Local array of up to three dimensions to fit a GPU.
constexpr int32_t flatLength = 256, nestedLength = 16;
/// The compiler may build a number in, so this is one that folds no arithmetic away.
constexpr int inventedNumber = 7;

} // namespace

Object InventedHeap::invent(const Class& type, bool isElement) {
  records_.push_back({&type, isElement || type.component ? nestedLength : flatLength});
  return reinterpret_cast<Object>(&records_.back());
}

std::vector<const Class*> InventedHeap::classesFor(const Class& declared) const {
  std::vector<const Class*> found = implementations_;
  std::erase_if(found, [&](const Class* type) { return !type->isSubtypeOf(declared); });
  if ((declared.file.flags & access::isAbstract) == 0) found.push_back(&declared);
  if (found.empty())
    throw Unsupported("the kernel reads an object of the abstract type " + binaryName(declared.name) +
                      "; name its class with --with");
  return found;
}

Bits InventedHeap::primitive(Object, Field field) {
  switch (field.type()) {
  case Type::Boolean: return 1; // As javac's $assertionsDisabled usually is.
  case Type::Float: return std::bit_cast<uint32_t>(float{inventedNumber});
  case Type::Double: return std::bit_cast<uint64_t>(double{inventedNumber});
  default: return inventedNumber;
  }
}

Object InventedHeap::reference(Object holder, Field field) {
  Object& value = fields_[{holder, field}];
  if (!value) value = invent(*classesFor(classes_.loadDescriptor(field->descriptor)).front());
  return value;
}

Object InventedHeap::element(Object array, int32_t index) {
  Object& value = elements_[{array, index}];
  if (!value) value = invent(*classesFor(*classOf(array).component).front(), true);
  return value;
}

Object InventedHeap::literal(std::string_view text) {
  Object& value = literals_[std::string(text)];
  if (!value) value = invent(classes_.load("java/lang/String"));
  return value;
}

Census InventedHeap::survey(const HeapPlan& plan) {
  Census census;
  auto note = [&](CellKey key, const Class& declared) {
    for (const Class* type : classesFor(declared)) census[key].insert(type);
  };
  auto noteFields = [&](const Class* table, const std::vector<FieldCell>& cells) {
    for (const FieldCell& cell : cells)
      if (cell.field.type() == Type::Reference)
        note({table, cell.field}, classes_.loadDescriptor(cell.field->descriptor));
  };
  noteFields(nullptr, plan.statics);
  for (const auto& [type, table] : plan.tables) {
    noteFields(type, table.fields);
    if (table.elements) note({type, {}}, *type->component);
  }
  return census;
}

} // namespace lanework
