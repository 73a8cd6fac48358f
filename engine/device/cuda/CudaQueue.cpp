#include "device/cuda/CudaQueue.h"

namespace lanework {
namespace {
constexpr size_t stagingBytes = size_t{8} << 20;
}

CudaQueue::CudaQueue(const cuda::Driver& driver)
    : driver_(driver), stream_(nullptr, driver.streamDestroy), staging_(nullptr, driver.memFreeHost) {
  cuda::Stream stream = nullptr;
  driver.check(driver.streamCreate(&stream, cuda::streamNonBlocking), "create a stream");
  stream_.reset(stream);
  void* memory = nullptr;
  driver.check(driver.memHostAlloc(&memory, stagingBuffers * stagingBytes, 0), "allocate page-locked memory");
  staging_.reset(memory);
  for (unsigned buffer = 0; buffer < stagingBuffers; ++buffer) {
    cuda::Event event = nullptr;
    driver.check(driver.eventCreate(&event, cuda::eventDisableTiming), "create an event");
    events_.emplace_back(event, driver.eventDestroy);
  }
}

bool CudaQueue::drain() noexcept {
  if (busy_) busy_ = driver_.streamSynchronize(stream()) != cuda::success;
  return !busy_;
}

std::span<std::byte> CudaQueue::staging(unsigned buffer) {
  return {static_cast<std::byte*>(staging_.get()) + buffer * stagingBytes, stagingBytes};
}

void CudaQueue::upload(std::span<const std::byte> from, DeviceAddress to) {
  setBusy();
  driver_.check(driver_.memcpyHtoDAsync(to, from.data(), from.size(), stream()), "copy to the device");
}

void CudaQueue::download(DeviceAddress from, std::span<std::byte> to) {
  setBusy();
  driver_.check(driver_.memcpyDtoHAsync(to.data(), from, to.size(), stream()), "copy from the device");
}

void CudaQueue::mark(unsigned buffer) {
  driver_.check(driver_.eventRecord(events_[buffer].get(), stream()), "record an event");
}

void CudaQueue::await(unsigned buffer) {
  driver_.check(driver_.eventSynchronize(events_[buffer].get()), "finish a kernel or a copy");
}

void CudaQueue::finish() {
  driver_.check(driver_.streamSynchronize(stream()), "finish a kernel or a copy");
  busy_ = false;
}

} // namespace lanework
