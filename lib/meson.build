lib_sources = files(
  'base/archive.cpp',
  'base/dims.cpp',
  'base/element.cpp',
  'base/error.cpp',
  'base/error_handler.cpp',
  'base/files.cpp',
  'base/flags.cpp',
  'base/shared.cpp',
  'base/sleep.cpp',
  'base/status_name.cpp',
  'base/text.cpp',
  'base/unicode.cpp',
  'runtime/command_scope.cpp',
  'runtime/context.cpp',
  'runtime/device.cpp',
  'runtime/device_select.cpp',
  'runtime/dispatch.cpp',
  'runtime/event.cpp',
  'runtime/event_list.cpp',
  'runtime/executor.cpp',
  'runtime/exit.cpp',
  'runtime/handover.cpp',
  'runtime/issue.cpp',
  'runtime/monitor.cpp',
  'runtime/newer_entries.cpp',
  'runtime/node.cpp',
  'runtime/operation.cpp',
  'runtime/pending.cpp',
  'runtime/platform.cpp',
  'runtime/queue.cpp',
  'runtime/queue_state.cpp',
  'runtime/sub_devices.cpp',
  'runtime/submit.cpp',
  'runtime/trace.cpp',
  'runtime/trace_report.cpp',
  'runtime/tracker.cpp',
  'runtime/user_event.cpp',
  'runtime/wait.cpp',
  'memory/acquire.cpp',
  'memory/buffer_builder.cpp',
  'memory/copy.cpp',
  'memory/copy_crew.cpp',
  'memory/external.cpp',
  'memory/fill.cpp',
  'memory/host_copy.cpp',
  'memory/image.cpp',
  'memory/image_builder.cpp',
  'memory/image_copy.cpp',
  'memory/image_fill.cpp',
  'memory/image_format.cpp',
  'memory/image_map.cpp',
  'memory/image_transfer.cpp',
  'memory/map.cpp',
  'memory/map_state.cpp',
  'memory/memory.cpp',
  'memory/memory_spec.cpp',
  'memory/migrate.cpp',
  'memory/pinned.cpp',
  'memory/pinned_block.cpp',
  'memory/pool.cpp',
  'memory/range.cpp',
  'memory/rect.cpp',
  'memory/region.cpp',
  'memory/sampler.cpp',
  'memory/staging.cpp',
  'memory/staging_engine.cpp',
  'memory/sub_buffer.cpp',
  'memory/sub_buffer_store.cpp',
  'memory/svm.cpp',
  'memory/svm_allocator.cpp',
  'memory/svm_buffer.cpp',
  'memory/transfer.cpp',
  'program/arg.cpp',
  'program/arg_check.cpp',
  'program/cache.cpp',
  'program/cache_store.cpp',
  'program/can_be_split.cpp',
  'program/compile.cpp',
  'program/expand_source.cpp',
  'program/kernel.cpp',
  'program/kernel_builder.cpp',
  'program/kernel_op.cpp',
  'program/late_release.cpp',
  'program/launch.cpp',
  'program/launch_plan.cpp',
  'program/layout.cpp',
  'program/lexer.cpp',
  'program/literal.cpp',
  'program/map_log.cpp',
  'program/options.cpp',
  'program/param.cpp',
  'program/pro_que.cpp',
  'program/probe.cpp',
  'program/program.cpp',
  'program/program_builder.cpp',
  'program/program_object.cpp',
  'program/recipe.cpp',
  'program/saved_format.cpp',
  'program/saved_program.cpp',
  'program/signatures.cpp',
  'program/source_file.cpp',
  'program/spirv.cpp',
  'program/svm_launch.cpp',
  'program/type_probe.cpp',
  'flow/chain.cpp',
  'flow/pipeline.cpp',
  'flow/stream.cpp',
  'offload/bundle.cpp',
  'offload/bundle_format.cpp',
  'offload/instance.cpp',
  'offload/load.cpp',
  'offload/recorder.cpp',
  'offload/stand_in.cpp',
)

public_include = include_directories('../include')
lib_deps = [opencl_dep, dependency('threads')]
if not on_windows
  lib_deps += dependency('dl')
endif
lib_common_args = ['-DOCLPP_VERSION="@0@"'.format(meson.project_version()), '-DCL_USE_DEPRECATED_OPENCL_1_2_APIS']
lib_args = lib_common_args
module_args = []
if on_windows and get_option('default_library') != 'static'
  lib_args += '-DOCLPP_BUILDING_DLL'
  module_args += '-DOCLPP_BUILDING_MODULE_DLL'
endif

subdir('package')
oclpp_lib = library('oclpp', lib_sources, cpp_args: lib_args, include_directories: public_include, dependencies: lib_deps, kwargs: library_settings)

oclpp_dep = declare_dependency(
  link_with: oclpp_lib,
  include_directories: public_include,
  dependencies: lib_deps + clhpp_dep,
)
meson.override_dependency('oclpp', oclpp_dep)

install_subdir('../include/oclpp', install_dir: get_option('includedir'))
import('pkgconfig').generate(oclpp_lib, description: 'A C++20 object library for OpenCL', libraries: lib_deps)

subdir('interop')
subdir('offload/tool')
