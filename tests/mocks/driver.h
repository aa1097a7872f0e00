/*
 * What the mock CUDA and OpenCL drivers share. They check each call as a strict driver would, and
 * run no kernel: all that is read back is zeros.
 *
 * MOCK_CARDS lists the cards, between spaces; the default is one "good". Also: "small" (1 MiB),
 * "old" (compute capability 2.0, or OpenCL 1.1), "mapping" (shares host memory, as NVIDIA does),
 * "integrated" (its memory is the host's, and CUDA finds none of it free), and for CUDA "future"
 * and "prohibited", for OpenCL "no-doubles" and "cpu".
 *
 * MOCK_CAPABILITY, such as 86, makes them NVIDIA's cards of that compute capability.
 *
 * MOCK_HABIT is one of "crash", "hang", "exit" and "chatter", as the driver starts; "old-driver";
 * "no-platform"; "bad-build"; "watchdog", for CUDA cards that drive a display; "crash-at-launch"
 * and "hang-at-launch"; "rusticl", for a second OpenCL platform of that name, with no device. Both
 * drivers always take over SIGFPE, as PoCL does, and abort if they find MOCK_FORBIDDEN_DESCRIPTOR
 * open.
 */
#ifndef HMSX_TESTS_MOCKS_DRIVER_H
#define HMSX_TESTS_MOCKS_DRIVER_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

enum { MOCK_MOST_CARDS = 8, MOCK_FORBIDDEN_DESCRIPTOR = 200 };

/* A test finds this by the name "mock_ledger". */
typedef struct driver_ledger {
    atomic_long calls;
    long failing_call;              /* Counted from 1; 0 for none. */
    const char *failed_call;        /* Its name, once it has failed. */
    bool failed_in_release;         /* It frees or unmaps, and has done so all the same. */
    atomic_long objects;            /* Queues, memories, mappings and kernels that are held now. */
    atomic_long contexts, programs; /* Held now, too. */
    atomic_long builds, launches[MOCK_MOST_CARDS];
    atomic_size_t latest_group_size;
    atomic_bool may_stay;                /* CUDA was asked for the kernel that stays. */
    bool is_lost[MOCK_MOST_CARDS];       /* The test sets this: work on the card then fails. */
    atomic_int cuda_error;               /* Or this, for the next launch alone to return. */
    size_t taken_bytes[MOCK_MOST_CARDS]; /* And this, for another process's share. */
    atomic_size_t held_bytes[MOCK_MOST_CARDS];
    const char *misuse; /* A call that a real driver would not have taken. */
} driver_ledger;

#define MOCK_EXPORT __attribute__((visibility("default")))
MOCK_EXPORT extern driver_ledger mock_ledger;

int mock_card_count(void);
bool mock_card_is(int card, const char *kind);
void mock_card_name(int card, char *name, size_t size);
size_t mock_card_memory(int card);
int mock_capability(int otherwise);
bool mock_has_habit(const char *habit);

/* Takes memory from a card, if it has that much left. */
bool mock_take_memory(int card, size_t bytes);

/* Each counts a call, and returns whether it is the one to fail. */
bool mock_fails(const char *call);
bool mock_release_fails(const char *call);

/* Returns `is_wrong`, and notes the call if so. */
bool mock_misused(bool is_wrong, const char *call);

void mock_start(void);
void mock_build(void);
void mock_launch(int card, size_t group_size);

#endif
