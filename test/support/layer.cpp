#include "layer.hpp"

#include <CL/cl_layer.h>

#include <cstring>

extern "C" {
oclpp::test::LayerTables oclpp_test_layer;
}

namespace {

cl_icd_dispatch table{};

template <auto Entry>
void route() {
    table.*Entry = [](auto... arguments) {
        const auto hook = oclpp_test_layer.hooks.*Entry;
        return (hook != nullptr ? hook : oclpp_test_layer.driver->*Entry)(arguments...);
    };
}

} // namespace

extern "C" cl_int clGetLayerInfo(cl_layer_info param_name, size_t /*param_value_size*/, void* param_value,
                                 size_t* param_value_size_ret) {
    const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    if (param_name != CL_LAYER_API_VERSION) {
        return CL_INVALID_VALUE;
    }
    if (param_value != nullptr) {
        std::memcpy(param_value, &version, sizeof version);
    }
    if (param_value_size_ret != nullptr) {
        *param_value_size_ret = sizeof version;
    }
    return CL_SUCCESS;
}

extern "C" cl_int clInitLayer(cl_uint /*num_entries*/, const cl_icd_dispatch* target_dispatch,
                              cl_uint* num_entries_ret, const cl_icd_dispatch** layer_dispatch_ret) {
    oclpp_test_layer.driver = target_dispatch;
    route<&cl_icd_dispatch::clCreateBuffer>();
    route<&cl_icd_dispatch::clReleaseMemObject>();
    route<&cl_icd_dispatch::clEnqueueNDRangeKernel>();
    route<&cl_icd_dispatch::clEnqueueWriteBuffer>();
    route<&cl_icd_dispatch::clEnqueueMarkerWithWaitList>();
    route<&cl_icd_dispatch::clGetEventInfo>();
    route<&cl_icd_dispatch::clSetEventCallback>();
    route<&cl_icd_dispatch::clSetKernelArg>();
    *layer_dispatch_ret = &table;
    *num_entries_ret = sizeof table / sizeof(void*);
    return CL_SUCCESS;
}
