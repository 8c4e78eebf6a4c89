#include <stdlib.h>

#include "server/store/driver.h"
#include "server/store/store.h"

const bool store_has_postgres = false;

static void close_nothing(Sql *sql)
{
    free(sql);
}

Sql *postgres_open(const char *url)
{
    (void)url;
    static const SqlDriver driver = {.close = close_nothing};
    Sql *sql = memory_copy(&(Sql){&driver}, sizeof *sql);
    sql_fail(sql, "this oraksil was built without libpq, and so without PostgreSQL");
    return sql;
}
