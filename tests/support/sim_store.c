#include "tests/support/sim_store.h"

#include "server/store/driver.h"
#include "server/store/internal.h"

static Sim *victim;
static const SqlDriver *real;
static bool writes;

static void run(Sql *sql, size_t slot, const SqlValue *values, size_t count)
{
    if (victim->store_fault == STORE_IS_AWAY)
        sql_fail(sql, "it is away");
    else
        real->run(sql, slot, values, count);
}

static void begin(Sql *sql)
{
    writes = true;
    real->begin(sql);
}

static void end(Sql *sql)
{
    real->end(sql);
    if (writes && victim->store_fault == STORE_LOSES_A_REPLY) {
        victim->store_fault = STORE_WORKS;
        sql_fail(sql, "the reply to its commit is lost");
    }
    writes = false;
}

void sim_store_run_with_fault(Sim *sim, Job *job)
{
    Sql *sql = sim->app.runtime.store->sql;
    victim = sim;
    real = sql->driver;
    SqlDriver faulty = *real;
    faulty.run = run;
    faulty.begin = begin;
    faulty.end = end;
    sql->driver = &faulty;
    job_run(job);
    sql->driver = real;
}
