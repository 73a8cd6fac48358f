// Stands in for a running program's heap. No constructor runs: each object is invented, when it is first read, from
// the declared type of the field or array that holds it. So no reference is null and no two are the same object.
#pragma once

#include "heap/HeapPlan.h"
#include "laneworkc/ClassPath.h"

#include <deque>

namespace lanework {

class InventedHeap final : public Heap, public Surveyor {
public:
  /// Each of `implementations` is used wherever one of its supertypes is declared.
  InventedHeap(ClassPath& classes, std::vector<const Class*> implementations)
      : classes_(classes), implementations_(std::move(implementations)) {}

  Object invent(const Class& type, bool isElement = false);

  Bits primitive(Object holder, Field field) override;
  Object reference(Object holder, Field field) override;
  Object element(Object array, int32_t index) override;
  int32_t length(Object array) override { return recordOf(array).length; }
  const Class& classOf(Object object) override { return *recordOf(object).type; }
  bool isSame(Object a, Object b) override { return a == b; }
  Object literal(std::string_view text) override;
  Census survey(const HeapPlan& plan) override;

private:
  struct Record {
    const Class* type;
    int32_t length;
  };

  static const Record& recordOf(Object object) { return *reinterpret_cast<const Record*>(object); }
  /// The exact classes that a reference of that type may have: at least one.
  std::vector<const Class*> classesFor(const Class& declared) const;

  ClassPath& classes_;
  std::vector<const Class*> implementations_;
  std::deque<Record> records_;
  std::map<std::pair<Object, Field>, Object> fields_;
  std::map<std::pair<Object, int32_t>, Object> elements_;
  std::map<std::string, Object> literals_;
};

} // namespace lanework
