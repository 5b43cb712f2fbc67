#include "support/layer.hpp"

#include <CL/cl_layer.h>

#include <algorithm>
#include <cstring>

cl_int clGetLayerInfo(cl_layer_info param_name, std::size_t param_value_size, void* param_value,
                      std::size_t* param_value_size_ret) {
    const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    return param_name == CL_LAYER_API_VERSION
               ? answer_bytes(&version, sizeof version, param_value_size, param_value, param_value_size_ret)
               : CL_INVALID_VALUE;
}

cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch* target_dispatch, cl_uint* num_entries_ret,
                   const cl_icd_dispatch** layer_dispatch_ret) {
    static cl_icd_dispatch table{};
    *num_entries_ret = std::min<cl_uint>(num_entries, sizeof table / sizeof(void*));
    std::memcpy(&table, target_dispatch, *num_entries_ret * sizeof(void*));
    install_layer(table);
    *layer_dispatch_ret = &table;
    return CL_SUCCESS;
}
