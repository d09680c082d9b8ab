#pragma once

// The whole of Kernelpad::ops, and of Kernelpad::compute with it.

#include <kernelpad/compute/compute.h>
#include <kernelpad/model/basics/built_in_files.h>
#include <kernelpad/ops/autotune.h>
#include <kernelpad/ops/built_in/benchmark.h>
#include <kernelpad/ops/built_in/fft.h>
#include <kernelpad/ops/built_in/fill.h>
#include <kernelpad/ops/built_in/histogram.h>
#include <kernelpad/ops/built_in/hreduce.h>
#include <kernelpad/ops/built_in/masked_sum.h>
#include <kernelpad/ops/built_in/matmul.h>
#include <kernelpad/ops/built_in/percentile5.h>
#include <kernelpad/ops/built_in/scan.h>
#include <kernelpad/ops/built_in/select.h>
#include <kernelpad/ops/built_in/sort.h>
#include <kernelpad/ops/built_in/transpose.h>
#include <kernelpad/ops/graphviz.h>
#include <kernelpad/ops/operation_template.h>
#include <kernelpad/ops/sequence.h>
#include <kernelpad/ops/testing.h>
