#pragma once

#define __LDS_API(name) cuda##name
#include <lds/runtime_api.h>

#define CUDART_VERSION 13000
#define CUDA_VERSION 13000
#define CUDARTAPI
#define CUDART_CB
#define CUDART_INF_F __builtin_inff()
#define CUDART_PI_F 3.14159265f

enum cudaDeviceAttr {
  cudaDevAttrMultiProcessorCount,
  cudaDevAttrComputeCapabilityMajor,
  cudaDevAttrComputeCapabilityMinor,
  cudaDevAttrMaxSharedMemoryPerBlockOptin
};
