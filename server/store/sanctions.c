#include "server/store/internal.h"

StoreStatus store_impose(Store *store, const Sanction *sanction)
{
    SQL_RUN(store->sql,
            "INSERT INTO sanctions (kind, subject, ends_at, reason) VALUES ($1, $2, $3, $4)"
            " ON CONFLICT (kind, subject)"
            " DO UPDATE SET ends_at = excluded.ends_at, reason = excluded.reason",
            SQL_TEXT(sanction->kind), SQL_TEXT(sanction->subject), SQL_INT(sanction->ends_at),
            SQL_TEXT(sanction->reason));
    return store_end(store, STORE_OK);
}

StoreStatus store_lift(Store *store, const Sanction *sanction)
{
    SQL_RUN(store->sql, "DELETE FROM sanctions WHERE kind = $1 AND subject = $2",
            SQL_TEXT(sanction->kind), SQL_TEXT(sanction->subject));
    return store_end(store, sql_changed(store->sql) ? STORE_OK : STORE_NOT_FOUND);
}

StoreStatus store_read_sanctions(Store *store, int64_t now, Buffer *sanctions)
{
    Sql *sql = store->sql;
    SQL_RUN(
        sql,
        "SELECT kind, subject, ends_at, reason FROM sanctions WHERE ends_at = 0 OR ends_at > $1",
        SQL_INT(now));
    while (sql_next_row(sql)) {
        Sanction *sanction = BUFFER_PUSH(sanctions, Sanction);
        SET_STRING(sanction->kind, sql_text(sql, 0));
        SET_STRING(sanction->subject, sql_text(sql, 1));
        sanction->ends_at = sql_int(sql, 2);
        SET_STRING(sanction->reason, sql_text(sql, 3));
    }
    return store_end(store, STORE_OK);
}
