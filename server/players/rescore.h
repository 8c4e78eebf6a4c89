// Once a day, brings the stored scores up to date: a rating's falls while its player stays away.
#pragma once

#include "server/runtime/runtime.h"

typedef struct {
    Runtime *runtime;
    Deadline deadline;
    Job job;
    int32_t day;   // that is being done, or has been
    int64_t after; // the last player done
    bool complete, failed;
} Rescore;

void rescore_init(Rescore *rescore, Runtime *runtime);
void rescore_fini(Rescore *rescore);
