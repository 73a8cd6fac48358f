// A CUDA driver over host memory. It carries out a command only when the host waits for it, so a staging buffer that is
// reused or read too early gives wrong data. It serves one thread, and one stream at a time.
#pragma once

#include "device/cuda/Driver.h"

#include <gtest/gtest.h>

#include <cstring>
#include <deque>

namespace lanework {

struct StandInCard {
  /// Runs for each launch, with the kernel's arguments and its failure record.
  std::function<void(const std::vector<uint64_t>&, FailureRecord&)> kernel;
  size_t argumentCount = 0;
  size_t freeBytes = size_t{1} << 30;
  bool lost = false;
  int contextDepth = 0;
  unsigned uploads = 0, downloads = 0, launches = 0, waits = 0;

  std::map<DeviceAddress, std::vector<std::byte>> allocations;
  std::deque<std::function<void()>> commands;
  size_t commandsDone = 0;

  cuda::Result queue(unsigned& counter, std::function<void()> command) {
    EXPECT_GT(contextDepth, 0);
    ++counter;
    commands.push_back(std::move(command));
    return cuda::success;
  }

  cuda::Result runUpTo(size_t end) {
    ++waits;
    for (; commandsDone < end && !commands.empty(); ++commandsDone, commands.pop_front())
      if (!lost) commands.front()();
    return lost ? 700 : cuda::success;
  }

  void* memoryAt(DeviceAddress address, size_t bytes) {
    auto& [start, memory] = *std::prev(allocations.upper_bound(address));
    EXPECT_LE(address + bytes, start + memory.size());
    return reinterpret_cast<void*>(address);
  }
};

inline StandInCard card;

inline cuda::Driver standInDriver() {
  auto succeed = [](auto...) { return cuda::success; };
  cuda::Driver driver{};
  driver.getErrorString = succeed;
  driver.deviceGetName = succeed;
  driver.deviceGetAttribute = [](int* value, auto...) { return *value = 1024, 0; };
  driver.deviceTotalMem = [](size_t* bytes, int) { return *bytes = card.freeBytes, 0; };
  driver.devicePrimaryCtxRetain = [](cuda::Context* context, int) { return *context = cuda::Context(&card), 0; };
  driver.ctxPushCurrent = [](cuda::Context) { return ++card.contextDepth, 0; };
  driver.ctxPopCurrent = [](cuda::Context*) { return --card.contextDepth, 0; };
  driver.memAlloc = [](DeviceAddress* address, size_t bytes) {
    if (bytes > card.freeBytes) return cuda::outOfMemory;
    card.freeBytes -= bytes;
    std::vector<std::byte> memory(bytes, std::byte{0xAB});
    *address = reinterpret_cast<uintptr_t>(memory.data());
    card.allocations[*address] = std::move(memory);
    return cuda::success;
  };
  driver.memFree = [](DeviceAddress address) {
    card.freeBytes += card.allocations.extract(address).mapped().size();
    return cuda::success;
  };
  driver.memHostAlloc = [](void** memory, size_t bytes, unsigned) { return *memory = operator new(bytes), 0; };
  driver.memFreeHost = [](void* memory) { return operator delete(memory), 0; };
  driver.memcpyHtoDAsync = [](DeviceAddress to, const void* from, size_t bytes, cuda::Stream) {
    return card.queue(card.uploads, [=] { std::memcpy(card.memoryAt(to, bytes), from, bytes); });
  };
  driver.memcpyDtoHAsync = [](void* to, DeviceAddress from, size_t bytes, cuda::Stream) {
    return card.queue(card.downloads, [=] { std::memcpy(to, card.memoryAt(from, bytes), bytes); });
  };
  driver.streamCreate = succeed;
  driver.streamSynchronize = [](cuda::Stream) { return card.runUpTo(SIZE_MAX); };
  driver.streamDestroy = succeed;
  driver.eventCreate = [](cuda::Event* event, unsigned) { return *event = cuda::Event(new size_t()), 0; };
  driver.eventRecord = [](cuda::Event event, cuda::Stream) {
    *reinterpret_cast<size_t*>(event) = card.commandsDone + card.commands.size();
    return cuda::success;
  };
  driver.eventSynchronize = [](cuda::Event event) { return card.runUpTo(*reinterpret_cast<size_t*>(event)); };
  driver.eventDestroy = [](cuda::Event event) { return delete reinterpret_cast<size_t*>(event), 0; };
  driver.moduleLoadData = succeed;
  driver.moduleUnload = succeed;
  driver.moduleGetFunction = succeed;
  driver.funcGetAttribute = [](int* value, auto...) { return *value = 1024, 0; };
  driver.launchKernel = [](cuda::Function, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,
                           cuda::Stream, void** parameters, void**) {
    constexpr size_t firstArgument = 8;
    std::vector<uint64_t> arguments(card.argumentCount);
    for (size_t i = 0; i < arguments.size(); ++i) arguments[i] = *static_cast<uint64_t*>(parameters[firstArgument + i]);
    FailureRecord* record = *static_cast<FailureRecord**>(parameters[0]);
    return card.queue(card.launches, [=] {
      if (record->site == 0) card.kernel(arguments, *record);
    });
  };
  return driver;
}

} // namespace lanework
