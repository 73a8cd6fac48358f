// A device of an OpenCL driver. The driver is loaded into this process only when the device is first given work.
#pragma once

#include "device/MemoryPool.h"
#include "device/QueuePool.h"
#include "device/opencl/Discovery.h"
#include "device/opencl/OpenClQueue.h"

namespace lanework {

/// Must outlive its allocations, queues and kernels.
class OpenClDevice final : public Accelerator {
public:
  /// If there are none, DeviceError says why.
  static std::vector<std::unique_ptr<Device>> find();

  explicit OpenClDevice(opencl::FoundDevice found);
  ~OpenClDevice() override { queues_.clear(); }

  const opencl::Report& report() const { return found_.report; }
  /// A driver for the processor runs kernels, and catches their faults, in this process.
  bool runsOnHost() const { return info().kind != DeviceKind::Gpu; }
  /// These two load the driver.
  cl_context context();
  cl_device_id id();

  /// The buffer that an allocation's address lies in.
  cl_mem bufferAt(DeviceAddress address);
  /// `contents` may be null.
  opencl::Owned<cl_mem> newBuffer(cl_mem_flags flags, size_t bytes, const void* contents);

  bool hasFlatAddresses() const override { return false; }
  Allocation allocate(size_t bytes) override { return memory_.allocate(bytes); }
  std::shared_ptr<Queue> borrowQueue() override;

private:
  void open();
  DeviceAddress addBuffer(size_t bytes);
  void removeBuffer(DeviceAddress address);

  opencl::FoundDevice found_;
  std::mutex opening_;
  std::atomic<bool> isOpen_ = false;
  cl_device_id id_ = nullptr;
  opencl::Owned<cl_context> context_;
  std::mutex mutex_;
  /// By number; null where the number is free.
  std::vector<opencl::Owned<cl_mem>> buffers_;
  QueuePool<OpenClQueue> queues_;
  MemoryPool memory_;
};

} // namespace lanework
