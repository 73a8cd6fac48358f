// A device with memory of its own, reduced to what the copy plan needs, so that the plan serves every such back end.
// Each operation throws DeviceError if the driver refuses it.
#pragma once

#include "device/Device.h"

namespace lanework {

using DeviceAddress = uint64_t;

struct OutOfDeviceMemory : DeviceError {
  using DeviceError::DeviceError;
};

/// Commands that the device carries out in order, and the host buffers that it can copy at the speed of the bus.
class Queue {
public:
  static constexpr unsigned stagingBuffers = 2;

  virtual ~Queue() = default;

  virtual std::span<std::byte> staging(unsigned buffer) = 0;
  /// These start a copy from or to part of a staging buffer. The device's part lies within one allocation.
  virtual void upload(std::span<const std::byte> from, DeviceAddress to) = 0;
  virtual void download(DeviceAddress from, std::span<std::byte> to) = 0;

  /// `await` waits for the commands that came before the buffer's latest `mark`.
  virtual void mark(unsigned buffer) = 0;
  virtual void await(unsigned buffer) = 0;
  /// Waits for every command.
  virtual void finish() = 0;
};

struct KernelArguments {
  /// The address of a FailureRecord. Once that is filled, later passes do nothing.
  DeviceAddress failure = 0;
  std::span<uint64_t> slots;
  /// One of the addresses that columns hold, if they hold any.
  std::optional<DeviceAddress> anyRow;
};

/// A kernel in the form that one accelerator runs.
class LoadedKernel {
public:
  virtual ~LoadedKernel() = default;

  virtual KernelLimits limits() const = 0;
  /// Tries to make code for groups of that one size, which may be beyond `limits`.
  virtual bool stretchTo(const Extent& /*local*/) { return false; }
  /// Queues one pass.
  virtual void start(Queue& queue, const Grid& grid, const KernelArguments& arguments) = 0;
};

/// Memory that is given back when the last copy of this goes. It is aligned to 256 bytes.
using Allocation = std::shared_ptr<const DeviceAddress>;

class Accelerator : public Device {
public:
  using Device::Device;

  /// Whether a kernel can follow any address that it reads. If not, the addresses in a call's columns must all lie in
  /// one allocation.
  virtual bool hasFlatAddresses() const = 0;
  virtual Allocation allocate(size_t bytes) = 0;
  /// An idle queue for the calling thread alone. Letting it go waits for its commands.
  virtual std::shared_ptr<Queue> borrowQueue() = 0;
};

} // namespace lanework
