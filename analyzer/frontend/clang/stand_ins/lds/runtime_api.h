// The host's runtime calls, read once for each prefix that __LDS_API(name) gives. Host code is never run,
// so the calls take any arguments.

#define __LDS_CALL(name)       \
  template <class... Arguments> \
  __LDS_API(Error_t) __LDS_API(name)(Arguments...);
#define __LDS_SYMBOL_CALL(name) \
  template <class... Arguments> \
  __LDS_API(Error_t) __LDS_API(name)(const Arguments&...);

enum __LDS_API(Error) {
  __LDS_API(Success),
  __LDS_API(ErrorInvalidValue),
  __LDS_API(ErrorMemoryAllocation),
  __LDS_API(ErrorNoDevice),
  __LDS_API(ErrorNotReady),
  __LDS_API(ErrorNotSupported),
  __LDS_API(ErrorUnknown)
};
typedef __LDS_API(Error) __LDS_API(Error_t);
typedef struct __lds_stream* __LDS_API(Stream_t);
typedef struct __lds_event* __LDS_API(Event_t);
typedef unsigned long long __LDS_API(TextureObject_t), __LDS_API(SurfaceObject_t);

enum __LDS_API(MemcpyKind) {
  __LDS_API(MemcpyHostToHost),
  __LDS_API(MemcpyHostToDevice),
  __LDS_API(MemcpyDeviceToHost),
  __LDS_API(MemcpyDeviceToDevice),
  __LDS_API(MemcpyDefault)
};
enum {
  __LDS_API(StreamNonBlocking),
  __LDS_API(EventDisableTiming),
  __LDS_API(HostAllocDefault),
  __LDS_API(HostMallocDefault),
  __LDS_API(FuncAttributeMaxDynamicSharedMemorySize),
  __LDS_API(FuncAttributePreferredSharedMemoryCarveout),
  __LDS_API(FuncCachePreferShared),
  __LDS_API(FuncCachePreferL1),
  __LDS_API(SharedmemCarveoutMaxShared),
  __LDS_API(LimitStackSize),
  __LDS_API(LimitMallocHeapSize),
  __LDS_API(StreamCaptureModeGlobal),
  __LDS_API(SharedMemBankSizeFourByte),
  __LDS_API(SharedMemBankSizeEightByte)
};
constexpr __LDS_API(Stream_t) __LDS_API(StreamDefault) = nullptr;

struct __LDS_API(DeviceProp) {
  char name[256], gcnArchName[256];
  size_t totalGlobalMem, totalConstMem, sharedMemPerBlock, sharedMemPerBlockOptin, sharedMemPerMultiprocessor;
  int major, minor, warpSize, multiProcessorCount, regsPerBlock, l2CacheSize, clockRate, memoryClockRate;
  int memoryBusWidth, maxThreadsPerBlock, maxThreadsPerMultiProcessor, maxThreadsDim[3], maxGridSize[3];
};

#define __LDS_LAUNCH(name) \
  template <class Kernel>  \
  __LDS_API(Error_t) __LDS_API(name)(Kernel*, dim3 grid, dim3 block, void** arguments, size_t = 0, __LDS_API(Stream_t) = 0);
__LDS_LAUNCH(LaunchKernel) __LDS_LAUNCH(LaunchCooperativeKernel)

