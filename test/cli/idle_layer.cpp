// A loader layer whose kernels report success and do nothing, as a broken driver's might.
#include "support/layer.hpp"

void install_layer(cl_icd_dispatch& table) {
    static const auto marker = table.clEnqueueMarkerWithWaitList;
    table.clEnqueueNDRangeKernel = [](cl_command_queue queue, cl_kernel, cl_uint, const std::size_t*,
                                      const std::size_t*, const std::size_t*, cl_uint waits,
                                      const cl_event* wait_list,
                                      cl_event* event) { return marker(queue, waits, wait_list, event); };
}
