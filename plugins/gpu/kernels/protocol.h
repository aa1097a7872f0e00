/*
 * What the host and the kernels both read: the first file of every program, and a C header.
 *
 * Kernels see four memories. "Partials" and its "annex" hold the buffers, "store" all else that
 * stays on the device, and "results" what goes to the host. A name that ends in _at is an offset in
 * bytes.
 *
 * A "row" is the S partials of one pattern in one category. `real` is the type of partials and
 * matrices; `wide` is double wherever the program has it, and else float.
 */
#ifndef HMSX_GPU_PROTOCOL_H
#define HMSX_GPU_PROTOCOL_H

#ifdef __OPENCL_VERSION__
typedef long i64;
typedef ulong u64;
#else
typedef long long i64;
typedef unsigned long long u64;
#endif
typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned int u32;

/* Each family has its own way to walk a tree. The general one also has nearly all other kernels. */
#define FAMILY_GENERAL 0
#define FAMILY_FOUR 1
#define FAMILY_TENSOR_20 2
#define FAMILY_TENSOR_64 3

enum {
    SITE_ORDERS = 3, /* The log-likelihood and two derivatives. */
    TILE = 4,        /* A column of a matrix is read this many entries at a time. */
    WALK_THREADS = 512,
    TENSOR_THREADS = 256,
    STREAM_THREADS = 256,
    PLAIN_THREADS = 256, /* The largest group of any kernel but a walk. */
    SCALED_BYTES = 16,   /* A `wide`, then at byte 8 its 64-bit exponent. */
    FACTOR_BYTES = 24,   /* What build_matrices keeps in shared memory for an eigenvalue. */
    LINK_BYTES = 32,     /* What a walk with four states keeps there for a step's addresses. */
    STRIP = 32,          /* Buffers are cut into strips of this many patterns. */
    MOST_TERMS = 48,     /* Of a series. */
    CARRIED_WORDS = 90
};

/*
 * The tensor families keep a second copy of each matrix, so that a warp's load is one stretch of
 * memory: the tiles of the four columns that one instruction takes lie side by side. These are
 * columns 4 apart in each whole 16, and then the four that are left. The row is a multiple of 4.
 */
#define WOVEN_START(length) ((((length) + 1) * (length) + 15) / 16 * 16)
#define WOVEN_POSITION(length, row, column)                                                        \
    ((column) < (length) / 16 * 16                                                                 \
         ? ((column) / 16 * 16 + (column) % 4 * 4) * (length) + (row)*4 + (column) % 16 / 4 * 4    \
         : (column) / 4 * 4 * (length) + (row)*4 + (column) % 4 * 4)

/* ---- A message: recipes, steps, tasks, and the `wide` numbers that they point into ---- */

enum recipe_kind {
    RECIPE_REAL,    /* exp(Q rate length), or a derivative; `numbers` has C rates. */
    RECIPE_COMPLEX, /* The same, with pairs of eigenvalues. */
    RECIPE_GIVEN    /* `numbers` has the row sum, then [C][S][S] values. */
};

/* How to make one matrix. */
struct recipe {
    u64 length; /* The bits of a double. */
    u32 matrix, numbers;
    u32 eigen; /* A slot; with by_category, the position of C sources among the numbers. */
    u8 kind, order, by_category;
    u8 terms; /* Without by_category: those of a series that is not squared, or 0. */
};

/* What one category of a matrix is made from: with terms, a series, as in hmsx_series. */
struct source {
    u64 mean; /* The bits of a double. */
    u32 slot;
    u16 terms, squarings;
};

/* Bits that say how a step takes an operand. With none, it is a row of a buffer as it stands. */
enum {
    FORM_ABSENT = 1 << 0,      /* All ones. Only the second operand can be absent. */
    FORM_FREQUENCIES = 1 << 1, /* Lone only: a slot of frequencies. */
    FORM_STATES = 1 << 2,      /* A tip that holds states. */
    FORM_HELD = 1 << 3,        /* First only: the track's latest result, still in its registers. */
    FORM_OLD = 1 << 4,         /* Not written by this launch, so it may be fetched early. */
    FORM_MATRIX = 1 << 5,      /* Multiplied by its matrix. */
    FORM_TRANSPOSED = 1 << 6,  /* With FORM_MATRIX, for a lone operand: by the transpose. */
    FORM_RECIPE = 1 << 7       /* With FORM_MATRIX: the index is that of a recipe. */
};

enum step_action {
    STEP_STORE, /* destination = first * second, state by state. */
    STEP_HOLD,  /* The same, but only the track's next step reads it, so it is not stored. */
    /*
     * Adds `first` to the site's likelihood, or to its derivative of order `destination`. `second`
     * is the slot of the frequencies, and `second_matrix` the position of C weights with exponents.
     */
    STEP_TERM,
    /* For combine_matrices. `first` is the position of the result's row sum. */
    STEP_PRODUCT,
    STEP_SUM,
    STEP_TRANSPOSE,
    /*
     * For the gradients: `first` is the pre-order buffer and `second` the post-order one. In a
     * cross product, `first_matrix` is the position of the edge's length. For adjoints, `first` is
     * the parent's buffer and `second` the sibling's, and the next step's `second` is the node's.
     */
    STEP_EDGE,
    /*
     * Added to STEP_STORE or STEP_HOLD, with four states. Track 0 takes `width` such steps in turn,
     * with no barrier. Each joins the held row with another, each through a matrix.
     */
    STEP_ON_PATH = 1 << 7
};

