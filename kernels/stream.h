// STREAM_STORE(value, address) writes past the caches where the compiler knows how.
//
// A CPU reads a cache line from memory before it changes it, so an ordinary store to a large array
// costs two transfers. A streaming store of a whole line, such as an aligned float16, costs one.
// Keep it for arrays larger than the caches: whatever reads the data next finds it in memory.
#pragma once

// About where an array stops fitting in the caches.
#define STREAM_MIN_BYTES (8 << 20)

#ifdef __has_builtin
#if __has_builtin(__builtin_nontemporal_store)
#define STREAM_STORE(value, address) __builtin_nontemporal_store(value, address)
#endif
#endif

#ifndef STREAM_STORE
#define STREAM_STORE(value, address) (*(address) = (value))
#endif

// STREAM_PREFETCH(address) starts to fetch a cache line that a CPU wouldn't foresee. Any address is
// safe. OpenCL's own prefetch() may do nothing.
#if defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__))
#define STREAM_PREFETCH(address) __builtin_prefetch((const void *)(size_t)(address), 0, 2)
#else
#define STREAM_PREFETCH(address)
#endif
