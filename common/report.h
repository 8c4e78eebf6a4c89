// What reading the data files found, one line an entry, for the operator. Zeroed is empty.
#pragma once

#include "common/buffer.h"

typedef struct {
    Buffer faults;                     // these stop the server
    Buffer notes;                      // what was read, and what was passed over
    size_t fault_count, faults_listed; // past a limit they are only counted
} Report;

// A `line` of 0 means the file as a whole. An entry that is there already is not repeated.
void report_fault(Report *report, const char *path, int line, const char *format, ...)
    PRINTF_LIKE(4);
void report_note(Report *report, const char *path, int line, const char *format, ...)
    PRINTF_LIKE(4);
void report_fini(Report *report);
