common_lib = static_library(
  'common',
  'address.c',
  'buffer.c',
  'deadline.c',
  'fair_queue.c',
  'file.c',
  'likeness.c',
  'log.c',
  'memory.c',
  'random.c',
  'report.c',
  'sheet.c',
  'unicode.c',
  include_directories: root,
  dependencies: [sodium, utf8proc, csv, cjson],
)
common = declare_dependency(link_with: common_lib, include_directories: root, dependencies: sodium)
