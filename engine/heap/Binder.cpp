#include "heap/Binder.h"

#include <algorithm>
#include <limits>

namespace lanework {
namespace {

bool hasNoSubtypes(const Class& type) { return type.isPrimitiveArray() || (type.file.flags & access::isFinal) != 0; }

/// Whether the field's declared type leaves `type` as the only class that it can hold, which saves asking the JVM.
bool admitsOnly(Field field, const Class& type) {
  std::string_view descriptor = field->descriptor;
  return hasNoSubtypes(type) &&
         type.name == (type.isArray() ? descriptor : descriptor.substr(1, descriptor.size() - 2));
}

} // namespace

bool Binder::bind(LiveHeap& heap, const HeapPlan& plan, Object kernel) {
  census_ = nullptr;
  HandleScope handles(heap);
  if (!walk(heap, plan, kernel)) return false;
  finishColumns();
  handles.keep();
  return true;
}

Census Binder::survey(LiveHeap& heap, const HeapPlan& plan, Object kernel) {
  Census census;
  census_ = &census;
  HandleScope handles(heap);
  // If another thread has changed a root the census is partial. The plan then fails to bind, and is made again.
  walk(heap, plan, kernel);
  census_ = nullptr;
  return census;
}

void Binder::releaseTables() {
  if (binding_.columns.empty()) return;
  binding_ = {};
  populations_.clear();
}

bool Binder::walk(LiveHeap& heap, const HeapPlan& plan, Object kernel) {
  heap_ = &heap;
  plan_ = &plan;
  binding_.arrays.clear();
  binding_.arrayArguments.clear();
  binding_.columns.clear();
  roots_.clear();
  columnOfSlot_.clear();
  populationCount_ = 0;

  for (const Root& root : plan.roots)
    if (!bindRoot(root, kernel)) return false;
  for (const FieldCell& cell : plan.statics)
    if (!fillCell(cell.cell, nullptr, {nullptr, cell.field}, 0)) return false;
  return plan.tables.empty() || fillTables();
}

bool Binder::bindRoot(const Root& root, Object kernel) {
  Object holder = root.holder ? roots_.at(*root.holder) : nullptr;
  require(holder != nullptr || !root.holder, "a root's holder is null");
  if (root.field && root.field.type() != Type::Reference) {
    roots_.push_back(nullptr);
    return bindNumber(root.value, heap_->primitive(holder, root.field));
  }

  Object object = kernel;
  if (root.field) object = heap_->reference(holder, root.field);
  if (root.literal) object = heap_->literal(*root.literal);
  roots_.push_back(object);
  if (root.sameAs) return heap_->isSame(object, roots_.at(*root.sameAs));
  if (object == nullptr || root.type == nullptr) return object == nullptr && root.type == nullptr;
  // A plan is only tried on instances of the kernel class that it was made for.
  if (root.field && !admitsOnly(root.field, *root.type) && !heap_->hasClass(object, *root.type)) return false;
  return root.groupExtents.empty() ? bindObject(root, object) : hasExtents(object, *root.type, root.groupExtents);
}

bool Binder::bindObject(const Root& root, Object object) {
  Population& population = populationOf(root.type);
  uint32_t number = population.objects.size();
  if (meet(population, object) != number) return false;
  if (root.row) argument(*root.row) = rowOf(population, number);
  if (!root.type->isArray()) return true;

  int32_t length = heap_->length(object);
  if (root.address) {
    uint32_t index = arrayOf(population, number, length);
    binding_.arrays[index].written = root.written;
    binding_.arrays[index].exposed = root.holder.value_or(kernelRoot) == kernelRoot;
    binding_.arrayArguments.push_back({*root.address, index});
    argument(*root.address) = 0;
  }
  return bindNumber(root.length, length);
}

bool Binder::bindNumber(const Number& number, Bits value) {
  if (number.slot) argument(*number.slot) = value;
  return number.assumed.value_or(value) == value;
}

bool Binder::hasExtents(Object array, const Class& type, std::span<const int32_t> extents) {
  if (heap_->length(array) != extents.front()) return false;
  if (type.isPrimitiveArray()) return true;
  for (int32_t index = 0; index < extents.front(); ++index) {
    HandleScope handles(*heap_);
    Object element = heap_->element(array, index);
    if (element == nullptr) return false;
    if (extents.size() > 1 && !hasExtents(element, *type.component, extents.subspan(1))) return false;
  }
  return true;
}

Binder::Population& Binder::populationOf(const Class* type) {
  for (size_t i = 0; i < populationCount_; ++i)
    if (populations_[i]->type == type) return *populations_[i];
  if (populationCount_ == populations_.size()) populations_.push_back(std::make_unique<Population>());
  Population& population = *populations_[populationCount_++];
  auto table = plan_->tables.find(type);
  population.type = type;
  population.table = table == plan_->tables.end() ? nullptr : &table->second;
  population.objects.clear();
  population.roles.clear();
  population.rows.clear();
  population.starts.clear();
  population.filledRows = 0;
  return population;
}

uint32_t Binder::meet(Population& population, Object object) {
  uint32_t number = population.objects.add(*heap_, object);
  if (number == population.roles.size()) population.roles.emplace_back();
  return number;
}

uint32_t Binder::rowOf(Population& population, uint32_t number) {
  uint32_t& row = population.roles[number].row;
  if (row == none) {
    row = population.rows.size();
    population.rows.push_back(number);
  }
  return row;
}

uint32_t Binder::arrayOf(Population& population, uint32_t number, int32_t length) {
  uint32_t& index = population.roles[number].array;
  if (index == none) {
    index = binding_.arrays.size();
    binding_.arrays.push_back({population.objects[number], size_t{sizeOf(population.type->elementType())} * length});
  }
  return index;
}

bool Binder::fillTables() {
  for (bool grew = true; grew;) {
    grew = false;
    for (size_t i = 0; i < populationCount_; ++i) {
      Population& population = *populations_[i];
      for (; population.table != nullptr && population.filledRows < population.rows.size(); grew = true)
        if (!fillRow(population, population.filledRows++)) return false;
    }
  }
  return true;
}

bool Binder::fillRow(Population& population, uint32_t row) {
  const Table& table = *population.table;
  uint32_t number = population.rows[row];
  Object object = population.objects[number];
  for (const FieldCell& cell : table.fields)
    if (!fillCell(cell.cell, population.type, {object, cell.field}, row)) return false;
  if (!population.type->isArray()) return true;

  int32_t length = heap_->length(object);
  if (table.lengths) columnOf(*table.lengths).set(row, length);
  if (table.addresses) {
    uint32_t index = arrayOf(population, number, length);
    binding_.arrays[index].written |= table.elementsWritten;
    binding_.arrays[index].exposed |= population.roles[number].isElement;
    columnOf(*table.addresses).arrays.push_back(index);
  }
  if (!table.elements) return true;

  if (population.starts.empty()) population.starts.push_back(0);
  int32_t start = population.starts.back();
  if (length > std::numeric_limits<int32_t>::max() - start)
    throw Unsupported("the arrays of class " + binaryName(population.type->name) + " have over 2^31 elements in all");
  population.starts.push_back(start + length);
  if (table.starts) columnOf(*table.starts).set(row, start);
  for (int32_t index = 0; index < length; ++index)
    if (!fillCell(*table.elements, population.type, {object, {}, index}, start + index)) return false;
  return true;
}

bool Binder::fillCell(const Cell& cell, const Class* table, Place place, size_t index) {
  if (place.field && place.field.type() != Type::Reference) {
    if (census_ == nullptr && cell.column)
      columnOf(*cell.column).set(index, heap_->primitive(place.holder, place.field));
    return true;
  }

  HandleScope handles(*heap_);
  Object object =
      place.field ? heap_->reference(place.holder, place.field) : heap_->element(place.holder, place.element);
  const Form* form = nullptr;
  const Class* type = nullptr;
  if (census_ != nullptr) {
    type = surveyed({table, place.field}, object);
  } else {
    form = formOf(cell, table, place.field, object);
    if (form == nullptr) return false;
    if (cell.column) columnOf(*cell.column).set(index, form->tag);
    type = form->type;
  }
  if (object == nullptr) return true;

  Population& population = populationOf(type);
  if (population.table == nullptr) return true;
  uint32_t known = population.objects.size();
  uint32_t number = meet(population, object);
  if (number == known) handles.keep();
  population.roles[number].isElement |= !place.field;
  uint32_t row = rowOf(population, number);
  if (form != nullptr && form->row) columnOf(*form->row).set(index, row);
  return true;
}

const Class* Binder::surveyed(CellKey key, Object object) {
  std::set<const Class*>& seen = (*census_)[key];
  if (object == nullptr) return *seen.insert(nullptr).first;
  for (const Class* type : seen)
    if (type != nullptr && heap_->hasClass(object, *type)) return type;
  return *seen.insert(&heap_->classOf(object)).first;
}

const Form* Binder::formOf(const Cell& cell, const Class* table, Field field, Object object) {
  auto form = std::ranges::find_if(cell.forms, [&](const Form& form) {
    if (object == nullptr) return form.kind == Form::Kind::Null;
    if (form.kind != Form::Kind::Row) return false;
    bool certain = field ? admitsOnly(field, *form.type) : table->component == form.type && hasNoSubtypes(*form.type);
    return certain || heap_->hasClass(object, *form.type);
  });
  return form == cell.forms.end() ? nullptr : &*form;
}

uint64_t& Binder::argument(Slot slot) {
  if (slot >= binding_.arguments.size()) binding_.arguments.resize(slot + 1);
  return binding_.arguments[slot];
}

BoundColumn& Binder::columnOf(const Column& column) {
  if (column.slot >= columnOfSlot_.size()) columnOfSlot_.resize(column.slot + 1, none);
  uint32_t& index = columnOfSlot_[column.slot];
  if (index == none) {
    index = binding_.columns.size();
    binding_.columns.push_back({column});
    argument(column.slot) = 0;
  }
  return binding_.columns[index];
}

void Binder::finishColumns() {
  for (const FieldCell& cell : plan_->statics) finishCell(cell.cell, 1, cell.written);
  for (const auto& [type, table] : plan_->tables) {
    const Population& population = populationOf(type);
    size_t rows = population.rows.size();
    for (const FieldCell& cell : table.fields) finishCell(cell.cell, rows, cell.written);
    for (const auto& column : {table.lengths, table.addresses, table.starts}) finishColumn(column, rows, false);
    if (table.elements) finishCell(*table.elements, rows == 0 ? 0 : population.starts.back(), table.elementsWritten);
  }
}

void Binder::finishCell(const Cell& cell, size_t entries, bool written) {
  finishColumn(cell.column, entries, written);
  for (const Form& form : cell.forms) {
    finishColumn(form.row, entries, written);
    for (const FieldCell& field : form.fields) finishCell(field.cell, entries, written);
  }
}

void Binder::finishColumn(const std::optional<Column>& column, size_t entries, bool written) {
  if (!column) return;
  BoundColumn& bound = columnOf(*column);
  bound.bytes.resize(std::max<size_t>(entries, 1) * sizeOf(column->type));
  bound.written |= written;
  if (written) bound.original = bound.bytes;
}

} // namespace lanework
