#include "streams.hpp"

#include <falx/cuda/api/kernels.hpp>

#include <map>
#include <set>

using namespace falx::cu;

struct CUgraphExec_st {
  struct step {
    const CUgraphNode_st *source; ///< Only its address, since the graph may be gone.
    cudaGraphNodeType type;
    graph_command command;
  };

  std::vector<step> steps;
};

namespace {

/// Nodes keep the order of their making as far as the edges allow.
CUgraphExec_st in_order(const CUgraph_st &graph) {
  CUgraphExec_st runnable;
  std::set<const CUgraphNode_st *> placed;
  for (std::size_t before = ~std::size_t{0}; std::exchange(before, placed.size()) != placed.size();)
    for (const CUgraphNode_st &node : graph.nodes)
      if (std::all_of(node.after.begin(), node.after.end(),
                      [&](auto *earlier) { return placed.count(earlier); }) &&
          placed.insert(&node).second)
        runnable.steps.push_back({&node, node.type, node.command});
  require(placed.size() == graph.nodes.size());
  return runnable;
}

cudaError_t replay(const CUgraphExec_st &runnable, cudaStream_t stream) {
  for (const CUgraphExec_st::step &step : runnable.steps)
    if (const cudaError_t status = step.command ? step.command(stream) : cudaSuccess)
      return status;
  return cudaSuccess;
}

template <class Make> cudaError_t add_node(FALX_CUDA_NEW_NODE, cudaGraphNodeType type, Make command) {
  return api_call([&] {
    require(node && graph && (after || count == 0));
    *node = &graph->nodes.emplace_back(CUgraphNode_st{type, command(), graph_nodes(after, after + count)});
  });
}

cudaError_t fill_elements(const cudaMemsetParams &fill, cudaStream_t stream) {
  return enqueue(stream, cudaGraphNodeTypeMemset, [=](sycl::queue &target) {
    for (std::size_t row = 0; row < fill.height; ++row)
      if (void *start = static_cast<char *>(fill.dst) + row * fill.pitch; fill.elementSize == 4)
        target.fill(start, fill.value, fill.width);
      else if (fill.elementSize == 2)
        target.fill(start, std::uint16_t(fill.value), fill.width);
      else
        target.memset(start, int(fill.value), fill.width);
  });
}

} // namespace

