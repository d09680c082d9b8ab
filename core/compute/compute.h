#pragma once

// The whole of Kernelpad::compute.

#include <kernelpad/compute/device_choice.h>
#include <kernelpad/compute/job_queue.h>
#include <kernelpad/compute/kernel.h>
#include <kernelpad/compute/kernel_call.h>
#include <kernelpad/compute/platform.h>
#include <kernelpad/compute/resource.h>
#include <kernelpad/compute/status.h>
