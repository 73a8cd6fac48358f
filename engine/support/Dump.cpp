#include "support/Dump.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <sstream>
#include <stdexcept>

namespace lanework {
namespace {
constexpr std::array<std::string_view, 6> stageNames{"frontend", "ir", "widened", "asm", "ptx", "opencl"};
}

std::string_view nameOf(Stage stage) { return stageNames.at(static_cast<size_t>(stage)); }

Dump::Dump(std::string_view stages, Sink sink) : sink_(std::move(sink)) {
  std::string words(stages);
  std::ranges::transform(words, words.begin(), [](unsigned char c) { return c == ',' ? ' ' : std::tolower(c); });
  std::istringstream stream(words);
  for (std::string word; stream >> word;) {
    if (word != "all" && std::ranges::count(stageNames, word) == 0) {
      std::string message = "unknown stage '" + word + "'; the stages are ";
      for (std::string_view name : stageNames) message.append(name).append(", ");
      throw std::invalid_argument(message + "all");
    }
    for (size_t i = 0; i < stageNames.size(); ++i)
      if (word == "all" || word == stageNames[i]) stages_.insert(static_cast<Stage>(i));
  }
}

} // namespace lanework