inline namespace falx_cuda {

cudaError_t cudaGraphCreate(cudaGraph_t *graph, unsigned /*flags*/) {
  return api_call([&] { *graph = new CUgraph_st; });
}

cudaError_t cudaGraphClone(cudaGraph_t *clone, cudaGraph_t graph) {
  return api_call([&] {
    require(graph);
    *clone = new CUgraph_st(*graph);
    std::map<cudaGraphNode_t, cudaGraphNode_t> twins;
    for (std::size_t i = 0; i < graph->nodes.size(); ++i)
      twins[&graph->nodes[i]] = &(*clone)->nodes[i];
    for (CUgraphNode_st &node : (*clone)->nodes)
      for (cudaGraphNode_t &earlier : node.after)
        earlier = twins[earlier];
  });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  return api_call([&] {
    require(graph);
    delete graph;
  });
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, std::size_t *count) {
  return api_call([&] {
    require(graph);
    for (std::size_t i = 0; nodes && i < *count; ++i)
      nodes[i] = i < graph->nodes.size() ? &graph->nodes[i] : nullptr;
    *count = nodes ? std::min(*count, graph->nodes.size()) : graph->nodes.size();
  });
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType *type) {
  return api_call([&] {
    require(node);
    *type = node->type;
  });
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t /*graph*/, const cudaGraphNode_t *from,
                                     const cudaGraphNode_t *to, std::size_t count) {
  return api_call([&] {
    for (std::size_t i = 0; i < count; ++i) {
      require(from[i] && to[i]);
      to[i]->after.push_back(from[i]);
    }
  });
}

cudaError_t cudaGraphAddKernelNode(FALX_CUDA_NEW_NODE, const cudaKernelNodeParams *launch) {
  return add_node(node, graph, after, count, cudaGraphNodeTypeKernel,
                  [&] { return kernel_command(*launch); });
}

cudaError_t cudaGraphAddMemcpyNode(FALX_CUDA_NEW_NODE, const cudaMemcpy3DParms *copy) {
  return add_node(node, graph, after, count, cudaGraphNodeTypeMemcpy, [&] {
    return [copy = *copy](cudaStream_t stream) { return cudaMemcpy3DAsync(&copy, stream); };
  });
}

cudaError_t cudaGraphAddMemcpyNode1D(FALX_CUDA_NEW_NODE, void *to, const void *from, std::size_t bytes,
                                     cudaMemcpyKind kind) {
  return add_node(node, graph, after, count, cudaGraphNodeTypeMemcpy, [&] {
    return [=](cudaStream_t stream) { return cudaMemcpyAsync(to, from, bytes, kind, stream); };
  });
}

cudaError_t cudaGraphAddMemsetNode(FALX_CUDA_NEW_NODE, const cudaMemsetParams *fill) {
  return add_node(node, graph, after, count, cudaGraphNodeTypeMemset, [&] {
    require(fill->elementSize == 1 || fill->elementSize == 2 || fill->elementSize == 4);
    return [fill = *fill](cudaStream_t stream) { return fill_elements(fill, stream); };
  });
}

cudaError_t cudaGraphAddHostNode(FALX_CUDA_NEW_NODE, const cudaHostNodeParams *call) {
  return add_node(node, graph, after, count, cudaGraphNodeTypeHost, [&] {
    return [call = *call](cudaStream_t stream) { return cudaLaunchHostFunc(stream, call.fn, call.userData); };
  });
}

cudaError_t cudaGraphAddChildGraphNode(FALX_CUDA_NEW_NODE, cudaGraph_t child) {
  return add_node(node, graph, after, count, cudaGraphNodeTypeGraph, [&] {
    require(child);
    return [steps = in_order(*child)](cudaStream_t stream) { return replay(steps, stream); };
  });
}

cudaError_t cudaGraphAddEmptyNode(FALX_CUDA_NEW_NODE) {
  return add_node(node, graph, after, count, cudaGraphNodeTypeEmpty, [] { return nullptr; });
}

cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node, const cudaKernelNodeParams *launch) {
  return api_call([&] {
    require(node && node->type == cudaGraphNodeTypeKernel);
    node->command = kernel_command(*launch);
  });
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *runnable, cudaGraph_t graph, unsigned long long /*flags*/) {
  return api_call([&] {
    require(graph);
    *runnable = new CUgraphExec_st(in_order(*graph));
  });
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t runnable) {
  return api_call([&] {
    require(runnable);
    delete runnable;
  });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t runnable, cudaStream_t stream) {
  return api_call([&] {
    require(runnable);
    require_success(replay(*runnable, stream));
  });
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t runnable, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo *outcome) {
  return api_call([&] {
    require(runnable && graph && outcome);
    CUgraphExec_st fresh = in_order(*graph);
    *outcome = {cudaGraphExecUpdateErrorTopologyChanged, nullptr, nullptr};
    const auto are_alike = [](const auto &a, const auto &b) { return a.type == b.type; };
    require(std::equal(fresh.steps.begin(), fresh.steps.end(), runnable->steps.begin(), runnable->steps.end(),
                       are_alike),
            cudaErrorGraphExecUpdateFailure);
    for (std::size_t i = 0; i < fresh.steps.size(); ++i)
      runnable->steps[i].command = std::move(fresh.steps[i].command);
    outcome->result = cudaGraphExecUpdateSuccess;
  });
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t runnable, cudaGraphNode_t node,
                                             const cudaKernelNodeParams *launch) {
  return api_call([&] {
    require(runnable);
    const auto found = std::find_if(runnable->steps.begin(), runnable->steps.end(),
                                    [&](const auto &each) { return each.source == node; });
    require(found != runnable->steps.end() && found->type == cudaGraphNodeTypeKernel);
    found->command = kernel_command(*launch);
  });
}

} // namespace falx_cuda
