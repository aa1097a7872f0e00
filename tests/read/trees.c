/* Newick and NEXUS trees, judged by the lengths of the paths between their tips. */
#include "tests/support/trees.h"
#include "files.h"

#include <math.h>

static const char four_taxa[] = ">a_1\nA\n>b title\nC\n>c\nG\n>d\nT\n";

/* Needs parents to come after their children. */
static double path_length(const int32_t *parents, const double *lengths, int a, int b)
{
    double length = 0;
    while (a != b) {
        int *lower = a < b ? &a : &b;
        length += lengths[*lower];
        *lower = parents[*lower];
    }
    return length;
}

static struct read_binary_tree matched(const test_file *tree_file, const test_file *taxa)
{
    struct read_binary_tree binary;
    struct read_error error;
    ck_assert_msg(match_files(tree_file, taxa, &binary, &error), "%s", error.message);

    int root = 2 * binary.tip_count - 2;
    ck_assert_int_eq(binary.node_count, root + 1);
    ck_assert(binary.parents[root] == HMSX_NONE && binary.lengths[root] == 0);
    int *children = NEW_ARRAY(int, binary.node_count);
    for (int node = 0; node < root; node++) {
        ck_assert(binary.parents[node] > node && binary.parents[node] <= root);
        children[binary.parents[node]]++;
    }
    for (int node = 0; node <= root; node++)
        ck_assert_int_eq(children[node], node < binary.tip_count ? 0 : 2);
    free(children);
    return binary;
}

static const struct {
    const char *text;
    int added_branches;
} spellings[] = {
    {"((a_1:1,b:2):0.25,(c:4,d:8):0.25);", 0},
    {"((a_1:1,b:2):0.5,c:4,d:8);", 1},
    {"(d:8,c:4,(b:2,a 1:1):.5)", 1},
    {"(('a 1':1e0,\"b title\":+2.):5E-1,c:0.4e+1,d:8):7;\n(x,y);", 1},
    {"[&R] (\n( a_1 [x [y]] : [&r=1] 1 , b:2[100])'a;b':0.5,(c:4,d:8)0.9/85:-0.0)root;", 0},
    {"(((((a_1:0.5):0.5,b:2):0.25):0.25,c:4,(d:4):4):3);", 1},
    {" 4 1\n((a_1:1,b:2):0.5,c:4,d:8);", 1},
    {"#NEXUS\nbegin trees; translate 1 d, 2 c, 3 'b', x a_1,;\n"
     "tree 'a = b' [p=1] = [&U] ((x:1,3:2):0.5,2:4,1:8);",
     1},
    {"#NEXUS\nbegin taxa; taxlabels d c b a_1; end;\nbegin paup; tree x; end;\n"
     "begin trees; utree t=((4:1,3:2):0.5,c:4,1:8); end;",
     1},
};

START_TEST(every_spelling_gives_the_same_paths)
{
    static const double expected[4][4] = {{0}, {3}, {5.5, 6.5}, {9.5, 10.5, 12}};
    test_file file = file_with(spellings[_i].text), taxa = file_with(four_taxa);
    struct read_binary_tree binary = matched(&file, &taxa);
    for (int a = 0; a < 4; a++) {
        for (int b = 0; b < a; b++)
            ck_assert_double_eq(path_length(binary.parents, binary.lengths, a, b), expected[a][b]);
    }
    ck_assert_int_eq(binary.added_branches, spellings[_i].added_branches);
    ck_assert_int_eq(binary.missing_lengths, 0);
    read_binary_tree_free(&binary);
}
END_TEST

START_TEST(missing_lengths_are_flagged_and_added_ones_are_zero)
{
    test_file file = file_with("(a_1,b:2,(c):4,d:8);"), taxa = file_with(four_taxa);
    struct read_binary_tree binary = matched(&file, &taxa);
    ck_assert(isnan(binary.lengths[0]) && isnan(binary.lengths[2]));
    ck_assert_double_eq(path_length(binary.parents, binary.lengths, 1, 3), 10);
    ck_assert_int_eq(binary.missing_lengths, 2);
    ck_assert_int_eq(binary.added_branches, 2);
    read_binary_tree_free(&binary);
}
END_TEST

/* An inner branch of length 0 is left out, which makes a polytomy. */
static void write_newick(FILE *stream, const tree *source, int node)
{
    if (node < source->tip_count) {
        fprintf(stream, "t%d:%.17g", node, source->lengths[node]);
        return;
    }
    bool shown = source->lengths[node] > 0 || node == source->root;
    fputs(shown ? "(" : "", stream);
    write_newick(stream, source, source->left[node]);
    fputs(",", stream);
    write_newick(stream, source, source->right[node]);
    if (shown)
        fprintf(stream, "):%.17g", source->lengths[node]);
}

