// Graphs, made by capturing streams or node by node.
#pragma once

#include <falx/cuda/api/memory.hpp>
#include <falx/cuda/common/vectors.hpp>

#include <cstddef>

using cudaGraph_t = struct CUgraph_st *;
using cudaGraphExec_t = struct CUgraphExec_st *;
using cudaGraphNode_t = struct CUgraphNode_st *;

enum cudaStreamCaptureMode {
  cudaStreamCaptureModeGlobal,
  cudaStreamCaptureModeThreadLocal,
  cudaStreamCaptureModeRelaxed
};
enum cudaStreamCaptureStatus {
  cudaStreamCaptureStatusNone,
  cudaStreamCaptureStatusActive,
  cudaStreamCaptureStatusInvalidated
};
enum cudaGraphNodeType {
  cudaGraphNodeTypeKernel,
  cudaGraphNodeTypeMemcpy,
  cudaGraphNodeTypeMemset,
  cudaGraphNodeTypeHost,
  cudaGraphNodeTypeGraph,
  cudaGraphNodeTypeEmpty
};
enum cudaGraphExecUpdateResult {
  cudaGraphExecUpdateSuccess,
  cudaGraphExecUpdateError,
  cudaGraphExecUpdateErrorTopologyChanged
};

struct cudaKernelNodeParams {
  void *func;
  dim3 gridDim, blockDim;
  unsigned sharedMemBytes;
  void **kernelParams, **extra;
};
struct cudaMemsetParams {
  void *dst;
  std::size_t pitch;
  unsigned value, elementSize;
  std::size_t width, height;
};
struct cudaHostNodeParams {
  cudaHostFn_t fn;
  void *userData;
};
struct cudaGraphExecUpdateResultInfo {
  cudaGraphExecUpdateResult result;
  cudaGraphNode_t errorNode, errorFromNode;
};

FALX_CUDA_API_BEGIN
cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode);
cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph);
cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus *status);

cudaError_t cudaGraphCreate(cudaGraph_t *graph, unsigned flags);
cudaError_t cudaGraphClone(cudaGraph_t *clone, cudaGraph_t graph);
cudaError_t cudaGraphDestroy(cudaGraph_t graph);
cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, std::size_t *count);
cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType *type);
cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                     const cudaGraphNode_t *to, std::size_t count);

#define FALX_CUDA_NEW_NODE                                                                                   \
  cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after, std::size_t count
cudaError_t cudaGraphAddKernelNode(FALX_CUDA_NEW_NODE, const cudaKernelNodeParams *launch);
cudaError_t cudaGraphAddMemcpyNode(FALX_CUDA_NEW_NODE, const cudaMemcpy3DParms *copy);
cudaError_t cudaGraphAddMemcpyNode1D(FALX_CUDA_NEW_NODE, void *to, const void *from, std::size_t bytes,
                                     cudaMemcpyKind kind);
cudaError_t cudaGraphAddMemsetNode(FALX_CUDA_NEW_NODE, const cudaMemsetParams *fill);
cudaError_t cudaGraphAddHostNode(FALX_CUDA_NEW_NODE, const cudaHostNodeParams *call);
cudaError_t cudaGraphAddChildGraphNode(FALX_CUDA_NEW_NODE, cudaGraph_t child);
cudaError_t cudaGraphAddEmptyNode(FALX_CUDA_NEW_NODE);
cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node, const cudaKernelNodeParams *launch);

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *runnable, cudaGraph_t graph, unsigned long long flags = 0);
cudaError_t cudaGraphExecDestroy(cudaGraphExec_t runnable);
cudaError_t cudaGraphLaunch(cudaGraphExec_t runnable, cudaStream_t stream);
cudaError_t cudaGraphExecUpdate(cudaGraphExec_t runnable, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo *outcome);
cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t runnable, cudaGraphNode_t node,
                                             const cudaKernelNodeParams *launch);

inline cudaError_t cudaGraphUpload(cudaGraphExec_t /*runnable*/, cudaStream_t /*stream*/) {
  return cudaSuccess;
}
inline cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *runnable, cudaGraph_t graph,
                                                 unsigned long long flags = 0) {
  return cudaGraphInstantiate(runnable, graph, flags);
}
inline cudaError_t cudaGraphInstantiate(cudaGraphExec_t *runnable, cudaGraph_t graph,
                                        cudaGraphNode_t * /*culprit*/, char * /*log*/,
                                        std::size_t /*log_bytes*/) {
  return cudaGraphInstantiate(runnable, graph);
}
inline cudaError_t cudaGraphExecUpdate(cudaGraphExec_t runnable, cudaGraph_t graph, cudaGraphNode_t *culprit,
                                       cudaGraphExecUpdateResult *result) {
  cudaGraphExecUpdateResultInfo outcome{};
  const cudaError_t status = cudaGraphExecUpdate(runnable, graph, &outcome);
  if (culprit)
    *culprit = outcome.errorNode;
  if (result)
    *result = outcome.result;
  return status;
}
FALX_CUDA_API_END
