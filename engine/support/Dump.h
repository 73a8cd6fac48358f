// Shows the compiler's stages, for -Dlanework.dump and laneworkc.
#pragma once

#include <functional>
#include <set>
#include <string>
#include <string_view>

namespace lanework {

enum class Stage { Frontend, Ir, Widened, Assembly, Ptx, OpenCl };

class Dump {
public:
  using Sink = std::function<void(Stage, std::string_view text)>;

  /// Shows nothing.
  Dump() = default;
  /// `stages` holds names, or "all", between commas. Throws std::invalid_argument, listing the names, for any other.
  Dump(std::string_view stages, Sink sink);

  bool wants(Stage stage) const { return stages_.contains(stage); }
  void show(Stage stage, std::string_view text) const {
    if (wants(stage)) sink_(stage, text);
  }

private:
  std::set<Stage> stages_;
  Sink sink_;
};

std::string_view nameOf(Stage stage);

} // namespace lanework
