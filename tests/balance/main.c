// Usage: balance [RUNS [DATA_DIR]]. Prints how often each way of playing clears the roguelike.
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>

#include "server/app/registry.h"
#include "tests/balance/simulation.h"

int main(int argc, char **argv)
{
    int runs = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 20000;
    Report report = {0};
    Content *content = sodium_init() < 0 || runs < 1
                           ? NULL
                           : content_load(SOURCE_ROOT "/data", argc > 2 ? argv[2] : NULL,
                                          registry_text_messages(), &report);
    if (!content) {
        fprintf(stderr, "%susage: balance [RUNS [DATA_DIR]]\n", buffer_string(&report.faults));
        return EXIT_FAILURE;
    }
    puts("House bots, alone and in parties of 2, 3 and 4:");
    for (int strength = 0; strength <= STRENGTH_HARD; strength++) {
        for (int heroes = 1; heroes <= 4; heroes++)
            printf("%5.1f%% ", simulation_party_rate(content, heroes, strength,
                                                     heroes == 1 ? runs : MIN(runs, 4000)));
        puts(strength_names[strength]);
    }
    fflush(stdout);
    puts("Alone:");
    for (int policy = 0; policy < POLICIES; policy++)
        printf("%5.1f%%  %s\n", simulation_clear_rate(content, policy, runs), policy_names[policy]);
    content_release(content);
    report_fini(&report);
    return EXIT_SUCCESS;
}
