sources = files(
  'address_limits.c',
  'job.c',
  'memory_budget.c',
  'meter.c',
  'quota.c',
  'rate_limit.c',
)
