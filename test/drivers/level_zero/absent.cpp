// The loader refuses a driver that lacks the function for any table, so these leave theirs empty.

// The label spares each its own type of table.
#define EMPTY(name)                                                                                          \
  int name() asm(#name "ProcAddrTable");                                                                     \
  int name() { return 0; }

// clang-format off
EMPTY(zeGetDeviceExp) EMPTY(zeGetImage) EMPTY(zeGetImageExp) EMPTY(zeGetEventExp) EMPTY(zeGetKernelExp)
EMPTY(zeGetSampler) EMPTY(zeGetPhysicalMem) EMPTY(zeGetVirtualMem) EMPTY(zeGetFabricVertexExp)
EMPTY(zeGetFabricEdgeExp) EMPTY(zetGetDevice) EMPTY(zetGetContext) EMPTY(zetGetCommandList)
EMPTY(zetGetModule) EMPTY(zetGetKernel) EMPTY(zetGetMetricGroup) EMPTY(zetGetMetricGroupExp)
EMPTY(zetGetMetric) EMPTY(zetGetMetricStreamer) EMPTY(zetGetMetricQueryPool) EMPTY(zetGetMetricQuery)
EMPTY(zetGetTracerExp) EMPTY(zetGetDebug) EMPTY(zesGetDriver) EMPTY(zesGetDevice) EMPTY(zesGetScheduler)
EMPTY(zesGetPerformanceFactor) EMPTY(zesGetPower) EMPTY(zesGetFrequency) EMPTY(zesGetEngine)
EMPTY(zesGetStandby) EMPTY(zesGetFirmware) EMPTY(zesGetMemory) EMPTY(zesGetFabricPort)
EMPTY(zesGetTemperature) EMPTY(zesGetPsu) EMPTY(zesGetFan) EMPTY(zesGetLed) EMPTY(zesGetRas)
EMPTY(zesGetDiagnostics)
    // clang-format on
