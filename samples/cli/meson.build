# Files and the samples' checks run to gigabytes, so their loops are optimised in every build but a sanitizer's.
optimises_loops = get_option('b_sanitize') == 'none'

subdir('measure')

cli_deps = {}
foreach name, package : {'fmt': 'libfmt-dev', 'libpng': 'libpng-dev', 'CLI11': 'libcli11-dev', 'nlohmann_json': 'nlohmann-json3-dev'}
  cli_deps += {name: dependency(features['cli'].allowed() ? name : '', required: false)}
  if features['cli'].require(cli_deps[name].found(), error_message: f'@name@ is missing (Debian and Ubuntu: @package@)').disabled()
    subdir_done()
  endif
endforeach
fmt_dep = cli_deps['fmt']
# A system's fmt is built for one standard library, which need not be this build's.
if fmt_dep.type_name() != 'internal' and not cpp.links('#include <fmt/core.h>\nint main() { return fmt::format("{}", 1).empty(); }', dependencies: fmt_dep, name: 'fmt')
  fmt_dep = declare_dependency(compile_args: '-DFMT_HEADER_ONLY', dependencies: fmt_dep.partial_dependency(compile_args: true))
endif
png_dep = cli_deps['libpng']

subdir('data')

oclpp_command = executable(
  'oclpp',
  'main.cpp',
  'arguments/arguments.cpp',
  'arguments/describe_buffer.cpp',
  'arguments/describe_image.cpp',
  'arguments/device_array.cpp',
  'arguments/formula.cpp',
  'arguments/generate.cpp',
  'arguments/kernel_file.cpp',
  'arguments/numbers.cpp',
  'arguments/plain_argument.cpp',
  'arguments/sample_inputs.cpp',
  'arguments/sample_words.cpp',
  'arguments/sampler_argument.cpp',
  'arguments/source.cpp',
  'commands/bench.cpp',
  'commands/cache.cpp',
  'commands/check.cpp',
  'commands/info.cpp',
  'commands/launches.cpp',
  'commands/list.cpp',
  'commands/run_file.cpp',
  'commands/run_sample.cpp',
  'commands/setup.cpp',
  'commands/tune.cpp',
  'results/expectation.cpp',
  'results/outputs.cpp',
  'results/progress.cpp',
  'results/report.cpp',
  'results/standard_output.cpp',
  'results/tuning_report.cpp',
  dependencies: [cli_deps['CLI11'], cli_deps['nlohmann_json'], data_dep, measure_dep],
  # The work is done in the libraries, and CLI11 takes long to optimise.
  override_options: unity_options + 'optimization=0',
  install: true,
  install_rpath: get_option('prefix') / get_option('libdir'),
)
