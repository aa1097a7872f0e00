/* Makes a file's tree a rooted binary tree on an alignment's taxa. */
#include "array.h"
#include "cursor.h"
#include "names.h"

#include <math.h>

enum { NO_NODE = -1, SEVERAL_TAXA = -2 };

struct matcher {
    struct source source; /* The tree's, for messages. */
    const struct read_tree *tree;
    const struct read_alignment *alignment;
    struct names taxa, first_words;
    int *taxon_of_word; /* [first word], or SEVERAL_TAXA. */
    int *tip_of_taxon;  /* [taxon], a node of the tree or NO_NODE. */
    int *subtrees;      /* [node], the binary node that stands for its children so far. */
};

static bool index_first_word(struct matcher *matcher, int taxon)
{
    struct cursor cursor = {&matcher->source, matcher->alignment->names[taxon], 0};
    struct word word;
    if (!take_span(&cursor, strcspn(cursor.at, BLANKS), &word))
        return false;
    int known = names_find(&matcher->first_words, word.text);
    if (known != NO_NAME) {
        matcher->taxon_of_word[known] = SEVERAL_TAXA;
        return true;
    }
    matcher->taxon_of_word[matcher->first_words.count] = taxon;
    return names_add(&matcher->first_words, &matcher->source, word.text, 0);
}

static bool index_taxa(struct matcher *matcher)
{
    const struct read_alignment *alignment = matcher->alignment;
    for (int taxon = 0; taxon < alignment->taxon_count; taxon++) {
        matcher->tip_of_taxon[taxon] = NO_NODE;
        if (!names_add(&matcher->taxa, &matcher->source, alignment->names[taxon], 0) ||
            (alignment->names_have_titles && !index_first_word(matcher, taxon)))
            return false;
    }
    return true;
}

static const char *find_ignoring_case(const struct names *names, const char *text)
{
    for (int i = 0; i < names->count; i++) {
        if (same_word(text, names->list[i]->text))
            return names->list[i]->text;
    }
    return NULL;
}

static bool find_taxon(const struct matcher *matcher, int tip, int *taxon)
{
    const struct read_alignment *alignment = matcher->alignment;
    const char *name = matcher->tree->names[tip];
    int line = matcher->tree->lines[tip];

    *taxon = names_find(&matcher->taxa, name);
    if (*taxon != NO_NAME)
        return true;
    int word = names_find(&matcher->first_words, name);
    if (word != NO_NAME) {
        *taxon = matcher->taxon_of_word[word];
        return *taxon != SEVERAL_TAXA ||
               fail_at(&matcher->source, line,
                       "tip '%.200s' is ambiguous: several names in %.300s start with that word",
                       name, alignment->path);
    }

    const char *similar = find_ignoring_case(&matcher->taxa, name);
    if (similar == NULL)
        similar = find_ignoring_case(&matcher->first_words, name);
    if (similar != NULL)
        return fail_at(&matcher->source, line,
                       "tip '%.200s' is not in %.200s, which has '%.200s' (case matters)", name,
                       alignment->path, similar);
    return fail_at(&matcher->source, line, "tip '%.200s' is not in the alignment %.300s%s", name,
                   alignment->path,
                   is_digit(name[0]) ? " (is a TRANSLATE table missing, or a decimal comma used?)"
                                     : "");
}

static bool match_tips(struct matcher *matcher)
{
    const struct read_tree *tree = matcher->tree;
    const struct read_alignment *alignment = matcher->alignment;
    for (int node = 0; node < tree->node_count; node++) {
        matcher->subtrees[node] = NO_NODE;
        if (tree->names[node] == NULL)
            continue;
        int taxon;
        if (!find_taxon(matcher, node, &taxon))
            return false;
        if (matcher->tip_of_taxon[taxon] != NO_NODE)
            return fail_at(&matcher->source, tree->lines[node],
                           "tips '%.200s' and '%.200s' are the same taxon",
                           tree->names[matcher->tip_of_taxon[taxon]], tree->names[node]);
        matcher->tip_of_taxon[taxon] = node;
        matcher->subtrees[node] = taxon;
    }

    for (int taxon = 0; taxon < alignment->taxon_count; taxon++) {
        if (matcher->tip_of_taxon[taxon] == NO_NODE)
            return fail_at(&matcher->source, tree->lines[0],
                           "taxon '%.200s' of %.300s is missing from the tree, which has %d of the "
                           "%d taxa",
                           alignment->names[taxon], alignment->path, tree->tip_count,
                           alignment->taxon_count);
    }
    return true;
}

/*
 * Children come after their parent, so going backwards finishes each node before its parent. A
 * finished node adds its branch to its subtree's, and is joined to its finished siblings.
 */
static bool build(struct matcher *matcher, struct read_binary_tree *binary)
{
    const struct read_tree *tree = matcher->tree;
    int next = binary->tip_count;

    for (int node = tree->node_count - 1; node > 0; node--) {
        int subtree = matcher->subtrees[node];
        int *siblings = &matcher->subtrees[tree->parents[node]];
        binary->lengths[subtree] += tree->lengths[node];
        if (isinf(binary->lengths[subtree]))
            return fail_at(&matcher->source, tree->lines[node],
                           "branch lengths add up to more than a double holds");
        if (*siblings == NO_NODE) {
            *siblings = subtree;
            continue;
        }
        /* The first child of a node comes right after it, and makes the last join. */
        binary->added_branches += tree->parents[node] != node - 1;
        binary->parents[subtree] = binary->parents[*siblings] = next;
        *siblings = next++;
    }

    binary->parents[binary->node_count - 1] = NO_NODE;
    binary->lengths[binary->node_count - 1] = 0;
    for (int node = 0; node < binary->node_count; node++)
        binary->missing_lengths += isnan(binary->lengths[node]) != 0;
    return true;
}

bool read_match_tree(const struct read_tree *tree, const struct read_alignment *alignment,
                     struct read_binary_tree *binary, struct read_error *error)
{
    int taxa = alignment->taxon_count;
    *binary = (struct read_binary_tree){0};
    if (taxa < 2) {
        struct source source = {.path = alignment->path, .error = error};
        return fail_at(&source, 0, "a tree needs 2 or more taxa, and this has %d", taxa);
    }

    struct matcher matcher = {
        .source = {.path = tree->path, .error = error},
        .tree = tree,
        .alignment = alignment,
        .taxon_of_word = calloc((size_t)taxa, sizeof(int)),
        .tip_of_taxon = calloc((size_t)taxa, sizeof(int)),
        .subtrees = calloc((size_t)tree->node_count, sizeof(int)),
    };
    binary->tip_count = taxa;
    binary->node_count = 2 * taxa - 1;
    binary->parents = calloc((size_t)binary->node_count, sizeof *binary->parents);
    binary->lengths = calloc((size_t)binary->node_count, sizeof *binary->lengths);

    bool ok = matcher.taxon_of_word != NULL && matcher.tip_of_taxon != NULL &&
              matcher.subtrees != NULL && binary->parents != NULL && binary->lengths != NULL;
    ok = ok ? index_taxa(&matcher) && match_tips(&matcher) && build(&matcher, binary)
            : fail_for_memory(&matcher.source);

    names_free(&matcher.taxa);
    names_free(&matcher.first_words);
    free(matcher.taxon_of_word);
    free(matcher.tip_of_taxon);
    free(matcher.subtrees);
    if (!ok)
        read_binary_tree_free(binary);
    return ok;
}

void read_binary_tree_free(struct read_binary_tree *binary)
{
    free(binary->parents);
    free(binary->lengths);
    *binary = (struct read_binary_tree){0};
}
