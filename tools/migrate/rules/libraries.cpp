// NVIDIA's libraries keep their calls. These are the ones that concern a stream.
#include "common/text.hpp"
#include "migrate/rules/rule.hpp"

namespace falx::migrate {

void add_libraries(rule_table &table) {
  table.use_part("libraries");
  for (const std::string &library : tools::split("cublas cudnn cusparse cusolverDn", " ")) {
    table.rewrite(library + "Create",
                  "cu::create_on_queue(" + library + "SetStream, " + library + "Create, $0)");
    table.rewrite(library + "SetStream", "cu::set_stream(" + library + "SetStream, $0, $1)");
  }
  for (const std::string &plan :
       tools::split("cufftPlan1d cufftPlan2d cufftPlan3d cufftPlanMany cufftCreate", " "))
    table.rewrite(plan, "cu::create_on_queue(cufftSetStream, " + plan + ", $*)");
  table.rewrite("cufftSetStream", "cu::set_stream(cufftSetStream, $0, $1)");
  table.rewrite("curandCreateGenerator", "cu::create_on_queue(curandSetStream, curandCreateGenerator, $*)");
  table.rewrite("curandSetStream", "cu::set_stream(curandSetStream, $0, $1)");

  // These copy on CUDA's own null stream, which does not wait for the queue.
  for (const std::string &copy :
       tools::split("cublasSetVector cublasGetVector cublasSetMatrix cublasGetMatrix", " "))
    table.rewrite(copy, "cu::between_waits([&] { return " + copy + "($*); })");
}

} // namespace falx::migrate
