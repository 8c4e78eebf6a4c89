project(
  'oraksil',
  'c',
  version: '0.1.0',
  meson_version: '>=0.61',
  default_options: ['c_std=c11', 'warning_level=3', 'optimization=3', 'debug=true', 'b_lto=true'],
)

cc = meson.get_compiler('c')
add_project_arguments(
  '-D_GNU_SOURCE',
  '-DORAKSIL_VERSION="@0@"'.format(meson.project_version()),
  cc.get_supported_arguments(
    '-Wconversion',
    '-Wformat=2',
    '-Wmissing-prototypes',
    '-Wno-missing-field-initializers',
    '-Wno-sign-conversion',
    '-Wshadow',
    '-Wvla',
    '-fno-plt',
    '-fno-strict-aliasing', # messages are read through their descriptions
    '-fstack-protector-strong',
  ),
  language: 'c',
)

root = include_directories('.')
uv = dependency('libuv', version: '>=1.43')
cjson = dependency('libcjson', version: '>=1.7.13', include_type: 'system')
sqlite = dependency('sqlite3', version: '>=3.35')
sodium = dependency('libsodium')
utf8proc = dependency('libutf8proc')
math = cc.find_library('m', required: false)
csv = cc.find_library('csv', has_headers: 'csv.h')
cc.has_header('uthash.h', required: true)

openssl = dependency('openssl', version: '>=3.0', method: 'pkg-config', required: false)
wslay = cc.find_library('wslay', has_headers: 'wslay/wslay.h', required: false)
llhttp = dependency('libllhttp', version: '>=8', method: 'pkg-config', required: false)
# Debian 12 has llhttp only as sources, in the package node-llhttp.
llhttp_sources = '/usr/share/llhttp'
if not llhttp.found() and import('fs').exists(llhttp_sources / 'llhttp.c')
  llhttp_headers = include_directories('/usr/share/include/llhttp', is_system: true)
  llhttp = declare_dependency(
    include_directories: llhttp_headers,
    link_with: static_library(
      'llhttp',
      llhttp_sources / 'api.c',
      llhttp_sources / 'http.c',
      llhttp_sources / 'llhttp.c',
      c_args: '-w',
      include_directories: llhttp_headers,
      build_by_default: false,
    ),
  )
endif
has_web = llhttp.found() and wslay.found() and openssl.found()
postgres = dependency('libpq', version: '>=14', method: 'pkg-config', required: false)
summary(
  {
    'TLS (OpenSSL)': openssl.found(),
    'Web page and metrics (llhttp, wslay, OpenSSL)': has_web,
    'Several nodes (libpq)': postgres.found(),
  },
  section: 'Optional parts',
  bool_yn: true,
)

subdir('common')
subdir('protocol')
subdir('server')

prefix = get_option('prefix')
data_folder = get_option('datadir') / 'oraksil'
data_from_binary = run_command(
  'realpath',
  '--canonicalize-missing',
  '--no-symlinks',
  '--relative-to=' + (prefix / get_option('bindir')),
  prefix / data_folder,
  check: true,
).stdout().strip()
source_data = meson.project_source_root() / 'data'

oraksil = executable(
  'oraksil',
  server_sources,
  c_args: [
    '-DORAKSIL_DATA_FROM_BINARY="@0@"'.format(data_from_binary),
    '-DORAKSIL_SOURCE_DATA="@0@"'.format(source_data),
  ],
  dependencies: [server, uv],
  install: true,
)
install_subdir(
  'data',
  install_dir: data_folder,
  strip_directory: true,
  exclude_files: ['README.md', 'screenshot.png'],
)

install_man('server/oraksil.1')
# The manual keeps its folders, so that its links hold.
manual_folder = get_option('datadir') / 'doc/oraksil'
manual = {
  '': 'README.md',
  'data': ['data/README.md', 'data/screenshot.png'],
  'protocol': 'protocol/README.md',
  'server': ['server/CHANGELOG.md', 'server/OPERATING.md', 'server/README.md'],
  'tests': 'tests/README.md',
}
foreach folder, pages : manual
  install_data(pages, install_dir: manual_folder / folder)
endforeach
install_subdir(
  'scripts/bots',
  install_dir: manual_folder / 'scripts',
  exclude_directories: '__pycache__',
)
configure_file(
  input: 'server/oraksil.service.in',
  output: 'oraksil.service',
  configuration: {'bindir': prefix / get_option('bindir')},
  install_dir: 'lib/systemd/system',
)

subdir('tests')
