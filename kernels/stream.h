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
