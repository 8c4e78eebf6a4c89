test_args = [
  '-DSOURCE_ROOT="@0@"'.format(meson.project_source_root()),
  '-DORAKSIL_BINARY="@0@"'.format(oraksil.full_path()),
]
simulation = files('balance/simulation.c')

tools = {
  'balance': ['balance/main.c', simulation],
  'company': ['bench/company.c', 'bench/measure.c'],
  'fanout': 'bench/peers/fanout.c',
  'echo': 'bench/peers/echo.c',
  'load': ['bench/link.c', 'bench/load.c', 'bench/measure.c', 'bench/workloads.c'],
}
foreach name, sources : tools
  executable(name, sources, c_args: test_args, dependencies: [server, uv, openssl], build_by_default: false)
endforeach

shared_module('hold', 'bench/hold.c', build_by_default: false)

check = dependency('check', version: '>=0.15', required: false)
if not check.found()
  subdir_done()
endif

vast_limit = shared_module('vast_limit', 'heavy/vast_limit.c', build_by_default: false)
test_args += '-DVAST_LIMIT_LIBRARY="@0@"'.format(vast_limit.full_path())

support = static_library(
  'support',
  'support/browser.c',
  'support/client.c',
  'support/database.c',
  'support/fixture.c',
  'support/flood.c',
  'support/json.c',
  'support/network.c',
  'support/process.c',
  'support/sim.c',
  'support/sim_play.c',
  'support/sim_store.c',
  'support/sim_bus.c',
  'support/test.c',
  'support/web.c',
  'support/wire.c',
  'support/witness.c',
  c_args: test_args,
  dependencies: [server, uv, check, sqlite],
  build_by_default: false,
)

suites = {
  'unit': [
    'unit/addresses.c',
    'unit/arena.c',
    'unit/baseball.c',
    'unit/budgets.c',
    'unit/chaos.c',
    'unit/chaos_checks.c',
    'unit/coach.c',
    'unit/common.c',
    'unit/connections.c',
    'unit/contract.c',
    'unit/daily.c',
    'unit/data.c',
    'unit/framing.c',
    'unit/hangman.c',
    'unit/history.c',
    'unit/json.c',
    'unit/keys.c',
    'unit/limits.c',
    'unit/node_results.c',
    'unit/nodes.c',
    'unit/random_play.c',
    'unit/ratings.c',
    'unit/records.c',
    'unit/rogue.c',
    'unit/room_clocks.c',
    'unit/room_members.c',
    'unit/rooms.c',
    'unit/saving.c',
    'unit/screens.c',
    'unit/stored_matches.c',
    'unit/stored_rooms.c',
    'unit/templates.c',
    'unit/tickets.c',
    'unit/typed_words.c',
    simulation,
  ],
  'integration': [
    'integration/accounts.c',
    'integration/admin.c',
    'integration/bad_clients.c',
    'integration/bots.c',
    'integration/command_line.c',
    'integration/crashes.c',
    'integration/floods.c',
    'integration/formats.c',
    'integration/protocol.c',
    'integration/replays.c',
    'integration/room_crashes.c',
    'integration/sockets.c',
    'integration/storage.c',
    'integration/text.c',
    'integration/tls.c',
    'integration/together.c',
    'integration/web.c',
  ],
  'heavy': [
    'heavy/install.c',
    'heavy/memory.c',
    'heavy/migrate.c',
    'heavy/nodes.c',
    'heavy/outages.c',
    'heavy/lost_replies.c',
    'heavy/page.c',
    'heavy/remote.c',
    'heavy/web_clients.c',
  ],
}
foreach name, sources : suites
  runner = executable(
    name + '-tests',
    sources,
    'support/runner.c',
    name == 'integration' ? [] : 'store.c',
    c_args: test_args + ['-DON_POSTGRES=@0@'.format(name == 'heavy' ? 1 : 0)],
    link_with: support,
    link_depends: name == 'heavy' ? [vast_limit] : [],
    dependencies: [server, uv, check, sqlite, openssl],
    build_by_default: false,
  )
  test(name, runner, depends: oraksil, timeout: 1800)
endforeach

if cc.has_argument('-fsanitize=fuzzer-no-link')
  # A real Argon2 hash would take as long as a thousand inputs.
  cheap_hashes = '-Wl,--wrap=crypto_pwhash_argon2id_str'
  foreach name : ['commands', 'core', 'framer', 'json', 'proxy', 'template', 'web']
    executable(
      'fuzz-' + name,
      'fuzz' / name + '.c',
      'fuzz/harness.c',
      c_args: test_args,
      link_args: ['-fsanitize=fuzzer', cheap_hashes],
      link_with: support,
      dependencies: [server, uv, check, sqlite],
      build_by_default: false,
    )
  endforeach
endif
