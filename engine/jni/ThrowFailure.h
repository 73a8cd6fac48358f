// Turns a work-item's failure into the exception that the JVM would have thrown.
#pragma once

#include "jni/Java.h"
#include "launch/Launcher.h"

namespace lanework {

/// Leaves a WorkItemFailedException pending.
void throwFailure(Java java, const WorkItemFailure& failure);

} // namespace lanework
