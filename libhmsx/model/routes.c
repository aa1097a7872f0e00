#include "routes.h"

#include "common/sizes.h"

#include <string.h>

/* A set of states is an array of these, with one bit for each state. */
typedef uint64_t word;
enum { WORD_BITS = 64 };

typedef struct search {
    size_t words;
    word *neighbours; /* A set for each state. */
    word *leaking, *reached, *newest, *next;
} search;

size_t routes_working_bytes(size_t states)
{
    return (states + 4) * pieces(states, WORD_BITS) * sizeof(word);
}

static void put_state(word *set, size_t state, bool is_in)
{
    set[state / WORD_BITS] |= (word)is_in << state % WORD_BITS;
}

/* Goes one hop further. Returns whether that reached a new state. */
static bool widen(const search *self)
{
    memset(self->next, 0, self->words * sizeof(word));
    for (size_t w = 0; w < self->words; w++) {
        for (word left = self->newest[w]; left; left &= left - 1) {
            const size_t state = w * WORD_BITS + (size_t)__builtin_ctzll(left);
            for (size_t to = 0; to < self->words; to++)
                self->next[to] |= self->neighbours[state * self->words + to];
        }
    }
    word any = 0;
    for (size_t w = 0; w < self->words; w++) {
        self->newest[w] = self->next[w] & ~self->reached[w];
        self->reached[w] |= self->newest[w];
        any |= self->newest[w];
    }
    return any != 0;
}

static void follow_from(generator *self, const search *routes, size_t start)
{
    memset(routes->reached, 0, routes->words * sizeof(word));
    put_state(routes->reached, start, true);
    memcpy(routes->newest, routes->reached, routes->words * sizeof(word));
    int32_t hops = 0;
    while (widen(routes))
        hops++;
    self->most_hops = hops > self->most_hops ? hops : self->most_hops;

    size_t reached = 0;
    for (size_t w = 0; w < routes->words; w++) {
        reached += (size_t)__builtin_popcountll(routes->reached[w]);
        if (routes->reached[w] & routes->leaking[w])
            self->conserving[start] = false;
    }
    self->is_connected &= reached == self->states;
}

void follow_routes(generator *self, void *working_space)
{
    const size_t states = self->states, words = pieces(states, WORD_BITS);
    word *sets = memset(working_space, 0, routes_working_bytes(states));
    const search routes = {words,        sets + 4 * words, sets,
                           sets + words, sets + 2 * words, sets + 3 * words};
    for (size_t i = 0; i < states; i++) {
        put_state(routes.leaking, i, !self->conserving[i]);
        for (size_t w = 0; w < words; w++) {
            word set = 0;
            for (size_t j = w * WORD_BITS; j < smaller(states, (w + 1) * WORD_BITS); j++)
                put_state(&set, j % WORD_BITS, self->rates[i * states + j] != 0);
            routes.neighbours[i * words + w] = set;
        }
    }
    for (size_t start = 0; start < states; start++)
        follow_from(self, &routes, start);
}
