// A driver that, as it is loaded, does what the variable MISBEHAVIOUR says.
#include <csignal>
#include <cstdlib>
#include <string_view>
#include <unistd.h>

[[gnu::constructor]] static void misbehave() {
  std::string_view how = std::getenv("MISBEHAVIOUR");
  if (how == "crash") std::raise(SIGSEGV);
  if (how == "exit") std::exit(1);
  if (how == "hang") pause();
}
