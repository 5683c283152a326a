// Runs a kernel of one block on the host, its threads taking turns from barrier to barrier.
#pragma once
#include <ucontext.h>

#include <vector>

#define __global__
#define __device__
#define __shared__ static
#define __align__(bytes) __attribute__((aligned(bytes)))

struct alignas(16) uint4 {
  unsigned x, y, z, w;
};

inline struct { unsigned x; } threadIdx;
inline ucontext_t scheduler, threads[256];
inline unsigned finished;

inline void __syncthreads() { swapcontext(&threads[threadIdx.x], &scheduler); }

inline std::vector<unsigned> run_block(void (*kernel)(unsigned*, int), int n) {
  static char stacks[256][1 << 15];
  static void (*current)(unsigned*, int);
  static int argument;
  static std::vector<unsigned> out;
  current = kernel;
  argument = n;
  out.clear();
  for (unsigned i = 0; i < 256; ++i) out.push_back(i * 2654435761u >> 9);
  for (unsigned t = 0; t < 256; ++t) {
    getcontext(&threads[t]);
    threads[t].uc_stack = {stacks[t], 0, sizeof stacks[t]};
    threads[t].uc_link = &scheduler;
    makecontext(
        &threads[t], [] { current(out.data(), argument), ++finished; }, 0);
  }
  for (finished = 0; finished == 0;) {
    for (threadIdx.x = 0; threadIdx.x < 256; ++threadIdx.x) swapcontext(&scheduler, &threads[threadIdx.x]);
  }
  return out;
}
