#pragma once

// The whole of Kernelpad::ops, and of Kernelpad::compute with it.

#include <kernelpad/compute/compute.h>
#include <kernelpad/model/built_in_files.h>
#include <kernelpad/ops/autotune.h>
#include <kernelpad/ops/benchmark.h>
#include <kernelpad/ops/fft.h>
#include <kernelpad/ops/fill.h>
#include <kernelpad/ops/graphviz.h>
#include <kernelpad/ops/hreduce.h>
#include <kernelpad/ops/masked_sum.h>
#include <kernelpad/ops/operation_template.h>
#include <kernelpad/ops/percentile5.h>
#include <kernelpad/ops/sequence.h>
#include <kernelpad/ops/testing.h>
#include <kernelpad/ops/transpose.h>
