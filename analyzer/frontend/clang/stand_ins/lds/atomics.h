// The atomics are templates, so that a file's own overload for some type wins over them.
#pragma once

template <class T>
__LDS_DEVICE T __lds_exchange(T* address, T value, int order, int scope) {
  __scoped_atomic_exchange(address, &value, &value, order, scope);
  return value;
}

#define __LDS_ATOMIC_AT_SCOPE(name, builtin, scope)                       \
  template <class T>                                                      \
  __LDS_DEVICE T name(T* address, typename __lds_same<T>::type value) {   \
    return builtin(address, value, __ATOMIC_RELAXED, scope);              \
  }
#define __LDS_ATOMIC(name, builtin)                                       \
  __LDS_ATOMIC_AT_SCOPE(name, builtin, __MEMORY_SCOPE_DEVICE)             \
  __LDS_ATOMIC_AT_SCOPE(name##_block, builtin, __MEMORY_SCOPE_WRKGRP)     \
  __LDS_ATOMIC_AT_SCOPE(name##_system, builtin, __MEMORY_SCOPE_SYSTEM)

__LDS_ATOMIC(atomicAdd, __scoped_atomic_fetch_add)
__LDS_ATOMIC(atomicSub, __scoped_atomic_fetch_sub)
__LDS_ATOMIC(atomicMin, __scoped_atomic_fetch_min)
__LDS_ATOMIC(atomicMax, __scoped_atomic_fetch_max)
__LDS_ATOMIC(atomicAnd, __scoped_atomic_fetch_and)
__LDS_ATOMIC(atomicOr, __scoped_atomic_fetch_or)
__LDS_ATOMIC(atomicXor, __scoped_atomic_fetch_xor)
__LDS_ATOMIC(atomicExch, __lds_exchange)
__LDS_ATOMIC(atomicInc, __scoped_atomic_fetch_uinc)
__LDS_ATOMIC(atomicDec, __scoped_atomic_fetch_udec)
__LDS_ATOMIC_AT_SCOPE(unsafeAtomicAdd, __scoped_atomic_fetch_add, __MEMORY_SCOPE_DEVICE)

#define __LDS_COMPARE_SWAP(name)                                                                                 \
  template <class T>                                                                                             \
  __LDS_DEVICE T name(T* address, typename __lds_same<T>::type expected, typename __lds_same<T>::type value) {   \
    __atomic_compare_exchange(address, &expected, &value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);            \
    return expected;                                                                                             \
  }
__LDS_COMPARE_SWAP(atomicCAS)
__LDS_COMPARE_SWAP(atomicCAS_block)
__LDS_COMPARE_SWAP(atomicCAS_system)
