// Runs a call on an accelerator: places its data, uploads what the device lacks, queues the passes, and downloads what
// the kernel may have written. Written pieces lie together, so a small call is one upload, one launch and one download.
#pragma once

#include "device/Residents.h"

namespace lanework {

/// `residents` is null outside explicit mode. The record's site is 0 if no work-item failed.
FailureRecord offload(const Call& call, Accelerator& device, LoadedKernel& kernel, Residents* residents,
                      ThreadPool& pool);

} // namespace lanework