START_TEST(random_trees_with_polytomies_keep_their_paths)
{
    rng random = {(uint64_t)_i};
    tree source = tree_create(&random, TREE_RANDOM, 2 + rng_below(&random, 40), 0.01, 1);
    int collapsed = 0;
    for (int node = source.tip_count; node < source.root; node++) {
        if (rng_chance(&random, 0.4)) {
            source.lengths[node] = 0;
            collapsed++;
        }
    }
    test_file file = file_create(), taxa = file_create();
    write_newick(file.stream, &source, source.root);
    for (int tip = 0; tip < source.tip_count; tip++)
        fprintf(taxa.stream, ">t%d\nA\n", tip);
    fflush(NULL);

    struct read_binary_tree binary = matched(&file, &taxa);
    ck_assert_int_eq(binary.added_branches, collapsed);
    for (int a = 0; a < source.tip_count; a++) {
        for (int b = 0; b < a; b++)
            ck_assert_double_eq_tol(path_length(binary.parents, binary.lengths, a, b),
                                    path_length(source.parents, source.lengths, a, b), 1e-13);
    }
    read_binary_tree_free(&binary);
    tree_free(&source);
}
END_TEST

struct fault {
    const char *text;
    int line;
    const char *cause;
};

static const struct fault unreadable[] = {
    {">a\nACGT\n", 1, "looks like an alignment"},
    {"(\n(a,b),\n(c,d;", 3, "'(' on line 3 is never closed"},
    {"(a,b));", 1, "expected ';'"},
    {"(a,b)\n(a,b);", 2, "expected ';'"},
    {"(a,\n,b);", 2, "expected a taxon's name"},
    {"(a:1 b:1);", 1, "expected ',' or ')', but found 'b'"},
    {"(a:,b);", 1, "expected a branch length"},
    {"(a:1.2.3,b);", 1, "'1.2.3' is not a finite number"},
    {"(a:nan,b);", 1, "not a finite number"},
    {"(a:1e999,b);", 1, "not a finite number"},
    {"(a:0x10,b);", 1, "not a finite number"},
    {"(a,\nb:-0.01);", 2, "-0.01 is negative"},
    {"(a,\n(b,a));", 2, "duplicate name 'a', first used on line 1"},
    {"('a,b);", 1, "quote is not closed"},
    {"(a[,\nb);", 1, "never closed"},
    {"#NEXUS\nbegin trees; end;", 0, "no tree"},
    {"#NEXUS\nbegin trees; tree t (a,b);", 2, "expected '='"},
    {"#NEXUS\nbegin trees; translate\n1 a\n2 b;", 3, "expected ',' or ';' after 'a'"},
    {"#NEXUS\nbegin trees; translate 1 a,\n1 b;", 3, "duplicate name '1'"},
};

START_TEST(a_fault_names_its_line_and_cause)
{
    test_file file = file_with(unreadable[_i].text);
    assert_tree_refused(&file, unreadable[_i].line, unreadable[_i].cause);
}
END_TEST

static const struct fault unmatched[] = {
    {"(a,b_1,\nb_2,x);", 2, "tip 'x' is not in the alignment"},
    {"(a,b_1);", 1, "taxon 'b 2' of"},
    {"(A,b_1,b_2);", 1, "case matters"},
    {"(a,b,b_2);", 1, "tip 'b' is ambiguous"},
    {"(a,b_1,b_2,a_title);", 1, "the same taxon"},
    {"(a:0,1,b_1:0,2,b_2:0,3);", 1, "decimal comma"},
    {"((a:1e308):1e308,b_1,b_2);", 1, "add up to more"},
};

START_TEST(a_mismatch_names_the_taxon)
{
    test_file file = file_with(unmatched[_i].text);
    test_file taxa = file_with(">a title\nA\n>b 1\nC\n>b 2\nG\n");
    struct read_binary_tree binary;
    struct read_error error;
    ck_assert(!match_files(&file, &taxa, &binary, &error));
    assert_fault(&error, &file, unmatched[_i].line, unmatched[_i].cause);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("trees");
    tcase_add_loop_test(tests, every_spelling_gives_the_same_paths, 0, COUNT_OF(spellings));
    tcase_add_test(tests, missing_lengths_are_flagged_and_added_ones_are_zero);
    tcase_add_loop_test(tests, random_trees_with_polytomies_keep_their_paths, 0, 10);
    tcase_add_loop_test(tests, a_fault_names_its_line_and_cause, 0, COUNT_OF(unreadable));
    tcase_add_loop_test(tests, a_mismatch_names_the_taxon, 0, COUNT_OF(unmatched));
    Suite *suite = suite_create("read");
    suite_add_tcase(suite, tests);
    return suite;
}
