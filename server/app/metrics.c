#include "server/app/metrics.h"

#include <inttypes.h>

static void describe(Buffer *out, const char *name, const char *type, const char *help)
{
    buffer_printf(out, "# HELP oraksil_%s %s\n# TYPE oraksil_%s %s\n", name, help, name, type);
}

static void write_number(Buffer *out, const char *name, uint64_t value, const char *help)
{
    describe(out, name, strstr(name, "_total") ? "counter" : "gauge", help);
    buffer_printf(out, "oraksil_%s %" PRIu64 "\n", name, value);
}

static void write_histogram(Buffer *out, const char *name, const Histogram *histogram,
                            const char *help)
{
    static const double bounds[] = {METER_BOUNDS_MS};
    describe(out, name, "histogram", help);
    uint64_t count = 0;
    for (size_t i = 0; i < METER_BUCKETS; i++) {
        buffer_printf(out, "oraksil_%s_bucket{le=\"", name);
        if (i < COUNT_OF(bounds))
            buffer_printf(out, "%g", bounds[i] / 1000);
        else
            buffer_append_string(out, "+Inf");
        buffer_printf(out, "\"} %" PRIu64 "\n", count += histogram->counts[i]);
    }
    buffer_printf(out, "oraksil_%s_sum %.3f\noraksil_%s_count %" PRIu64 "\n", name,
                  (double)histogram->sum_ms / 1000, name, count);
}

void metrics_write(const App *app, Buffer *out)
{
    const Runtime *runtime = &app->runtime;
    const Meter *meter = &runtime->meter;

    write_number(out, "connections", app->sessions.all.count, "Connections of players and bots.");
    write_number(out, "registered_players", HASH_COUNT(app->players.by_name),
                 "Accounts in memory.");
    write_number(out, "matches", app->players.open_matches, "Unfinished solo matches in memory.");
    write_number(out, "rooms", HASH_COUNT(app->rooms.by_code), "Open rooms.");
    write_number(out, "matches_started_total", (uint64_t)app->players.matches_started,
                 "Matches started, of any mode.");
    write_number(out, "requests_total", meter->requests, "Lines received.");
    describe(out, "refusals_total", "counter", "Requests refused.");
    BUFFER_EACH (&meter->refusals, RefusalCount, counted)
        buffer_printf(out, "oraksil_refusals_total{code=\"%s\"} %" PRIu64 "\n", counted->code,
                      counted->count);
    write_number(out, "memory_bytes", memory_budget_used(runtime), "Memory held for clients.");
    write_number(out, "memory_limit_bytes", runtime->memory.limit, "The budget for that memory.");
    write_number(out, "evictions_total", runtime->memory.evictions,
                 "Players and connections ended for holding the most memory.");
    write_number(out, "password_checks", runtime->jobs[LANE_HASH], "Hashes waiting or running.");
    write_histogram(out, "loop_delay_seconds", &meter->loop_delay,
                    "Time that a turn of the loop took, in whole milliseconds.");
    write_histogram(out, "flush_delay_seconds", &meter->flush_delay,
                    "Time from making a batch of changes to its being on disk.");
    write_number(out, "flush_failures_total", meter->flush_failures,
                 "Failed tries to write a batch.");
}
