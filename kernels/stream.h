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

// Copies `count` elements of the type T from local to global memory. If `large`, the whole cache lines
// among them are streamed.
#define STREAM_COPY(T, to, from, count, large)                                                     \
    do {                                                                                           \
        typedef struct __attribute__((packed)) { uint16 words; } Line;                             \
        __global T *to_ = (to);                                                                    \
        __local const T *from_ = (from);                                                           \
        size_t done_ = 0;                                                                          \
        if ((large) && 64 % sizeof(T) == 0) {                                                      \
            for (; done_ < (count) && (size_t)(to_ + done_) % 64 != 0; done_++)                    \
                to_[done_] = from_[done_];                                                         \
            for (; done_ + 64 / sizeof(T) <= (count); done_ += 64 / sizeof(T))                     \
                STREAM_STORE(((__local const Line *)(from_ + done_))->words,                       \
                             (__global uint16 *)(to_ + done_));                                    \
        }                                                                                          \
        for (; done_ < (count); done_++)                                                           \
            to_[done_] = from_[done_];                                                             \
    } while (0)