typedef struct __lds_graph* __LDS_API(Graph_t);
typedef struct __lds_graph_node* __LDS_API(GraphNode_t);
typedef struct __lds_graph_instance* __LDS_API(GraphExec_t);
// Each runtime has these fields in an order of its own.
struct __LDS_API(KernelNodeParams) {
  __LDS_NODE_FIELDS
};
struct __LDS_API(LaunchConfig_t) {
  dim3 gridDim, blockDim;
  size_t dynamicSmemBytes;
  __LDS_API(Stream_t) stream;
  struct __LDS_API(LaunchAttribute)* attrs;
  unsigned numAttrs;
};
enum __LDS_API(LaunchAttributeID) {
  __LDS_API(LaunchAttributeCooperative),
  __LDS_API(LaunchAttributeClusterDimension),
  __LDS_API(LaunchAttributePreferredClusterDimension),
  __LDS_API(LaunchAttributePriority),
  __LDS_API(LaunchAttributeProgrammaticStreamSerialization)
};
struct __LDS_API(LaunchAttribute) {
  __LDS_API(LaunchAttributeID) id;
  union {
    uint3 clusterDim, preferredClusterDim;
    int cooperative, priority, programmaticStreamSerializationAllowed;
  } val;
};
template <class... Parameters, class... Arguments>
__LDS_API(Error_t) __LDS_API(LaunchKernelEx)(const __LDS_API(LaunchConfig_t)*, void (*kernel)(Parameters...), Arguments&&...);
__LDS_API(Error_t) __LDS_API(LaunchKernelExC)(const __LDS_API(LaunchConfig_t)*, const void* kernel, void** arguments);
__LDS_CALL(GraphAddKernelNode) __LDS_CALL(GraphKernelNodeSetParams) __LDS_CALL(GraphExecKernelNodeSetParams)
__LDS_CALL(GraphCreate) __LDS_CALL(GraphInstantiate) __LDS_CALL(GraphLaunch) __LDS_CALL(GraphDestroy)
__LDS_CALL(GraphExecDestroy)

const char* __LDS_API(GetErrorString)(__LDS_API(Error_t) error);
const char* __LDS_API(GetErrorName)(__LDS_API(Error_t) error);

__LDS_CALL(Malloc) __LDS_CALL(MallocManaged) __LDS_CALL(MallocPitch) __LDS_CALL(MallocAsync) __LDS_CALL(MallocHost)
__LDS_CALL(HostAlloc) __LDS_CALL(HostMalloc) __LDS_CALL(HostRegister) __LDS_CALL(HostUnregister)
__LDS_CALL(HostGetDevicePointer) __LDS_CALL(Free) __LDS_CALL(FreeAsync) __LDS_CALL(FreeHost) __LDS_CALL(HostFree)
__LDS_CALL(Memcpy) __LDS_CALL(MemcpyAsync) __LDS_CALL(Memcpy2D) __LDS_CALL(Memcpy2DAsync) __LDS_CALL(MemcpyHtoD)
__LDS_CALL(MemcpyDtoH) __LDS_CALL(Memset) __LDS_CALL(MemsetAsync) __LDS_CALL(MemGetInfo)
__LDS_CALL(MemPrefetchAsync) __LDS_CALL(DeviceSynchronize) __LDS_CALL(DeviceReset) __LDS_CALL(DeviceGetAttribute)
__LDS_CALL(DeviceSetCacheConfig) __LDS_CALL(DeviceSetSharedMemConfig) __LDS_CALL(DeviceSetLimit)
__LDS_CALL(GetDevice) __LDS_CALL(SetDevice) __LDS_CALL(GetDeviceCount) __LDS_CALL(GetDeviceProperties)
__LDS_CALL(GetLastError) __LDS_CALL(PeekAtLastError) __LDS_CALL(StreamCreate) __LDS_CALL(StreamCreateWithFlags)
__LDS_CALL(StreamDestroy) __LDS_CALL(StreamSynchronize) __LDS_CALL(StreamWaitEvent) __LDS_CALL(EventCreate)
__LDS_CALL(EventCreateWithFlags) __LDS_CALL(EventDestroy) __LDS_CALL(EventRecord) __LDS_CALL(EventQuery)
__LDS_CALL(EventSynchronize) __LDS_CALL(EventElapsedTime) __LDS_CALL(ProfilerStart) __LDS_CALL(ProfilerStop)
__LDS_CALL(DriverGetVersion) __LDS_CALL(RuntimeGetVersion) __LDS_CALL(DeviceGetLimit)
__LDS_CALL(StreamBeginCapture) __LDS_CALL(StreamEndCapture)
__LDS_CALL(FuncSetAttribute) __LDS_CALL(FuncGetAttributes) __LDS_CALL(FuncSetCacheConfig)
__LDS_CALL(OccupancyMaxActiveBlocksPerMultiprocessor) __LDS_CALL(OccupancyMaxPotentialBlockSize)
__LDS_SYMBOL_CALL(MemcpyToSymbol) __LDS_SYMBOL_CALL(MemcpyToSymbolAsync) __LDS_SYMBOL_CALL(MemcpyFromSymbol)
__LDS_SYMBOL_CALL(GetSymbolAddress)

#undef __LDS_API
#undef __LDS_NODE_FIELDS
