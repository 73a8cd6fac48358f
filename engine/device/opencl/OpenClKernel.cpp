#include "device/opencl/OpenClKernel.h"

#include "device/Ranges.h"

#include <algorithm>

namespace lanework {
namespace {

using namespace opencl;

/// A driver for the processor keeps a whole group's private memory on one thread's stack, and does not check that it
/// fits. The smallest stack that the C library gives a thread by default is 2 MiB.
constexpr uint64_t groupStackBytes = uint64_t{3} << 19;
/// OpenCL has no query for this. It is what GPUs take.
constexpr Extent maxGroups{INT32_MAX, 65535, 65535};

Owned<cl_program> buildChecked(OpenClDevice& device, const Printed& source, const Dump& dump) {
  const DeviceInfo& info = device.info();
  if (source.groupMemoryBytes > info.groupMemoryBytes)
    throw Unsupported("its @Local arrays and barriers take " + std::to_string(source.groupMemoryBytes) +
                      " bytes, and " + info.name + " has " + std::to_string(info.groupMemoryBytes) +
                      " for a group. Make them smaller.");
  if (device.runsOnHost() && source.privateMemoryBytes > groupStackBytes)
    throw Unsupported("a work-item's own arrays take " + std::to_string(source.privateMemoryBytes) + " bytes, and " +
                      info.name + " has room for " + std::to_string(groupStackBytes) + ". Make them smaller.");
  try {
    return build(device, source.text,
                 device.report().abilities.exactFloatDivision ? "-cl-fp32-correctly-rounded-divide-sqrt" : "");
  } catch (const BuildFailure& failure) {
    dump.show(Stage::OpenCl, failure.log.what());
    throw Unsupported(std::string(failure.what()) + ". -Dlanework.dump=opencl shows the driver's log.");
  }
}

} // namespace

OpenClKernel::OpenClKernel(OpenClDevice& device, const Printed& source, const KernelSignature& signature,
                           const Dump& dump)
    : device_(device), kinds_(signature.arguments), observesGroups_(signature.observesGroups),
      usesSlots_(source.usesSlots), kernel_(device, buildChecked(device, source, dump).get(), entryName),
      limits_(kernel_.limits()) {
  if (!source.tables.empty()) tables_ = device.newBuffer(CL_MEM_READ_ONLY, source.tables.size(), source.tables.data());
  limits_.groupMemoryBytes = signature.groupMemoryBytes;
  if (device.runsOnHost() && source.privateMemoryBytes != 0) {
    limits_.maxGroupSize = std::min<uint64_t>(limits_.maxGroupSize, groupStackBytes / source.privateMemoryBytes);
    limits_.privateMemoryBytes = source.privateMemoryBytes;
  }
}

Owned<cl_mem> OpenClKernel::makeSlots(std::span<const uint64_t> values) {
  std::vector<uint64_t> slots(values.begin(), values.end());
  for (size_t slot = 0; slot < slots.size(); ++slot)
    if (kinds_[slot] == ArgumentKind::Address) slots[slot] &= offsetMask;
  return device_.newBuffer(CL_MEM_READ_ONLY, values.size_bytes(), slots.data());
}

void OpenClKernel::setArguments(const KernelArguments& arguments, cl_mem slots) {
  cl_mem failure = device_.bufferAt(arguments.failure);
  uint64_t failureOffset = arguments.failure & offsetMask;
  kernel_.set(Failure, failure);
  kernel_.set(FailureOffset, sizeof failureOffset, &failureOffset);
  kernel_.set(Tables, tables_ ? tables_.get() : failure);
  kernel_.set(Rows, arguments.anyRow ? device_.bufferAt(*arguments.anyRow) : failure);
  kernel_.set(Slots, usesSlots_ ? slots : failure);
  unsigned parameter = FirstBuffer;
  for (size_t slot = 0; slot < kinds_.size(); ++slot)
    if (kinds_[slot] == ArgumentKind::Address) kernel_.set(parameter++, device_.bufferAt(arguments.slots[slot]));
  for (size_t slot = 0; slot < kinds_.size() && !usesSlots_; ++slot) {
    ArgumentKind kind = kinds_[slot];
    uint64_t value = kind == ArgumentKind::Address ? arguments.slots[slot] & offsetMask : arguments.slots[slot];
    kernel_.set(parameter++, kind == ArgumentKind::Int || kind == ArgumentKind::Float ? sizeof(int32_t) : sizeof value,
                &value);
  }
}

void OpenClKernel::start(Queue& queue, const Grid& grid, const KernelArguments& arguments) {
  Extent block = observesGroups_ ? grid.local : chooseBlock(grid.global, device_.info(), limits_.maxGroupSize);
  // The driver keeps a released buffer until the commands that use it have ended.
  Owned<cl_mem> slots = usesSlots_ ? makeSlots(arguments.slots) : nullptr;
  std::unique_lock lock = kernel_.lock();
  setArguments(arguments, slots.get());
  kernel_.set(Pass, sizeof grid.pass, &grid.pass);
  for (unsigned d = 0; d < 3; ++d) kernel_.set(GlobalSize + d, sizeof(int32_t), &grid.global[d]);
  coverWithBlocks(grid.global, block, maxGroups, [&](const Extent& first, const Extent& count) {
    for (unsigned d = 0; d < 3; ++d) kernel_.set(FirstGroup + d, sizeof(int32_t), &first[d]);
    static_cast<OpenClQueue&>(queue).launch(kernel_.handle(), 3, count, block);
  });
}

} // namespace lanework
