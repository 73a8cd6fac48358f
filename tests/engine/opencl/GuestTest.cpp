#include "device/opencl/Discovery.h"
#include "device/opencl/Shelter.h"

#include <gtest/gtest.h>

#include <csignal>
#include <sys/wait.h>
#include <thread>

namespace lanework::opencl {
namespace {

using namespace std::chrono_literals;

Discovery discoverBeside(const char* misbehaviour, std::vector<std::string> libraries,
                         std::chrono::milliseconds patience) {
  setenv("MISBEHAVIOUR", misbehaviour, 1);
  libraries.insert(libraries.begin(), MISBEHAVING_DRIVER);
  return discover(libraries, patience);
}

TEST(Discovery, ADriverThatEndsItsProcessHidesNoOther) {
  for (auto [misbehaviour, problem] :
       {std::pair("crash", ": it crashed with signal 11"), {"exit", ": it ended the process"}}) {
    Discovery found = discoverBeside(misbehaviour, installedLibraries(), 60s);
    EXPECT_EQ(found.problems.at(0), std::string(MISBEHAVING_DRIVER) + problem);
    EXPECT_FALSE(found.devices.empty());
  }
}

TEST(Discovery, ADriverThatHangsIsEnded) {
  EXPECT_EQ(discoverBeside("hang", {}, 100ms).problems,
            std::vector<std::string>{MISBEHAVING_DRIVER ": it did not answer in time"});
  EXPECT_EQ(waitpid(-1, nullptr, WNOHANG), -1) << "a child is left";
}

TEST(Shelter, OnlyItAndItsThreadsCannotChangeHandlers) {
  auto ignore = [] { EXPECT_NE(std::signal(SIGFPE, SIG_IGN), SIG_ERR); };
  auto handler = [] {
    struct sigaction present{};
    sigaction(SIGFPE, nullptr, &present);
    return present.sa_handler;
  };
  Shelter shelter(true);
  shelter.run(ignore);
  shelter.run([&] { std::thread(ignore).join(); });
  EXPECT_EQ(handler(), SIG_DFL);
  ignore();
  shelter.run([&] { EXPECT_EQ(handler(), SIG_IGN); });
  std::signal(SIGFPE, SIG_DFL);
}

} // namespace
} // namespace lanework::opencl
