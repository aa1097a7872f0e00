#include "summary.h"

#include <stdarg.h>
#include <string.h>

#include "libhmsx/beagle/clients.h"

double library_share(const run_summary *run)
{
    const ledger *counts = run->counts;
    if (counts->processes == 0 || run->seconds <= 0)
        return 0;
    const double share =
        1e-9 * (double)counts->busy_nanoseconds / (double)counts->processes / run->seconds;
    return share < 1 ? share : 1;
}

static __attribute__((format(printf, 2, 3))) void add(char sentence[SENTENCE_SIZE],
                                                      const char *format, ...)
{
    const size_t used = strlen(sentence);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(sentence + used, SENTENCE_SIZE - used, format, arguments);
    va_end(arguments);
}

static const char *precision_words(const ledger *counts)
{
    bool has_single = false, has_double = false;
    for (int k = 0; k < ledger_kind_count(counts); k++) {
        const kind_account *account = &counts->kinds[k];
        has_single |= account->kind.is_single;
        has_double |= !account->kind.is_single || account->moved_to_double > 0;
    }
    return !has_single ? "double" : has_double ? "single and double" : "single";
}

static bool is_first_on_its_hardware(const ledger *counts, int kind)
{
    for (int k = 0; k < kind; k++) {
        if (strcmp(counts->kinds[k].kind.description, counts->kinds[kind].kind.description) == 0)
            return false;
    }
    return true;
}

void methods_sentence(const run_summary *run, char sentence[SENTENCE_SIZE])
{
    const ledger *counts = run->counts;
    sentence[0] = '\0';
    if (ledger_evaluations(counts) == 0)
        return;
    add(sentence,
        "Likelihoods were computed with hmsx %s, through its BEAGLE interface, in %s "
        "precision",
        run->version, precision_words(counts));
    for (int k = 0; k < ledger_kind_count(counts); k++) {
        if (is_first_on_its_hardware(counts, k))
            add(sentence, k == 0 ? " on %s" : " and on %s", counts->kinds[k].kind.description);
    }
    add(sentence, ".");
}

const char *cause_of_disuse(const char *program)
{
    const char *name = base_name(program);
    if (is_mrbayes(name))
        return "MrBayes uses its own code for ancestral states, site rates, positive selection "
               "and morphology, and after \"set usebeagle=no\".";
    if (may_be_beast(name))
        return "BEAST uses its own Java code with -java, and for some models. BEAST 2 also "
               "falls back to it without a word when it cannot set up the library.";
    return NULL;
}

void print_disuse(const ledger *counts, const char *cause, FILE *to)
{
    if (counts->errors > 0)
        fprintf(to, "hmsx: no likelihood was computed on hmsx. It gave an error: %s\n",
                counts->first_error);
    else if (counts->instances > 0)
        fprintf(to,
                "hmsx: no likelihood was computed on hmsx. The program set it up, and may "
                "have stopped before its analysis. %s\n",
                cause ? cause : "");
    else if (counts->loads > 0)
        fprintf(to, "hmsx: the program never called hmsx for a likelihood. %s\n",
                cause ? cause : "It loaded the library, but asked for no instance.");
    else
        fprintf(to,
                "hmsx: the program never called hmsx, and did not load it. %s%sA program "
                "misses hmsx if it was built without BEAGLE, is linked statically, or has "
                "BEAGLE's folder in its RPATH.\n",
                cause ? cause : "", cause ? " " : "");
}

bool numbered_path(char numbered[PATH_MAX], const char *path, int number)
{
    if (number == 0)
        return snprintf(numbered, PATH_MAX, "%s", path) < PATH_MAX;
    return snprintf(numbered, PATH_MAX, "%s.%d", path, number) < PATH_MAX;
}