/* Steps come in rounds. Those of a round are independent, and track k takes the k-th. */
struct step {
    u8 action;
    u8 width; /* In the first step of a round, how many it has. */
    u8 first_form, second_form;
    u32 destination;
    u32 first, first_matrix;
    u32 second, second_matrix;
};

enum {
    TASK_RESUMES = 1 << 0, /* The sites' sums start from those that an earlier launch left. */
    TASK_SUSPENDS = 1 << 1 /* It leaves them, for a later launch or the host to finish. */
};

/* One partition's work in a walk. Each group takes a block of its patterns through all steps. */
struct task {
    u32 first_group;
    u32 first_position, pattern_count; /* In the list of patterns sorted by partition. */
    u32 first_step, step_count;
    u16 orders; /* How many of SITE_ORDERS its terms give. */
    u16 flags;
};

/* ---- Results ---- */

/*
 * One group's weighted sums, as halves of doubles, the low one first. Each half is written in one
 * piece with the launch's ticket, so the host can tell that it has arrived without a fence.
 */
struct record {
    u64 words[8]; /* ticket << 32 | half */
};

/* ---- A walk that stays for the next plan: see stay.cl ---- */

enum { MAIL_WORDS = 2048 };

/* The fields of the frame that one plan's walk does not share with the next. */
struct letterhead {
    u32 steps_at, tasks_at, numbers_at;
    u32 recipe_count, task_count, message_bytes;
    u32 latest_eigen, flags;
};

/* The start of the results. Calls and answers have a ticket in their high half. */
struct mailbox {
    u64 call; /* From the host: how many words the letter has. */
    u64 apart_from_call[15];
    u64 answers[2]; /* By the ticket's parity: 1 if the letter was taken, and 0 if the walk left. */
    u64 apart_from_answers[14];
    u64 letter[MAIL_WORDS]; /* A letterhead, and then a message. */
};

/* The start of the store. The message follows. */
struct gate {
    u32 verdicts[2]; /* By the ticket's parity: ticket << 1, plus 1 if its plan is to be run. */
    u32 apart_from_verdicts[30];
    u32 arrivals; /* How many groups have ended the latest plan. */
    u32 apart_from_arrivals[23];
    struct letterhead letterhead;
};

/* No launch has the ticket 0, and parities alternate. */
#define NEXT_TICKET(ticket) ((ticket) == 0xffffffffu ? 2 : (ticket) + 1)

/* ---- The parameters of every kernel ---- */

enum {
    FRAME_UNSORTED = 1 << 0, /* A pattern is not its position in the sorted list. */
    FRAME_MIRROR = 1 << 1,   /* Site values go to the results too. */

    FRAME_BUILDS = 1 << 2,    /* The walk also builds the message's matrices. */
    FRAME_BY_PATTERN = 1 << 3 /* Edge derivatives leave each pattern's value in the work area. */
};

struct frame {
    /* A strip is real [C][row_length][strip_width], then int [C][strip_width] exponents. */
    u64 buffer_bytes, strip_bytes, exponents_at;

    /* In the store. */
    u64 tips_at;        /* u16 [tips][N] */
    u64 matrices_at;    /* real [matrices][C][square_length]; column S is the row sum. */
    u64 eigens_at;      /* Each has eigen_bytes: an eigen_system, or a jump_system in its place. */
    u64 powers_at;      /* double [slots][MOST_TERMS][S][column_length]: see series.cl. */
    u64 frequencies_at; /* wide [models][C][S + 1]: mantissas, then their exponent. */
    u64 weights_at;     /* double [N] */
    u64 sorted_at;      /* u32 [N] */
    u64 sites_at;       /* double [SITE_ORDERS][N] */
    u64 sums_at;        /* scaled [SITE_ORDERS][N] */
    u64 work_at;        /* wide [], for gradients and squarings */

    /* In the results, after the mailbox and the records. */
    u64 mirror_at; /* double [SITE_ORDERS][N] */

    u32 annex_start; /* The first buffer that lies in the annex. */
    u32 eigen_bytes;
    u32 states, categories, patterns;
    u32 row_length;  /* S, or more if rows are padded with zeros. */
    u32 strip_width; /* STRIP; in the general family, N if that is less. */
    u32 column_length, column_count;
    u32 square_length; /* Of one category of a matrix, with any woven copy. */
    u32 woven_at;      /* Where that copy starts, in entries; 0 if there is none. */

    /* A group of a walk has `slots` x `block` rows in hand, with row_threads threads for each. */
    u32 block, row_threads, slots;
    u32 tracks;          /* How many steps a round may have. */
    u32 chunk;           /* How many steps it keeps in shared memory. */
    u32 shared_spare_at; /* After the steps: the family's own space. */
    u32 shared_sums_at;  /* After that: the sites' sums. */

    /* This launch's message, which starts with the recipes. */
    u32 steps_at, tasks_at, numbers_at;
    u32 recipe_count, step_count, task_count;
    u32 carried_words; /* Its length, if it comes in the parameters; else 0. */
    u32 message_bytes;
    u32 latest_eigen; /* The slot that the last recipe names. */
    u32 ticket, flags;

    /* For prepare_powers, which extends those of latest_eigen. */
    u16 first_power, power_count;

    /* For the gradients. */
    u32 weights, rates; /* Positions among the numbers. */
    u32 shares;         /* Groups for each edge; in sum_tables, how many tables there are. */
    u32 first_table;    /* For adjoints: the first of the edges' categories that is wanted. */
    u32 span;           /* How many patches a group's square has on a side. */
};

/* With the memories, they fit in the 1,024 bytes that OpenCL promises. More would slow a launch. */
struct parameters {
    struct frame frame;
    u64 carried[CARRIED_WORDS];
};

#endif
