// A stream is one of the layer's queues, or for a while the end of a graph that is being captured.
#pragma once

#include "graph.hpp"

#include <falx/cuda/host/queues.hpp>

#include <memory>

namespace falx::cu {

struct capture {
  std::unique_ptr<CUgraph_st> graph = std::make_unique<CUgraph_st>(); ///< Null once the capture has ended.
  cudaStream_t origin = nullptr;
  bool is_invalid = false;
};

/// Where the next command of a stream would go in a graph.
struct capture_point {
  std::shared_ptr<capture> of;
  graph_nodes after;

  bool is_live() const { return of && of->graph; }
};

/// Null unless the stream is being captured.
capture_point *capture_of(cudaStream_t stream);
void add_captured(capture_point &point, cudaGraphNodeType type, graph_command command);

/// Ready for one more command. A stream that is being captured refuses, which spoils its capture.
sycl::queue &queue_of(cudaStream_t stream = nullptr);

/// Runs `work` on the stream's queue, now or at each launch of the graph that captures it.
template <class Work> cudaError_t enqueue(cudaStream_t stream, cudaGraphNodeType type, Work work) {
  return api_call([&] {
    if (capture_point *point = capture_of(stream))
      add_captured(*point, type, [=](cudaStream_t later) { return cu::enqueue(later, type, work); });
    else
      work(queue_of(stream));
  });
}

/// Waits, and turns the failure of a kernel into a status. Few programs look at one, so it is also printed.
void await(const std::function<void()> &wait);

} // namespace falx::cu
