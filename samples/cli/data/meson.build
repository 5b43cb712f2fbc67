data_deps = [oclpp_dep, fmt_dep, png_dep]
data_include = include_directories('..')

data_dep = declare_dependency(
  link_with: static_library(
    'data',
    'array.cpp',
    'convert.cpp',
    'file.cpp',
    'input.cpp',
    'npy.cpp',
    'npy_header.cpp',
    'output.cpp',
    'png_read.cpp',
    'png_write.cpp',
    'signals.cpp',
    'table_columns.cpp',
    'table_layout.cpp',
    'table_number.cpp',
    'table_read.cpp',
    'table_rows.cpp',
    'table_survey.cpp',
    'table_write.cpp',
    include_directories: data_include,
    dependencies: data_deps,
    override_options: unity_options + (optimises_loops ? ['optimization=2'] : []),
  ),
  include_directories: data_include,
  dependencies: data_deps,
)
