#include "frontend/Knowledge.h"

namespace lanework::frontend {

std::vector<SourcePosition> Knowledge::stackAt(PlaceId place) const {
  std::vector<SourcePosition> stack;
  for (; place != nowhere; place = places[place].caller) {
    const auto& [caller, method, offset, via] = places[place];
    stack.push_back({binaryName(method.owner->name), method->name, method.owner->file.sourceFile,
                     method->code && offset != methodEntry ? method->code->lineAt(offset) : 0});
  }
  return stack;
}

bool Knowledge::isWithin(PlaceId place, PlaceId entry) const {
  for (; place != nowhere; place = places[place].caller) {
    Place start = places[place];
    start.offset = methodEntry;
    if (start == places[entry]) return true;
  }
  return false;
}

} // namespace lanework::frontend
