#include "cli/help.h"

#include "base/text.h"

enum { HELP_COLUMN = 26, HELP_WIDTH = 100 };

/* Prints the term, and its text wrapped in a column beside it. */
static void print_item(FILE *out, const char *term, int column, struct span text)
{
    int at = fprintf(out, "  %s", term);
    for (struct span word; (word = span_take_word(&text)).len > 0;) {
        if (at + 1 + (int)word.len > HELP_WIDTH) {
            fputc('\n', out);
            at = 0;
        }
        at += fprintf(out, "%*s%.*s", at < column ? column - at : 1, "", SPAN_ARGS(word));
    }
    fputc('\n', out);
}

static void print_examples(FILE *out, const char *examples)
{
    fputs("\nExamples:\n", out);
    while (*examples != '\0') {
        size_t len = strcspn(examples, "\n");
        fprintf(out, "  %.*s\n", (int)len, examples);
        examples += len + (examples[len] == '\n');
    }
}

void help_program(FILE *out)
{
    fputs("Usage: gcwhy [COMMAND] [OPTION]... INPUT...\n\n"
          "Explains why a HotSpot JVM collected, from its GC log or jstat output, and says what to set.\n"
          "INPUT is a file, a folder, an archive, or - for standard input.\n\nCommands:\n",
          out);
    for (const struct command *const *command = cli_commands; *command != NULL; command++)
        print_item(out, (*command)->name, 12, span_of((*command)->summary));
    fputs("\nWithout a command it is analyze. `gcwhy COMMAND --help` lists the options; --version shows the version.\n"
          "Exit status: 0 done, 1 the gate failed, 2 wrong usage or unusable input.\n",
          out);
    print_examples(out, "gcwhy gc.log\nkubectl logs my-pod | gcwhy -\ngcwhy whatif gc.log -- -XX:MetaspaceSize=256m");
}

void help_command(FILE *out, const struct command *command)
{
    fprintf(out, "Usage: gcwhy %s [OPTION]... %s\n\n", command->name, command->operands);
    fprintf(out, "%s\n\nOptions:\n", command->description);
    option_list options = command_options(command);
    array_each (option, &options) {
        const struct option_spec *spec = *option;
        struct text term = { 0 }, help = { 0 };
        if (spec->letter != 0)
            text_addf(&term, "-%c, ", spec->letter);
        text_addf(&term, "--%s %s", spec->name, spec->argument != NULL ? spec->argument : "");
        text_addf(&help, "%s", spec->help);
        for (size_t i = 0; strcmp(spec->name, "format") == 0 && command->formats[i] != NULL; i++)
            text_addf(&help, i == 0 ? ": %s (default)" : ", %s", command->formats[i]);
        print_item(out, text_string(&term), HELP_COLUMN, text_span(&help));
        text_free(&term);
        text_free(&help);
    }
    array_free(&options);
    print_examples(out, command->example);
}
