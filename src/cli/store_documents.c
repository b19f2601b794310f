/* store-documents FILE...: a build tool that prints C source for `builtin_documents`.
 *
 * Scanning the built-in rules takes libyaml longer than gcwhy needs for a whole small log, so the build does it. */
#include <stdio.h>

#include "document/document.h"

static void print_tree(const struct document *document, int number)
{
    printf("static const struct node nodes_%d[] = {\n", number);
    for (const struct node *node = document->nodes; node < document->nodes + document->node_count; node++)
        printf("{%u,%u,%u,%u,%u,%u,%u,%u},\n", node->text, node->len, node->key, node->first, node->next, node->line,
               node->column, node->kind);
    printf("};\nstatic const unsigned char strings_%d[] = {\n", number);
    for (size_t i = 0; i < document->strings_len; i++)
        printf("%u,%s", (unsigned char)document->strings[i], document->strings[i] == '\0' ? "\n" : "");
    puts("};");
}

int main(int argc, char **argv)
{
    puts("#include \"document/document.h\"");
    for (int i = 1; i < argc; i++) {
        struct arena arena = { 0 };
        struct error err;
        const struct document *document = document_read(&arena, argv[i], &err);
        if (document != NULL)
            print_tree(document, i);
        arena_free(&arena);
        if (document == NULL) {
            fprintf(stderr, "%s\n", err.message);
            return 1;
        }
    }
    puts("const struct document builtin_documents[] = {");
    for (int i = 1; i < argc; i++) {
        const char *slash = strrchr(argv[i], '/');
        printf("{ .path = \"built-in %s\", .nodes = nodes_%d, .strings = (const char *)strings_%d },\n",
               slash != NULL ? slash + 1 : argv[i], i, i);
    }
    puts("{ 0 } };");
    return fflush(stdout) != 0 || ferror(stdout);
}
