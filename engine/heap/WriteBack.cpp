// The Binder's way back, from columns to the heap. Only changed cells are stored, so a field that another thread set
// during the call keeps its value. Racing work-items may leave one's tag beside another's row, so neither is trusted.
#include "heap/Binder.h"

#include <algorithm>

namespace lanework {

void Binder::writeBack() {
  writeFields(plan_->statics, nullptr, 0);
  for (const auto& [type, table] : plan_->tables) {
    const Population& population = populationOf(type);
    for (size_t row = 0; row < population.rows.size(); ++row) {
      Object object = population.objects[population.rows[row]];
      writeFields(table.fields, object, row);
      if (!table.elements || !table.elementsWritten) continue;
      int32_t start = population.starts[row];
      for (int32_t index = start; index < population.starts[row + 1]; ++index)
        writeCell(*table.elements, {object, {}, index - start}, index, true);
    }
  }
}

void Binder::writeFields(std::span<const FieldCell> fields, Object holder, size_t index) {
  for (const FieldCell& cell : fields)
    if (cell.written) writeCell(cell.cell, {holder, cell.field}, index, true);
}

void Binder::writeCell(const Cell& cell, Place place, size_t index, bool onlyIfChanged) {
  auto changed = [&](const std::optional<Column>& column) { return column && columnOf(*column).changed(index); };
  if (place.field && place.field.type() != Type::Reference) {
    if (cell.column && (!onlyIfChanged || changed(cell.column)))
      heap_->setPrimitive(place.holder, place.field, columnOf(*cell.column).at(index));
    return;
  }

  auto form = cell.forms.begin();
  if (cell.column) form = std::ranges::find(cell.forms, int32_t(columnOf(*cell.column).at(index)), &Form::tag);
  if (form == cell.forms.end() || (onlyIfChanged && !changed(cell.column) && !changed(form->row))) return;
  HandleScope handles(*heap_);
  std::optional<Object> value = objectIn(*form, index);
  if (!value) return;
  if (place.field)
    heap_->setReference(place.holder, place.field, *value);
  else
    heap_->setElement(place.holder, place.element, *value);
}

/// Empty if the cell is torn.
std::optional<Object> Binder::objectIn(const Form& form, size_t index) {
  switch (form.kind) {
  case Form::Kind::Null: return nullptr;
  case Form::Kind::Root: return roots_.at(form.root);
  case Form::Kind::Row: {
    const Population& population = populationOf(form.type);
    Bits row = form.row ? columnOf(*form.row).at(index) : 0;
    if (row >= population.rows.size()) return std::nullopt;
    return population.objects[population.rows[row]];
  }
  case Form::Kind::Fresh: {
    Object object = heap_->allocate(*form.type);
    for (const FieldCell& cell : form.fields) writeCell(cell.cell, {object, cell.field}, index, false);
    return object;
  }
  }
  return std::nullopt;
}

} // namespace lanework
