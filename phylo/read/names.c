#include "names.h"

#include "array.h"

#include <search.h>

static int folded(char c)
{
    return c == '_' ? ' ' : (unsigned char)c;
}

static int compare_names(const void *left, const void *right)
{
    const char *a = ((const struct name *)left)->text, *b = ((const struct name *)right)->text;
    while (*a != '\0' && folded(*a) == folded(*b)) {
        a++;
        b++;
    }
    return folded(*a) - folded(*b);
}

int names_find(const struct names *names, const char *text)
{
    struct name key = {.text = (char *)text};
    struct name **found = tfind(&key, &names->search_tree, compare_names);
    return found != NULL ? (*found)->number : NO_NAME;
}

bool names_add(struct names *names, const struct source *source, const char *text, int line)
{
    size_t size = strlen(text) + 1;
    if (size == 1)
        return fail_at(source, line, "a taxon has no name");
    if (size > READ_MAX_NAME_BYTES + 1)
        return fail_at(source, line, "a name is longer than the limit of %d bytes",
                       READ_MAX_NAME_BYTES);
    if (names->count == READ_MAX_TAXA)
        return fail_at(source, line, "there are more taxa than the limit of %d", READ_MAX_TAXA);
    if (!array_reserve(&names->list, &names->capacity, names->count + 1, sizeof(struct name *)))
        return fail_for_memory(source);

    struct name *name = malloc(sizeof *name + size);
    if (name == NULL)
        return fail_for_memory(source);
    *name = (struct name){memcpy(name + 1, text, size), names->count, line};

    struct name **found = tsearch(name, &names->search_tree, compare_names);
    if (found != NULL && *found == name) {
        names->list[names->count++] = name;
        return true;
    }
    free(name);
    if (found == NULL)
        return fail_for_memory(source);
    return fail_at(source, line, "duplicate name '%.200s', first used on line %d%s", text,
                   (*found)->line,
                   strcmp(text, (*found)->text) != 0 ? " (an underscore counts as a space)" : "");
}

void names_free(struct names *names)
{
    for (int number = 0; number < names->count; number++) {
        tdelete(names->list[number], &names->search_tree, compare_names);
        free(names->list[number]);
    }
    free(names->list);
    *names = (struct names){0};
}
