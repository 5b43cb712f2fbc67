#include "support/hooks.hpp"

#include <dlfcn.h>

namespace oclpp::test {

void Hooks::clear() {
    clCreateBuffer = nullptr;
    clReleaseMemObject = nullptr;
    clEnqueueNDRangeKernel = nullptr;
    clEnqueueWriteBuffer = nullptr;
    clEnqueueMarkerWithWaitList = nullptr;
    clGetEventInfo = nullptr;
    clSetEventCallback = nullptr;
    clSetKernelArg = nullptr;
}

Hooks& installed_hooks() {
    static Hooks hooks;
    return hooks;
}

const cl_icd_dispatch& driver() {
    static const cl_icd_dispatch real = [] {
        cl_icd_dispatch table{};
        const auto find = []<class Entry>(Entry& entry, const char* name) {
            entry = reinterpret_cast<Entry>(dlsym(RTLD_NEXT, name));
        };
        find(table.clCreateBuffer, "clCreateBuffer");
        find(table.clReleaseMemObject, "clReleaseMemObject");
        find(table.clEnqueueNDRangeKernel, "clEnqueueNDRangeKernel");
        find(table.clEnqueueWriteBuffer, "clEnqueueWriteBuffer");
        find(table.clEnqueueMarkerWithWaitList, "clEnqueueMarkerWithWaitList");
        find(table.clGetEventInfo, "clGetEventInfo");
        find(table.clSetEventCallback, "clSetEventCallback");
        find(table.clSetKernelArg, "clSetKernelArg");
        return table;
    }();
    return real;
}

} // namespace oclpp::test

namespace {

template <class Entry>
Entry route(const std::atomic<Entry>& hooked, Entry real) {
    const Entry hook = hooked;
    return hook != nullptr ? hook : real;
}

} // namespace

#define ROUTE(name) route(oclpp::test::installed_hooks().name, oclpp::test::driver().name)

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void* host_ptr,
                      cl_int* errcode_ret) {
    return ROUTE(clCreateBuffer)(context, flags, size, host_ptr, errcode_ret);
}

cl_int clReleaseMemObject(cl_mem memobj) {
    return ROUTE(clReleaseMemObject)(memobj);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim,
                              const size_t* global_work_offset, const size_t* global_work_size,
                              const size_t* local_work_size, cl_uint num_events_in_wait_list,
                              const cl_event* event_wait_list, cl_event* event) {
    return ROUTE(clEnqueueNDRangeKernel)(command_queue, kernel, work_dim, global_work_offset,
                                         global_work_size, local_work_size, num_events_in_wait_list,
                                         event_wait_list, event);
}

cl_int clEnqueueWriteBuffer(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_write,
                            size_t offset, size_t size, const void* ptr, cl_uint num_events_in_wait_list,
                            const cl_event* event_wait_list, cl_event* event) {
    return ROUTE(clEnqueueWriteBuffer)(command_queue, buffer, blocking_write, offset, size, ptr,
                                       num_events_in_wait_list, event_wait_list, event);
}

cl_int clEnqueueMarkerWithWaitList(cl_command_queue command_queue, cl_uint num_events_in_wait_list,
                                   const cl_event* event_wait_list, cl_event* event) {
    return ROUTE(clEnqueueMarkerWithWaitList)(command_queue, num_events_in_wait_list, event_wait_list, event);
}

cl_int clGetEventInfo(cl_event event, cl_event_info param_name, size_t param_value_size, void* param_value,
                      size_t* param_value_size_ret) {
    return ROUTE(clGetEventInfo)(event, param_name, param_value_size, param_value, param_value_size_ret);
}

cl_int clSetEventCallback(cl_event event, cl_int command_exec_callback_type,
                          void (*pfn_notify)(cl_event event, cl_int event_command_status, void* user_data),
                          void* user_data) {
    return ROUTE(clSetEventCallback)(event, command_exec_callback_type, pfn_notify, user_data);
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint arg_index, size_t arg_size, const void* arg_value) {
    return ROUTE(clSetKernelArg)(kernel, arg_index, arg_size, arg_value);
}
