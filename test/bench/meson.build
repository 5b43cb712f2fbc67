# Built on demand, since Boost.Compute takes long to compile.
benchmarks = []
# Module name: what else its benchmark needs.
graphics = on_windows ? {'d3d11': []} : {}
if not on_windows
  x_deps = [dependency('glx', required: false), dependency('x11', required: false)]
  gl_window = declare_dependency(sources: files('../support/gl_window.cpp'), include_directories: '..', dependencies: x_deps)
  graphics += x_deps[0].found() and x_deps[1].found() ? {'gl': [gl_window]} : {}
  graphics += has_vulkan_loader ? {'vulkan': [vulkan_loader_dep]} : {}
endif
foreach name, deps : graphics
  if name in module_deps
    benchmarks += executable(name + '_bench', name + '_bench.cpp', dependencies: [measure_dep, module_deps[name]] + deps, build_by_default: false)
  endif
endforeach

# Meson looks again for a dependency that was missing, but not for a header, and `./dev bench` installs Boost late.
boost_dep = dependency('boost', include_type: 'system', required: false)
has_peers = has_clhpp and (boost_dep.found() or cpp.has_header('boost/compute/core.hpp'))
no_peers = 'CLHPP or Boost.Compute is missing (Debian and Ubuntu: opencl-clhpp-headers libboost-dev)'
if not on_windows and features['benchmarks'].require(has_peers, error_message: no_peers).allowed()
  clblast_dep = dependency('clblast', required: false)
  benchmarks += [
    executable(
      'device_bench',
      ['boost_compute_kernels.cpp', 'device_bench.cpp', 'peers.cpp'] + (clblast_dep.found() ? ['clblast_kernels.cpp'] : []),
      cpp_args: clblast_dep.found() ? ['-DHAS_CLBLAST'] : [],
      dependencies: [measure_dep, boost_dep, clblast_dep],
      build_by_default: false,
    ),
    executable('launch_loop', 'launch_loop.cpp', dependencies: oclpp_dep, override_options: ['optimization=2'], build_by_default: false),
    executable('patterns_bench', 'patterns_bench.cpp', dependencies: measure_dep, override_options: ['optimization=2'], build_by_default: false),
    executable('algorithms_bench', 'algorithms_bench.cpp', dependencies: measure_dep, override_options: ['optimization=2'], build_by_default: false),
    executable('tools_bench', 'tools_bench.cpp', embed.process('tunable_gemm.cl'), dependencies: measure_dep, build_by_default: false),
    executable('first_result', '../../samples/quick_start.cpp', dependencies: oclpp_dep, build_by_default: false),
    executable('many_kernels', 'many_kernels.cpp', dependencies: oclpp_dep, build_by_default: false),
    executable('offload_start', 'offload_start.cpp', dependencies: oclpp_dep, build_by_default: false),
    null_driver,
  ]
  if not meson.is_cross_build()
    benchmarks += offload_tool
  endif
endif
nvcc = find_program('nvcc', required: false)
if not on_windows and is_variable('measure_dep')
  # Without its peers it is compiled, so that it stays right, and not linked.
  shapes = static_library('shapes', 'shapes_bench.cpp', dependencies: measure_dep, build_by_default: false)
  benchmarks += shapes
  if nvcc.found()
    cuda_peers = custom_target(
      input: 'cuda_peers.cu',
      output: 'libcuda_peers.so',
      depend_files: 'cuda_peers.hpp',
      # Without a soname, the program would find the library only when it is started in the build folder.
      command: [nvcc, '-O2', '-arch=native', '-shared', '-Xcompiler=-fPIC', '-Xlinker=-soname=libcuda_peers.so', '@INPUT@', '-lcublas', '-o', '@OUTPUT@'],
    )
    benchmarks += executable('shapes_bench', link_whole: shapes, link_with: cuda_peers, dependencies: measure_dep, build_by_default: false)
  endif
endif
if benchmarks.length() > 0
  alias_target('benchmarks', benchmarks)
endif
