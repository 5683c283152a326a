// Textures and surfaces. What they give is data, and their traffic is not counted.
#pragma once

#define __LDS_FETCH(name)                                                   \
  template <class T, class... Operands>                                     \
  __LDS_DEVICE T name(unsigned long long object, Operands... operands) {    \
    __lds_keep(object), (__lds_keep(operands), ...);                        \
    T value;                                                                \
    asm volatile("" ::"r"(&value) : "memory");                              \
    return value;                                                           \
  }
#define __LDS_SURFACE_WRITE(name)                \
  template <class... Operands>                   \
  __LDS_DEVICE void name(Operands... operands) { \
    (__lds_keep(operands), ...);                 \
  }

__LDS_FETCH(tex1Dfetch) __LDS_FETCH(tex1D) __LDS_FETCH(tex2D) __LDS_FETCH(tex3D) __LDS_FETCH(tex2DLayered)
__LDS_SURFACE_WRITE(surf1Dwrite) __LDS_SURFACE_WRITE(surf2Dwrite) __LDS_SURFACE_WRITE(surf3Dwrite)
