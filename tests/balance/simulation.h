// Whole roguelike runs under fixed ways of playing, on the real rules. Potions are always sold.
#pragma once

#include "server/content/content.h"

typedef enum {
    POLICY_RANDOM,
    POLICY_ATTACK,
    POLICY_SPECIAL,
    POLICY_GAMBLE,
    POLICY_HEAL_WHEN_LOW, // heal below 40% HP, else attack
    POLICY_BEST_BLIND,
    POLICY_BEST,
    POLICIES,
} Policy;

extern const char *const policy_names[];

// The percentage of runs that so many house bots clear together; one plays alone.
double simulation_party_rate(const Content *content, int heroes, Strength strength, int runs);
// The percentage of runs cleared. Every policy meets the same keys.
double simulation_clear_rate(const Content *content, Policy policy, int runs);
