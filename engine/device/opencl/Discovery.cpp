#include "device/opencl/Discovery.h"

#include <algorithm>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <filesystem>
#include <fstream>
#include <list>
#include <poll.h>
#include <set>
#include <spawn.h>
#include <sstream>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

asm(".pushsection .rodata.probe, \"a\"\n"
    "probeStart: .incbin \"" PROBE_PROGRAM "\"\n"
    "probeEnd:\n"
    ".popsection");
extern "C" [[gnu::visibility("hidden")]] const char probeStart[], probeEnd[];

namespace lanework::opencl {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(int error) {
  throw DeviceError("cannot start a process to list OpenCL devices: " + std::generic_category().message(error));
}

class Descriptor {
public:
  explicit Descriptor(int number) : number_(number) {
    if (number < 0) fail(errno);
  }
  Descriptor(const Descriptor&) = delete;
  ~Descriptor() { close(number_); }

  int number() const { return number_; }

private:
  int number_;
};

class Probe {
public:
  Probe(const Descriptor& program, std::string library);
  ~Probe();

  void collect(Discovery& discovery, Clock::time_point deadline);

private:
  /// False if the deadline came first.
  bool readAll(std::string& bytes, Clock::time_point deadline);
  int reap();

  std::string library_;
  std::optional<Descriptor> reports_;
  pid_t process_ = 0;
};

Probe::Probe(const Descriptor& program, std::string library) : library_(std::move(library)) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) fail(errno);
  reports_.emplace(ends[0]);
  Descriptor writingEnd(ends[1]);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, writingEnd.number(), reportDescriptor);
  for (int standard = 0; standard < reportDescriptor; ++standard)
    posix_spawn_file_actions_addopen(&actions, standard, "/dev/null", O_RDWR, 0);
  std::string path = "/proc/self/fd/" + std::to_string(program.number()), name = "lanework-opencl-probe";
  std::array<char*, 3> arguments{name.data(), library_.data(), nullptr};
  int error = posix_spawn(&process_, path.c_str(), &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) fail(error);
}

Probe::~Probe() {
  if (process_ == 0) return;
  kill(process_, SIGKILL);
  reap();
}

int Probe::reap() {
  int status = 0;
  while (waitpid(process_, &status, 0) < 0 && errno == EINTR) {
  }
  process_ = 0;
  return status;
}

bool Probe::readAll(std::string& bytes, Clock::time_point deadline) {
  while (true) {
    pollfd input{.fd = reports_->number(), .events = POLLIN};
    int64_t left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now()).count();
    int ready = poll(&input, 1, std::max<int64_t>(left, 0));
    if (ready == 0) return false;
    std::array<char, sizeof(Report)> chunk{};
    ssize_t count = ready < 0 ? -1 : read(input.fd, chunk.data(), chunk.size());
    if (count > 0)
      bytes.append(chunk.data(), count);
    else if (count == 0 || errno != EINTR)
      return count == 0;
  }
}

void Probe::collect(Discovery& discovery, Clock::time_point deadline) {
  auto complain = [&](const std::string& problem) { discovery.problems.push_back(library_ + ": " + problem); };
  std::string bytes;
  if (!readAll(bytes, deadline)) return complain("it did not answer in time");
  if (int status = reap(); status != 0)
    return complain(WIFSIGNALED(status) ? "it crashed with signal " + std::to_string(WTERMSIG(status))
                                        : "it ended the process");
  if (bytes.empty()) complain("it has no device");
  for (size_t offset = 0; offset + sizeof(Report) <= bytes.size(); offset += sizeof(Report)) {
    Report report;
    std::memcpy(&report, &bytes[offset], sizeof report);
    if (report.problem.front() == '\0')
      discovery.devices.push_back({library_, report});
    else
      complain(report.problem.data());
  }
}

std::string variable(const char* name, const std::string& otherwise) {
  const char* value = std::getenv(name);
  return value == nullptr || *value == '\0' ? otherwise : value;
}

std::string libraryIn(const fs::path& file) {
  std::ifstream stream(file);
  std::string line;
  std::getline(stream >> std::ws, line);
  return line.erase(line.find_last_not_of(" \t\r") + 1);
}

} // namespace

std::vector<std::string> installedLibraries() {
  std::vector<std::string> libraries;
  auto add = [&](const std::string& library) {
    if (!library.empty() && std::ranges::count(libraries, library) == 0) libraries.push_back(library);
  };
  std::istringstream named(variable("OCL_ICD_FILENAMES", ""));
  for (std::string library; std::getline(named, library, ':');) add(library);

  fs::path usualFolder = variable("OPENCL_VENDOR_PATH", "/etc/OpenCL/vendors");
  fs::path vendors = variable("OCL_ICD_VENDORS", usualFolder);
  std::error_code ignored;
  if (vendors.extension() == ".icd") {
    add(libraryIn(fs::exists(vendors, ignored) ? vendors : usualFolder / vendors));
  } else if (vendors != usualFolder && !fs::is_directory(vendors, ignored)) {
    add(vendors);
  } else {
    std::set<fs::path> files(fs::directory_iterator(vendors, ignored), {});
    for (const fs::path& file : files)
      if (file.extension() == ".icd") add(libraryIn(file));
  }
  return libraries;
}

Discovery discover(const std::vector<std::string>& libraries, std::chrono::milliseconds patience) {
  if (libraries.empty()) return {};
  Descriptor memory(memfd_create("lanework-opencl-probe", MFD_CLOEXEC));
  ssize_t size = probeEnd - probeStart;
  if (write(memory.number(), probeStart, size) != size) fail(errno);
  // Above those that the child overwrites before it starts the program.
  Descriptor program(fcntl(memory.number(), F_DUPFD_CLOEXEC, reportDescriptor + 1));

  std::list<Probe> probes;
  for (const std::string& library : libraries) probes.emplace_back(program, library);
  Clock::time_point deadline = Clock::now() + patience;
  Discovery discovery;
  for (Probe& probe : probes) probe.collect(discovery, deadline);
  return discovery;
}

} // namespace lanework::opencl
