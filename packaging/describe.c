/* describe man|bash|zsh < TEMPLATE: a build tool that fills a template from the tables of commands and options. */
#include <stdlib.h>

#include "describe.h"

static const struct {
    const char *name;
    void (*fill)(void);
} forms[] = { { "man", describe_man }, { "bash", describe_bash }, { "zsh", describe_zsh } };

static void copy_template(void (*fill)(void))
{
    for (char line[1024]; fgets(line, sizeof line, stdin) != NULL;) {
        const char *version = strstr(line, "@VERSION@");
        if (span_is(span_trim(span_of(line)), "# @COMMANDS@") || span_is(span_trim(span_of(line)), ".\\\" @COMMANDS@"))
            fill();
        else if (version != NULL)
            printf("%.*s%s%s", (int)(version - line), line, PACKAGE_VERSION, version + strlen("@VERSION@"));
        else
            fputs(line, stdout);
    }
}

int main(int argc, char **argv)
{
    for (size_t i = 0; argc == 2 && i < COUNT_OF(forms); i++) {
        if (strcmp(argv[1], forms[i].name) == 0) {
            copy_template(forms[i].fill);
            return fflush(stdout) == 0 && !ferror(stdout) ? EXIT_SUCCESS : EXIT_FAILURE;
        }
    }
    fputs("usage: describe man|bash|zsh < TEMPLATE\n", stderr);
    return EXIT_FAILURE;
}
