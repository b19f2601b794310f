/* The COMMANDS and SHARED OPTIONS sections of the man page. */
#include <ctype.h>

#include "describe.h"

/* Prints text as roff. Backquoted words become bold, and no line is taken for a request. */
static void print_text(const char *text)
{
    bool bold = false;
    for (const char *at = text; *at != '\0'; at++) {
        if (*at == '.' && (at == text || at[-1] == '\n'))
            fputs("\\&", stdout);
        if (*at == '`')
            fputs((bold = !bold) ? "\\fB" : "\\fR", stdout);
        else if (*at == '\\')
            fputs("\\e", stdout);
        else if (*at == '\'')
            fputs("\\(aq", stdout);
        else if (*at == '-')
            fputs("\\-", stdout);
        else
            putchar(*at);
    }
}

static void print_line(const char *text)
{
    print_text(text);
    if (!span_ends_with(span_of(text), "\n"))
        putchar('\n');
}

static void print_long_name(const struct option_spec *option)
{
    fputs("\\%\\fB\\-\\-", stdout);
    print_text(option->name);
    fputs("\\fR", stdout);
}

static void print_option(const struct option_spec *option)
{
    puts(".TP");
    if (option->letter != 0)
        printf("\\fB\\-%c\\fR, ", option->letter);
    print_long_name(option);
    if (option->argument != NULL)
        printf(" \\fI%s\\fR", option->argument);
    putchar('\n');
    print_line(option->help);
    if (option->repeatable && option->argument != NULL)
        puts("(may be repeated)");
}

static bool is_listed(const option_list *options, const struct option_spec *option)
{
    array_each (listed, options) {
        if (*listed == option)
            return true;
    }
    return false;
}

static bool is_own(const struct command *command, const struct option_spec *option)
{
    for (const struct option_spec *own = command->options; own != NULL && own->name != NULL; own++) {
        if (own == option)
            return true;
    }
    return false;
}

/* Describes the command's own options, names the others, and adds those to `shared`. */
static void print_options(const struct command *command, option_list *shared)
{
    option_list options = command_options(command);
    const char *separator = ".PP\nShared options: ";
    array_each (option, &options) {
        if (is_own(command, *option)) {
            print_option(*option);
            continue;
        }
        fputs(separator, stdout);
        print_long_name(*option);
        separator = ",\n";
        if (!is_listed(shared, *option))
            *array_push(shared) = *option;
    }
    puts(".");
    array_free(&options);
}

static void print_command(const struct command *command, option_list *shared)
{
    printf(".SS gcwhy %s [OPTION]...%s", command->name, command->operands[0] != '\0' ? " " : "");
    print_line(command->operands);
    putchar(toupper((unsigned char)command->summary[0]));
    print_text(command->summary + 1);
    puts(".");
    print_line(command->description);
    print_options(command, shared);
    if (command->formats != NULL) {
        for (size_t i = 0; command->formats[i] != NULL; i++)
            printf(i == 0 ? "Formats: %s (default)" : ", %s", command->formats[i]);
        puts(".");
    }
    puts(".PP\n.RS 4\n.EX");
    print_line(command->example);
    puts(".EE\n.RE");
}

void describe_man(void)
{
    option_list shared = { 0 };
    puts(".SH COMMANDS");
    for (const struct command *const *command = cli_commands; *command != NULL; command++)
        print_command(*command, &shared);
    puts(".SH SHARED OPTIONS");
    array_each (option, &shared)
        print_option(*option);
    array_free(&shared);
}
