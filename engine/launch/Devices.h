// The process's devices and its one thread pool. They are never freed, since a daemon thread may use them during exit.
#pragma once

#include "device/Device.h"
#include "device/ThreadPool.h"

namespace lanework {

/// Looks for a back end's devices, and no other's, at the first call. If there are none, DeviceError says why.
/// `processors` is the number that the JVM is allowed.
std::span<const std::unique_ptr<Device>> devicesOf(Backend backend, unsigned processors);

/// Exists once any device does.
ThreadPool& sharedPool();

} // namespace lanework
